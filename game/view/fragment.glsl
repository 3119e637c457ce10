// Software renderers pay for every pixel, so all that can be is done in the vertex shader.
varying vec4 colour;

#ifdef PARTICLE
varying vec2 from_centre;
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
}
