// Goes before both stages of each program that draws the world.
// Colours are lit with no gamma conversion, so that a theme's palette is what reaches the screen.
uniform mat4 p3d_ViewMatrixInverse;
uniform vec3 to_sun;
uniform vec3 sunlight;
uniform vec3 skylight;
uniform vec3 bounce;  // light reflected from the ground
uniform vec3 zenith;  // the colour of the sky overhead
uniform vec4 haze;    // rgb: colour; w: 1 / the distance at which it hides half
uniform vec4 grade;   // rgb: the tint that is added to shadows; w: saturation
uniform float clock;  // s
#if defined(PATTERNS) || defined(PER_PIXEL)
uniform sampler2D noise;  // r: grain; g: stones; b and a: two smooth fields
#endif

const vec3 LAMPLIGHT = vec3(1.9, 1.5, 1.1);

vec3 eye() { return p3d_ViewMatrixInverse[3].xyz; }

vec3 haze_towards(vec3 direction) {
    float sunward = max(dot(direction, to_sun), 0.0);
    sunward *= sunward;
    return haze.rgb + sunlight * (0.2 * sunward * sunward);
}

// The share of a colour that haze replaces, at that distance.
float hazed(float range) { return 1.0 - exp2(-range * haze.w); }

// A procedural environment map: sky above and ground below. Moving things that are lit per pixel get a wavy skyline.
vec3 surroundings(vec3 direction) {
    vec3 sky = mix(haze_towards(direction), zenith, smoothstep(0.0, 0.75, direction.z));
#if defined(PER_PIXEL) && defined(MOVING)
    float skyline = 0.05 + 0.035 * sin(7.0 * direction.x + 2.0 * sin(11.0 * direction.y));
    return mix(1.2 * bounce + 0.22 * haze.rgb, sky, smoothstep(skyline - 0.025, skyline + 0.025, direction.z));
#else
    return mix(1.2 * bounce + 0.22 * haze.rgb, sky, smoothstep(-0.3, 0.1, direction.z));
#endif
}

// Applies the colour grade, and compresses highlights so that sunlit snow and paint keep their shape.
vec3 tone_mapped(vec3 colour) {
    float luma = dot(colour, LUMA), darkness = max(1.0 - 1.3 * luma, 0.0);
    colour = mix(vec3(luma), colour, grade.w) + grade.rgb * darkness * darkness;
    vec3 over = max(colour - 0.78, 0.0);
    return colour - over * over / (over + 0.26);
}

#ifdef BEAMS
// Each car has two entries. The first is its nose's position (xyz) and how hard it brakes (w). The second is its
// forward direction (xyz) and its length (w).
uniform vec4 beams[2 * BEAMS];
uniform vec4 lamps[BEAMS];  // the share of each car's headlamps (x) and tail lamps (y) that are not broken

vec3 car_lights(vec3 place, vec3 normal) {
    vec3 total = vec3(0.0);
    for (int car = 0; car < BEAMS; car++) {
        vec4 nose = beams[2 * car], axis = beams[2 * car + 1];
        vec3 away = place - nose.xyz;
        float ahead = dot(away, axis.xyz), squared = dot(away, away);
        float cone = 1.0 - smoothstep(0.0, 0.34, (squared - ahead * ahead) / (ahead * ahead + 6.0));
        float beam = cone * smoothstep(0.2, 5.0, ahead) / (1.0 + squared / 2200.0);
        beam *= (0.8 - 0.45 * dot(normal, axis.xyz)) * lamps[car].x;
        vec3 from_tail = away + axis.xyz * (axis.w + 1.1);
        float tail = exp2(-0.42 * dot(from_tail, from_tail)) * (0.3 + 0.9 * nose.w) * lamps[car].y;
        total = max(total, vec3(1.5, 1.38, 1.1) * beam) + vec3(1.0, 0.06, 0.04) * tail;
    }
    return total;
}
#endif
