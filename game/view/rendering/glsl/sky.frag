varying vec4 colour;
#ifdef PATTERNS
uniform vec4 high_cloud;  // rgb: colour; w: how overcast it is, from 0 to 1
varying vec3 towards;
varying vec2 kind;  // x: 1 for open sky; y: 1 for the sun
#endif

void main() {
#ifdef PATTERNS
    vec3 direction = unit(towards);
    vec3 sky = mix(haze_towards(direction), colour.rgb, colour.a);
    vec2 overhead = direction.xy / (max(direction.z, 0.0) + 0.16);
    vec4 wisps = texture2D(noise, overhead * vec2(0.045, 0.13) + 0.0012 * clock);
    float cloud = smoothstep(0.62 - 0.4 * high_cloud.w, 0.95 - 0.3 * high_cloud.w, 0.6 * wisps.a + 0.5 * wisps.b);
    sky = mix(sky, high_cloud.rgb, (0.55 + 0.3 * high_cloud.w) * cloud * kind.x * smoothstep(0.0, 0.2, direction.z));
    float sunward = max(dot(direction, to_sun), 0.0);
    sky += sunlight * (0.3 * pow(sunward, 40.0) + 0.35 * pow(sunward, 400.0)) * smoothstep(-0.02, 0.08, direction.z);
    gl_FragColor = vec4(sky, 0.5 * kind.y);
#else
    gl_FragColor = colour;
#endif
}
