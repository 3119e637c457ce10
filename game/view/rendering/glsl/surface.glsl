// The lighting of anything solid. The vertex stage runs it or, with PER_PIXEL, the fragment stage does.
struct Surface {
    vec3 albedo;
    vec3 normal;
    float glow;       // the share of its colour that is emissive, and so ignores the light
    float gloss;
    float openness;   // ambient occlusion: the share of the sky that it sees
    float lamplight;  // from street lamps
};

vec3 lit(Surface surface, vec3 place, vec3 view, float sunlit) {
    vec3 ambient = skylight * (0.84 + 0.16 * surface.normal.z) + bounce * (0.3 - 0.3 * surface.normal.z);
    vec3 light = ambient * surface.openness;
    light += sunlight * (max(dot(surface.normal, to_sun), 0.0) * sunlit);
    light += surface.lamplight * max(LAMPLIGHT - light, 0.0);
#ifdef BEAMS
    light += car_lights(place, surface.normal) * max(1.15 - dot(light, LUMA), 0.2);
#endif
    vec3 colour = surface.albedo * mix(light, vec3(1.0), surface.glow);
#ifdef GLOSS
    vec3 mirrored = reflect(view, surface.normal);
    float grazing = 1.0 - abs(dot(view, surface.normal)), sunward = max(dot(mirrored, to_sun), 0.0);
    grazing *= grazing;
    float fresnel = min(surface.gloss * (0.1 + 0.55 * grazing * grazing), 0.85);
    colour = mix(colour, surroundings(mirrored) * surface.openness, fresnel);
    float glint = 0.2 * pow(sunward, 12.0);
#ifdef PER_PIXEL
    glint += 1.8 * pow(sunward, 260.0);
#endif
    colour += sunlight * (glint * min(surface.gloss, 1.0) * sunlit);
#endif
    return colour;
}

#ifdef SHADOWS
// The structure needs a name, because both stages declare it and their types match only if they have the same one.
uniform struct Light { sampler2DShadow shadowMap; mat4 shadowViewMatrix; } p3d_LightSource[SHADOWS];
varying vec3 in_shadow_map[SHADOWS];
#endif
#ifdef PER_PIXEL
varying vec4 paint;    // colour and opacity
varying vec4 finish;   // glow, gloss, bloom, and m above where its object stands
varying vec4 pattern;  // grain, stones, mottling, strata
varying vec4 extras;   // sparkle, ripples, puddles, lamplight
varying vec3 ray;      // from the eye to the surface
varying vec3 outward;  // the normal
#else
varying vec4 colour;
#ifdef SHADOWS
varying vec3 shaded;  // the colour in shadow
#endif
#endif
#ifdef CRATE
varying vec3 on_face;  // xy: from -1 to 1 across the face; z: how strongly the planks show
#endif
#ifdef CAR
uniform vec4 dirt;  // rgb: colour; w: how much has gathered
#ifdef PER_PIXEL
varying vec3 on_body;
#endif

// Most of the dirt is low down, and at the back.
float dirtiness(vec3 at) { return dirt.w * clamp(0.62 - 1.25 * at.z - 0.11 * at.y, 0.0, 1.0); }
#endif
