// Software renderers pay for every pixel, so all that can be is done in the vertex shader.
varying vec4 colour;

#ifdef PARTICLE
varying vec2 from_centre;
#endif
#ifdef CRATE
varying vec3 on_face;
#endif
#ifdef SHADOWS
uniform struct { sampler2DShadow shadowMap; mat4 shadowViewMatrix; } p3d_LightSource[1];
varying vec3 shadow_point;
varying vec3 shaded;
#endif

void main() {
    gl_FragColor = colour;
#ifdef PARTICLE
    gl_FragColor.a *= clamp(1.6 - 1.6 * dot(from_centre, from_centre), 0.0, 1.0);
#endif
#ifdef SHADOWS
    vec2 off_centre = shadow_point.xy - 0.5;
    float beyond = smoothstep(0.13, 0.24, dot(off_centre, off_centre));
    float lit = shadow2D(p3d_LightSource[0].shadowMap, shadow_point - vec3(0.0, 0.0, 0.0005)).r;
    gl_FragColor.rgb = mix(shaded, colour.rgb, max(lit, beyond));
#endif
#ifdef CRATE
    // Planks, sunk behind a frame and a diagonal brace.
    float inset = min(0.76 - max(abs(on_face.x), abs(on_face.y)), 0.7 * abs(on_face.x - on_face.y) - 0.12);
    float plank = 0.72 + 0.12 * smoothstep(0.0, 0.15, inset) - 0.14 * smoothstep(0.4, 0.5, abs(fract(2.6 * on_face.y) - 0.5));
    gl_FragColor.rgb *= mix(0.92, mix(1.04, plank, smoothstep(-0.02, 0.02, inset)), on_face.z);
#endif
}
