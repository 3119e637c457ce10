uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ProjectionMatrix;

attribute vec4 p3d_Vertex;
attribute vec4 p3d_Color;
attribute vec4 made_of;
varying vec4 colour;
#ifdef PATTERNS
varying vec3 towards;
varying vec2 kind;  // x: 1 for open sky; y: 1 for the sun
#endif

void main() {
    vec3 direction = unit(p3d_Vertex.xyz);
#ifdef PATTERNS
    colour = p3d_Color;
    towards = direction;
    kind = vec2(equal(ivec2(made_of.xx + 0.5), ivec2(AIR, LAMP)));
#else
    colour = vec4(mix(haze_towards(direction), p3d_Color.rgb, p3d_Color.a), 1.0);
#endif
    gl_Position = p3d_ProjectionMatrix * vec4(mat3(p3d_ViewMatrix) * p3d_Vertex.xyz, 1.0);
    // The sky is drawn behind everything else. Its layers keep their order, since a further one has a larger radius.
    gl_Position.z = (0.999988 + 0.000002 * length(p3d_Vertex.xyz)) * gl_Position.w;
}
