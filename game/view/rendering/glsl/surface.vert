uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform vec4 p3d_ColorScale;
uniform vec4 finishes[MATERIALS];  // glow, gloss, tone, sway
#ifdef PER_PIXEL
uniform vec4 patterns[MATERIALS];
uniform vec4 specials[MATERIALS];  // sparkle, ripples, puddles, bloom
#endif

attribute vec4 p3d_Vertex;
attribute vec4 p3d_Color;
attribute vec4 facing;   // xyz: 127 times the normal; w: quarters of a metre above where its object stands
attribute vec4 made_of;  // x: the material; y: 255 times the light from street lamps
#ifdef CRATE
attribute vec2 corner;
#endif

void main() {
    int material = int(made_of.x + 0.5);
    vec4 traits = finishes[material];
    vec4 base = p3d_Color * p3d_ColorScale;
    base.rgb *= traits.z;
    vec4 in_view = p3d_ModelViewMatrix * p3d_Vertex;
    vec3 to_here = mat3(p3d_ViewMatrixInverse) * in_view.xyz;
    vec3 place = eye() + to_here;
    float range = range_of(to_here), height = 0.25 * facing.w;
#ifdef MOVING
    vec3 normal = unit(mat3(p3d_ModelMatrix) * facing.xyz);
#else
    vec3 normal = facing.xyz / 127.0;
#endif
#ifdef SHADOWS
    find_in_shadow_maps(in_view, normal);
#endif
#ifdef WIND
    // Leaves lean slowly with the gusts; cloth and blades flutter too.
    float gust = sin(1.3 * clock + 0.05 * (place.x + place.y)) + 0.5 * sin(2.3 * clock + 0.21 * place.y);
    float flutter = sin(6.5 * clock + 1.9 * place.z + 0.9 * place.x) * step(1.5, traits.w);
    float reach = min(traits.w * 0.022 * clamp(height, 0.0, 12.0), 0.22);
    in_view.xyz += mat3(p3d_ViewMatrix) * (vec3(0.8 * gust + 0.4 * flutter, 0.5 * gust - flutter, 0.0) * reach);
#endif
#ifdef PAINTED_ON
    // Moving the vertex towards the eye avoids z-fighting with the road, and does not move it on screen.
    in_view.xyz *= 1.0 - min(0.5, 0.18 / range + 0.006);
#endif
#ifdef GHOST
    base.rgb = mix(base.rgb, vec3(0.7, 0.93, 1.0), 0.6);
    traits.x = 0.6;
#endif
#ifdef CRATE
    on_face = vec3(corner, 1.0 - smoothstep(25.0, 90.0, range));
#endif

#ifdef PER_PIXEL
    vec4 special = specials[material];
    paint = base;
    finish = vec4(traits.xy, special.w, height);
    pattern = patterns[material];
    extras = vec4(special.xyz, made_of.y / 255.0);
    ray = to_here;
    outward = normal;
#ifdef CAR
    on_body = p3d_Vertex.xyz;
#endif
#else
#ifdef CAR
    float mud = dirtiness(p3d_Vertex.xyz) * (1.0 - step(0.3, traits.x));
    base.rgb = mix(base.rgb, dirt.rgb, 0.7 * mud);
    traits.y *= 1.0 - mud;
#endif
    Surface surface = Surface(base.rgb, normal, traits.x, traits.y, 1.0, made_of.y / 255.0);
    vec3 view = to_here / range, far_off = haze_towards(view);
    float hidden = hazed(range);
    colour = vec4(mix(tone_mapped(lit(surface, place, view, 1.0)), far_off, hidden), base.a);
#ifdef SHADOWS
    shaded = mix(tone_mapped(lit(surface, place, view, 0.0)), far_off, hidden);
#endif
#endif
    gl_Position = p3d_ProjectionMatrix * in_view;
}
