// A transparent, unlit decal on the ground: shadows, stains, skid marks and the racing line.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform vec4 p3d_ColorScale;
uniform vec2 fade_in;  // m from the camera at which it begins to show, and at which it shows in full

attribute vec4 p3d_Vertex;
attribute vec4 p3d_Color;
varying vec4 colour;
#ifdef STAINS
varying vec2 place;
#endif

void main() {
    vec4 point = p3d_Vertex;
#ifdef FLATTENED
    // Project the vertex along the sunlight onto the model's ground plane.
    vec3 ray = to_sun * mat3(p3d_ModelMatrix);
    point.xyz = vec3(point.xy - ray.xy * point.z / max(ray.z, 0.45), 0.0);
#endif
    vec4 in_view = p3d_ModelViewMatrix * point;
    float range = range_of(in_view.xyz);
    colour = p3d_Color * p3d_ColorScale;
    colour.a *= smoothstep(fade_in.x, fade_in.y, range) * (1.0 - hazed(range));
#ifdef STAINS
    place = point.xy;
#endif
    // Moving the vertex towards the eye avoids z-fighting with the ground, and does not move it on screen.
    in_view.xyz *= 1.0 - min(0.5, 0.18 / range + 0.006);
    gl_Position = p3d_ProjectionMatrix * in_view;
}
