// Rain, or specks in the air: a box of thin triangles that repeats without end, stretched by the camera's speed.
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform vec4 tint;
uniform vec4 fall;  // xyz: the streaks' velocity in m/s; w: the side of the box in m
uniform vec4 camera_motion;  // xyz: the camera's velocity in m/s; w: how strongly the streaks show

attribute vec4 p3d_Vertex;  // from 0 to 1 in the box
attribute vec2 corner;      // x: across the streak; y: along it
varying vec4 colour;

void main() {
    vec3 from_eye = (fract(p3d_Vertex.xyz + (fall.xyz * clock - eye()) / fall.w) - 0.5) * fall.w;
    vec3 streak = mat3(p3d_ViewMatrix) * (fall.xyz - camera_motion.xyz) * 0.028;
    vec3 in_view = mat3(p3d_ViewMatrix) * from_eye;
    float range = range_of(in_view);
    float shown = camera_motion.w * smoothstep(1.5, 3.0, range) * (1.0 - smoothstep(0.3 * fall.w, 0.5 * fall.w, range));
    vec3 across = unit(cross(streak, in_view) + 1e-6) * (0.004 + 0.0011 * range);
    colour = vec4(tint.rgb, tint.a * shown);
    vec3 offset = (across * corner.x - streak * corner.y) * step(0.01, shown);
    gl_Position = p3d_ProjectionMatrix * vec4(in_view + offset, 1.0);
}
