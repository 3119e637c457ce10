// Software renderers pay for every pixel, so without PER_PIXEL the vertex stage does as much as it can.
#ifdef PATTERNS
void apply_patterns(inout Surface surface, inout float sun, inout float twinkle, vec3 place, float range) {
    vec2 across = abs(surface.normal.z) > 0.55 ? place.xy : vec2(place.x + place.y, place.z);
    vec4 fine = texture2D(noise, across / 3.3) - 0.5;
    vec4 broad = texture2D(noise, mat2(0.8, 0.6, -0.6, 0.8) * across / 41.0) - 0.5;
    vec4 vast = texture2D(noise, (place.xy + vec2(5.0, 2.0) * clock) / 1700.0) - 0.5;
    float bands = texture2D(noise, vec2(place.z / 31.0 + 0.03 * broad.a, (place.x + place.y) / 2900.0)).b - 0.5;
    float mottling = broad.b + 0.55 * broad.a + 0.45 * fine.b;
    surface.albedo *= 1.0 + dot(pattern, vec4(fine.r + 0.4 * broad.r, fine.g, mottling, clamp(3.0 * bands, -0.5, 0.5)));
    surface.albedo.r *= 1.0 + 0.5 * pattern.z * broad.a;  // Redder patches look dry, and greener ones lush.
    sun *= 1.0 - 0.4 * smoothstep(0.17, 0.27, vast.a);  // clouds' shadows
    twinkle = extras.x * smoothstep(0.4, 0.47, fine.r) * max(sin(90.0 * fine.b + 2.5 * range), 0.0);
#ifdef WET
    float puddle = extras.z * smoothstep(0.0, 0.13, broad.a + 0.35 * broad.b + 0.1 * fine.b - 0.04);
    surface.gloss *= 1.0 + extras.z * (1.2 * fine.r - 0.25) * (1.0 - puddle) + 0.75 * puddle;
    surface.albedo *= 1.0 - 0.18 * puddle;
    surface.normal = unit(surface.normal + vec3(fine.rg, 0.0) * (0.09 * extras.z * (1.0 - 0.85 * puddle)));
#endif
    if (extras.y > 0.5) {
        vec2 swell = texture2D(noise, place.xy / vec2(120.0, 55.0) + clock * vec2(0.004, 0.013)).ba;
        vec2 chop = texture2D(noise, place.xy / vec2(21.0, 13.0) - clock * vec2(0.021, 0.008)).ab;
        surface.normal = unit(vec3(0.3 * (swell + chop - 1.0), 1.0));
        surface.albedo *= 0.86 + 0.28 * swell.x;
    }
}
#endif

#if defined(WET) && defined(BEAMS) && defined(PATTERNS)
// The reflections of tail lamps, which a wet road stretches into streaks.
vec3 tail_streaks(vec3 place, vec3 mirrored) {
    float total = 0.0;
    for (int car = 0; car < BEAMS; car++) {
        vec3 to_tail = beams[2 * car].xyz - beams[2 * car + 1].xyz * beams[2 * car + 1].w - place;
        vec3 miss = (unit(to_tail) - mirrored) * vec3(4.0, 4.0, 5.0);
        float strength = (0.3 + 0.7 * beams[2 * car].w) * lamps[car].y;
        total += exp2(-dot(miss, miss) - 0.006 * dot(to_tail, to_tail)) * strength;
    }
    return vec3(0.8, 0.04, 0.03) * total;
}
#endif

void main() {
#ifdef PER_PIXEL
    float range = range_of(ray), sun = sunlit(), twinkle = 0.0;
    vec3 view = ray / range, place = eye() + ray;
    Surface surface = Surface(paint.rgb, unit(outward), finish.x, finish.y, 1.0, extras.w);
#ifdef PATTERNS
    surface.openness = 0.66 + 0.34 * smoothstep(-0.6, 1.6, finish.w);
#ifdef BLADES
    surface.openness = 1.0;
#else
    apply_patterns(surface, sun, twinkle, place, range);
#endif
#endif
#ifdef CAR
    vec4 spatter = texture2D(noise, vec2(0.35 * on_body.y + 0.6 * on_body.x, 0.9 * on_body.z));
    float mud = smoothstep(0.0, 0.7, dirtiness(on_body) * (0.1 + 1.1 * spatter.b + 0.5 * spatter.g));
    mud *= 1.0 - step(0.3, surface.glow);  // Lamps stay clean.
    surface.albedo = mix(surface.albedo, dirt.rgb, 0.8 * mud);
    surface.gloss *= 1.0 - mud;
    surface.openness = 0.72 + 0.28 * smoothstep(-0.45, 0.15, on_body.z);
#endif
    vec3 bright = lit(surface, place, view, sun) + sunlight * (twinkle * sun);
#if defined(WET) && defined(BEAMS) && defined(PATTERNS)
    bright += tail_streaks(place, reflect(view, surface.normal)) * (extras.z * surface.gloss);
#endif
    float hidden = hazed(range);
    gl_FragColor = vec4(mix(tone_mapped(bright), haze_towards(view), hidden), paint.a);
#if defined(BLOOM) && !defined(GHOST) && !defined(SEE_THROUGH)
    gl_FragColor.a = (finish.z + max(min(bright.r, bright.g) - 1.25, 0.0)) * (1.0 - hidden);
#endif
#else
    gl_FragColor = colour;
#ifdef SHADOWS
    gl_FragColor.rgb = mix(shaded, colour.rgb, sunlit());
#endif
#endif
#ifdef CRATE
    // Planks, sunk behind a frame and a diagonal brace.
    float inset = min(0.76 - max(abs(on_face.x), abs(on_face.y)), 0.7 * abs(on_face.x - on_face.y) - 0.12);
    float plank = 0.72 + 0.12 * smoothstep(0.0, 0.15, inset)
        - 0.14 * smoothstep(0.4, 0.5, abs(fract(2.6 * on_face.y) - 0.5));
    gl_FragColor.rgb *= mix(0.92, mix(1.04, plank, smoothstep(-0.02, 0.02, inset)), on_face.z);
#endif
}
