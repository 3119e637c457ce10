// Rain, or specks in the air: a box of thin triangles that repeats without end, drawn out by the camera's own speed.
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform vec4 tint;
uniform vec4 fall;    // m/s, and the side of the box
uniform vec4 travel;  // the camera's m/s, and how strongly they show

attribute vec4 p3d_Vertex;  // from 0 to 1 in the box
attribute vec2 corner;      // across it, and along it
varying vec4 colour;

void main() {
    vec3 from_eye = (fract(p3d_Vertex.xyz + (fall.xyz * clock - eye()) / fall.w) - 0.5) * fall.w;
    vec3 streak = mat3(p3d_ViewMatrix) * (fall.xyz - travel.xyz) * 0.028;
    vec3 in_view = mat3(p3d_ViewMatrix) * from_eye;
    float range = range_of(in_view);
    float shown = travel.w * smoothstep(1.5, 3.0, range) * (1.0 - smoothstep(0.3 * fall.w, 0.5 * fall.w, range));
    vec3 across = unit(cross(streak, in_view) + 1e-6) * (0.004 + 0.0011 * range);
    colour = vec4(tint.rgb, tint.a * shown);
    gl_Position = p3d_ProjectionMatrix * vec4(in_view + (across * corner.x - streak * corner.y) * step(0.01, shown), 1.0);
}
