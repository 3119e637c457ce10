// The post-processing passes. The picture's alpha says how much each pixel blooms. One of these is defined:
// GATHER shrinks the blooming pixels into a small buffer, SPREAD blurs that buffer along one axis, and FINISH
// puts the picture in the window with anti-aliasing, motion blur, bloom and a vignette.
uniform sampler2D picture;
varying vec2 at;

#ifdef GATHER
uniform vec2 stride;

vec3 glowing(float x, float y) {
    vec4 pixel = texture2D(picture, at + stride * vec2(x, y));
    return pixel.rgb * pixel.a;
}

void main() {
    vec3 total = glowing(0.25, 0.25) + glowing(-0.25, 0.25) + glowing(0.25, -0.25) + glowing(-0.25, -0.25);
    gl_FragColor = vec4(0.25 * total, 1.0);
}
#endif

#ifdef SPREAD
uniform vec2 stride;

void main() {
    vec3 total = vec3(0.0);
    for (int step = -5; step <= 5; step++) {
        float away = float(step);
        float weight = 0.22 * exp(-0.4 * away * away) + 0.12 * exp(-0.08 * away * away);
        total += texture2D(picture, at + stride * away * 1.6).rgb * weight;
    }
    gl_FragColor = vec4(total, 1.0);
}
#endif

#ifdef FINISH
uniform sampler2D bloom;
// xy: the centre of the blur; z: its length, as a share of the distance from that centre; w: the vignette's strength
uniform vec4 motion_blur;

#ifdef FILTER
// Finds which way an edge runs from the four corners of the pixel, and blurs only along it.
vec3 antialiased() {
    vec2 pixel = vec2(dFdx(at.x), dFdy(at.y)), half_way = 0.5 * pixel, other_way = half_way * vec2(1.0, -1.0);
    vec4 corners = vec4(
        dot(texture2D(picture, at + half_way).rgb, LUMA), dot(texture2D(picture, at - half_way).rgb, LUMA),
        dot(texture2D(picture, at + other_way).rgb, LUMA), dot(texture2D(picture, at - other_way).rgb, LUMA));
    vec2 slope = vec2(corners.x - corners.y) + vec2(1.0, -1.0) * (corners.z - corners.w);
    float contrast = length(slope);
    vec2 along = vec2(-slope.y, slope.x) / (min(abs(slope.x), abs(slope.y)) + 0.22 * contrast + 1e-4);
    along *= pixel * smoothstep(0.03, 0.12, contrast);
    return 0.3 * (texture2D(picture, at + 0.2 * along).rgb + texture2D(picture, at - 0.2 * along).rgb)
        + 0.2 * (texture2D(picture, at + 0.6 * along).rgb + texture2D(picture, at - 0.6 * along).rgb);
}
#else
vec3 antialiased() { return texture2D(picture, at).rgb; }
#endif

void main() {
    vec2 outward = at - motion_blur.xy;
    // The middle stays sharp, and so does the car below it.
    float share = motion_blur.z * smoothstep(0.17, 0.5, length(outward * vec2(1.0, 0.35)));
    vec2 smear = outward * share / 5.0;
    vec2 from = at - smear * fract(dot(gl_FragCoord.xy, vec2(0.7548, 0.5698)));
    vec3 total = vec3(0.0);
    for (int step = 0; step < 5; step++) total += texture2D(picture, from - smear * float(step)).rgb;
    vec3 colour = mix(antialiased(), total / 5.0, smoothstep(0.0, 0.008, share));
    colour = 1.0 - (1.0 - colour) * (1.0 - min(1.1 * texture2D(bloom, at).rgb, 1.0));
    vec2 off_centre = at - 0.5;
    gl_FragColor = vec4(colour * (1.0 - motion_blur.w * smoothstep(0.12, 0.6, dot(off_centre, off_centre))), 1.0);
}
#endif
