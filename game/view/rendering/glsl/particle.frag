varying vec4 colour;
varying vec4 on_puff;  // xy: offset from the particle's centre; z: hardness; w: a random number for this particle

void main() {
    float inside = 1.0 - dot(on_puff.xy, on_puff.xy);
    gl_FragColor = colour;
#ifdef PATTERNS
    vec4 billows = texture2D(noise, 0.11 * on_puff.xy + on_puff.w * vec2(1.0, 7.0));
    inside = max(inside, 0.0);
    inside *= inside * 2.1 * billows.b;
    gl_FragColor.rgb *= 1.0 + (1.0 - on_puff.z) * 0.2 * (billows.a - 0.5);
#endif
    gl_FragColor.a *= max(clamp(1.3 * inside, 0.0, 1.0), on_puff.z * step(on_puff.x + on_puff.y, 0.9));
}
