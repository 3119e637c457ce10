varying vec4 colour;
#ifdef STAINS
varying vec2 place;
#endif

void main() {
    gl_FragColor = colour;
#if defined(STAINS) && defined(PATTERNS)
    vec4 uneven = texture2D(noise, place / 17.0);
    gl_FragColor.a *= 0.25 + 1.0 * uneven.b + 0.5 * uneven.r;
#endif
}
