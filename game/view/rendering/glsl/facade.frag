// A number from 0 to 1 for each cell of a grid.
float luck_of(vec2 index) {
    vec2 mixed = fract(index * vec2(0.3183, 0.3679) + 0.21);
    return fract(43.0 * mixed.x * (mixed.y + 0.37) + 17.0 * mixed.y);
}

// The share of a pixel that lies within an edge, given how far within it the pixel's middle is, in pixels.
float covered(float pixels) { return clamp(pixels + 0.5, 0.0, 1.0); }

float covered(vec2 pixels) {
    vec2 shares = clamp(pixels + 0.5, 0.0, 1.0);
    return shares.x * shares.y;
}

#ifdef PER_PIXEL
const float RECESS = 0.14;  // m from the face of a wall to its glass

// The share of a pixel that a bar covers, which fades away when the bar is thinner than the pixel.
float bar(float offset, float width, float sharpness) {
    return covered((0.5 * width - offset) * sharpness) - covered((-0.5 * width - offset) * sharpness);
}

// The share of a pixel within the opening, when that is grown by `margin`. Places are in m from the foot of the bay.
float in_opening(vec2 at, float margin, vec2 sharpness) {
    float half_width = opening.x + margin;
    float rise = manner.y * max(at.y - opening.z + opening.x, 0.0);
    half_width = min(half_width, sqrt(max(half_width * half_width - rise * rise, 0.0)));
    return covered(vec2(half_width - abs(at.x), min(at.y - opening.y, opening.z - at.y) + margin) * sharpness);
}

// Bricks, boards, tiles or stripes, which fade out before they are small enough to shimmer.
vec3 clad(vec3 colour, vec2 across) {
    vec2 at = across / coursing.xy, pixel = fwidth(at);
    at.x += 0.5 * floor(at.y);
    vec2 clearness = 1.0 - smoothstep(0.12, 0.4, pixel), offset = abs(fract(at + 0.5) - 0.5);
    vec2 joint = clamp((0.022 / coursing.xy - offset) / (pixel + 1e-6) + 0.5, 0.0, 1.0) * clearness;
    float uneven = max(coursing.w, 0.0) * (luck_of(floor(at)) - 0.5) * clearness.x * clearness.y;
    colour *= 1.0 + uneven - coursing.z * max(joint.x, joint.y);
    float stripe = covered((abs(fract(0.5 * at.x) - 0.5) - 0.25) / (0.5 * pixel.x + 1e-6));
    return mix(colour, PALE_FRAME, max(-coursing.w, 0.0) * stripe);
}

void main() {
    float range = range_of(ray), sun = sunlit();
    vec3 view = ray / range, place = eye() + ray, normal = unit(outward);
    vec2 along = unit(vec2(-normal.y, normal.x));
    vec2 across = vec2(dot(place.xy, along), place.z / max(length(normal.xy), 0.1));
    vec4 weathering = texture2D(noise, (across + place.xy * step(0.99, normal.z)) / vec2(23.0, 41.0)) - 0.5;
    vec3 albedo = clad(paint.rgb, across) * (1.0 + 0.09 * weathering.b + 0.05 * weathering.a);

    vec2 index = floor(vec2(on_wall.x, max(on_wall.y, 0.0)));
    vec2 at = (on_wall - index - vec2(0.5, 0.0)) * cell, sharpness = 1.0 / (fwidth(on_wall) * cell + 1e-5);
    float luck = luck_of(index), other_luck = fract(luck * 37.0), height = opening.z - opening.y;
    float is_glass = 1.0 - bars.w, is_shop = paint.w * manner.w * step(0.5, manner.x);
    albedo *= mix(1.0, PLINTH_TONE, paint.w * covered((PLINTH_HEIGHT - at.y) * sharpness.y));

    // On the face of the wall: shutters, the frame, and a sill with its shadow.
    vec3 frame = mix(PALE_FRAME, DARK_FRAME, manner.w);
    float beyond = opening.x + opening.w - abs(at.x), upright = min(at.y - opening.y, opening.z - at.y);
    float slats = 1.0 - 0.9 * abs(fract(at.y * 8.0) - 0.5) * smoothstep(20.0, 70.0, sharpness.y) * 0.5;
    albedo = mix(albedo, trim.rgb * slats, step(0.01, bars.z) * covered(vec2(beyond + bars.z, upright) * sharpness));
    float sill = is_glass * (1.0 - manner.w) * covered((beyond + 0.07) * sharpness.x);
    albedo *= 1.0 - 0.3 * sill * bar(at.y - opening.y + opening.w + 0.07, 0.08, sharpness.y);
    albedo = mix(albedo, frame, in_opening(at, opening.w, sharpness));
    albedo = mix(albedo, frame, sill * bar(at.y - opening.y + 0.5 * opening.w, opening.w + 0.06, sharpness.y));

    // The glass is set back, so the line of sight meets it further on, and the wall shades its top.
    float hole = in_opening(at, 0.0, sharpness);
    vec2 deep = at + RECESS * vec2(dot(view.xy, along), view.z) / max(-dot(view, normal), 0.3);
    vec2 to_light = RECESS * vec2(dot(to_sun.xy, along), to_sun.z) / max(dot(to_sun, normal), 0.2);
    sun *= 1.0 - hole * (1.0 - in_opening(deep + to_light, 0.0, sharpness));
    albedo *= 1.0 - 0.25 * hole;
    float back = hole * in_opening(deep, 0.0, sharpness), up = (deep.y - opening.y) / max(height, 0.1);
    float glazing = max(bar(deep.x, bars.x, sharpness.x), bar((up - bars.y) * height, 0.06, sharpness.y) * step(0.01, bars.y));
    float panes = back * is_glass * (1.0 - glazing);

    // Behind it: a blind or curtains, or a shop's shelves.
    float blind = covered((up - 1.0 + 2.0 * max(other_luck - 0.72, 0.0)) * height * sharpness.y);
    float curtains = step(other_luck, 0.35) * covered((abs(deep.x) - opening.x * (0.5 + 0.3 * up)) * sharpness.x);
    float drapes = max(blind, curtains * (1.0 - manner.w)) * (1.0 - is_shop) * (1.0 - manner.y);
    vec3 room = mix(UNLIT_ROOM * (0.75 + 0.5 * luck), vec3(0.62, 0.6, 0.56), 0.7 * drapes);
    vec2 shelf = vec2(2.2 * deep.x + 7.0 * index.x, 2.0 * deep.y);
    float item = luck_of(floor(shelf));
    vec2 spare = vec2(0.36 - abs(fract(shelf.x) - 0.5), min(fract(shelf.y), 0.2 + 0.6 * item - fract(shelf.y)));
    float goods = is_shop * step(shelf.y, 3.0) * step(0.3, item) * covered(0.5 * spare * sharpness);
    vec3 wares = 0.55 + 0.35 * cos(40.0 * item + vec3(0.0, 1.0, 2.2));
    room = mix(room, wares, 0.5 * goods);
    float ribs = abs(fract(deep.y * manner.z) - 0.5) * smoothstep(6.0, 20.0, sharpness.y);
    vec3 door = trim.rgb * (1.0 - 0.2 * smoothstep(0.38, 0.48, ribs) * step(0.1, manner.z)) * (1.0 - 0.5 * glazing);
    albedo = mix(albedo, mix(door, mix(room, frame, glazing), is_glass), back);

    float openness = 1.0 - 0.3 * paint.w * (1.0 - smoothstep(-0.6, 1.8, at.y));
    Surface surface = Surface(albedo, normal, 0.0, 1.7 * panes, openness, trim.w);
    vec3 bright = lit(surface, place, view, sun);
    float bloom = 0.0;
#ifdef LIT
    bloom = panes * step(luck, manner.x);
    vec3 lamp = LIT_ROOM * mix(vec3(1.0, 0.82, 0.62), vec3(1.0, 1.14, 1.55), fract(luck * 91.0) * fract(luck * 91.0));
    lamp *= (0.72 + 0.3 * up) * mix(vec3(1.0), vec3(0.85, 0.66, 0.5), drapes) * mix(vec3(1.0), wares, goods);
    bright = mix(bright, lamp, bloom);
#endif
    float hidden = hazed(range);
    gl_FragColor = vec4(mix(tone_mapped(bright), haze_towards(view), hidden), 0.16 * bloom * (1.0 - hidden));
}
#else
void main() {
    vec2 index = floor(vec2(on_wall.x, max(on_wall.y, 0.0)));
    vec2 at = on_wall - index, sharpness = 1.0 / (fwidth(on_wall) + 1e-6);
    vec2 off_centre = abs(at - vec2(0.5, pane.y)), within = pane.xz - off_centre;
    float framed = covered((within + vec2(surround.w, glass.w)) * sharpness);
    float glazed = covered(vec2(min(within.x, off_centre.x - pane.w), within.y) * sharpness);
    vec3 colour = wall.rgb * mix(1.0, PLINTH_TONE, covered((wall.w - at.y) * sharpness.y));
    colour = mix(mix(colour, surround.rgb, framed), glass.rgb, glazed);
#ifdef SHADOWS
    colour *= mix(dimming, vec3(1.0), sunlit());
#endif
#ifdef LIT
    float luck = luck_of(index);
    colour = mix(colour, LIT_ROOM * (vec3(1.0, 1.05, 1.3) - luck * vec3(0.3, 0.55, 1.0)), glazed * step(luck, lamp.x) * lamp.y);
#endif
    gl_FragColor = vec4(colour, 1.0);
}
#endif
