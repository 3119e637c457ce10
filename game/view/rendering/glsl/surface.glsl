// The lighting of anything solid. The vertex stage runs it or, with PER_PIXEL, the fragment stage does.
struct Surface {
    vec3 albedo;
    vec3 normal;
    float glow;       // how much of it ignores the light
    float gloss;
    float openness;   // share of the sky that it sees
    float lamplight;  // from street lamps
};

vec3 lit(Surface it, vec3 place, vec3 view, float sunlit) {
    vec3 light = (skylight * (0.84 + 0.16 * it.normal.z) + bounce * (0.3 - 0.3 * it.normal.z)) * it.openness;
    light += sunlight * (max(dot(it.normal, to_sun), 0.0) * sunlit);
    light += it.lamplight * max(LAMPLIGHT - light, 0.0);
#ifdef BEAMS
    light += car_lights(place, it.normal) * max(1.15 - dot(light, LUMA), 0.2);
#endif
    vec3 colour = it.albedo * mix(light, vec3(1.0), it.glow);
#ifdef GLOSS
    vec3 mirrored = reflect(view, it.normal);
    float grazing = 1.0 - abs(dot(view, it.normal)), sunward = max(dot(mirrored, to_sun), 0.0);
    grazing *= grazing;
    colour = mix(colour, surroundings(mirrored) * it.openness, min(it.gloss * (0.1 + 0.55 * grazing * grazing), 0.85));
    float glint = 0.2 * pow(sunward, 12.0);
#ifdef PER_PIXEL
    glint += 1.8 * pow(sunward, 260.0);
#endif
    colour += sunlight * (glint * min(it.gloss, 1.0) * sunlit);
#endif
    return colour;
}

#ifdef SHADOWS
// The two stages share it, and their structures are the same type only if they have the same name.
uniform struct Light { sampler2DShadow shadowMap; mat4 shadowViewMatrix; } p3d_LightSource[SHADOWS];
varying vec3 in_shadow_map[SHADOWS];
#endif
#ifdef PER_PIXEL
varying vec4 paint;    // colour and opacity
varying vec4 finish;   // glow, gloss, bloom, and m above its foot
varying vec4 pattern;  // grain, stones, mottling, strata
varying vec4 extras;   // sparkle, ripples, puddles, lamplight
varying vec3 ray;      // from the eye
varying vec3 outward;
#else
varying vec4 colour;
#ifdef SHADOWS
varying vec3 shaded;
#endif
#endif
#ifdef CRATE
varying vec3 on_face;  // from -1 to 1 each way, and how strongly the boards show
#endif
#ifdef CAR
uniform vec4 dirt;  // its colour, and how much has gathered
#ifdef PER_PIXEL
varying vec3 on_body;
#endif

// Most of it is low down, and at the back.
float dirtiness(vec3 at) { return dirt.w * clamp(0.62 - 1.25 * at.z - 0.11 * at.y, 0.0, 1.0); }
#endif
