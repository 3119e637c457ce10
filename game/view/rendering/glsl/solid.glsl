// The lighting of anything solid. The vertex stage runs it or, with PER_PIXEL, the fragment stage does.
#ifdef VERTEX_STAGE
uniform mat4 p3d_ViewMatrix;
#endif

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

#ifdef VERTEX_STAGE
uniform vec2 shadow_offset;  // m along the normal at which each map is sampled, so that nothing shadows itself

void find_in_shadow_maps(vec4 in_view, vec3 normal) {
    vec4 off_surface = vec4(mat3(p3d_ViewMatrix) * normal, 0.0);
    for (int map = 0; map < SHADOWS; map++)
        in_shadow_map[map] = (p3d_LightSource[map].shadowViewMatrix * (in_view + off_surface * shadow_offset[map])).xyz;
}
#else
// Rises from 0 to 1 towards the edge of a shadow map.
float edge_fade(vec3 at) {
    vec2 off_centre = at.xy - 0.5;
    return smoothstep(0.16, 0.235, dot(off_centre, off_centre));
}

float tap(sampler2DShadow map, vec3 at, float x, float y) {
    return shadow2D(map, at + vec3(x, y, 0.0) / float(SHADOW_PIXELS)).r;
}

// The taps are fixed to the map, which is fixed to the world, so a shadow's edge never shimmers.
float soft_tap(sampler2DShadow map, vec3 at, float texels) {
    float far = 0.92 * texels, near = 0.38 * texels;
    return 0.25 * (tap(map, at, far, near) + tap(map, at, -near, far)
        + tap(map, at, -far, -near) + tap(map, at, near, -far));
}

float sunlit() {
    vec3 near = in_shadow_map[0] - vec3(0.0, 0.0, 0.0001);
#if SHADOWS == 1
    return max(tap(p3d_LightSource[0].shadowMap, near - vec3(0.0, 0.0, 0.0004), 0.0, 0.0), edge_fade(near));
#else
    vec3 far = in_shadow_map[1] - vec3(0.0, 0.0, 0.0002);
    float close = 0.5 * (soft_tap(p3d_LightSource[0].shadowMap, near, 1.1)
        + soft_tap(p3d_LightSource[0].shadowMap, near, 2.5));
    float distant = max(soft_tap(p3d_LightSource[1].shadowMap, far, 0.9), edge_fade(far));
    return mix(close, distant, edge_fade(near));
#endif
}
#endif
#else
float sunlit() { return 1.0; }
#endif
