// Goes before every stage of every program. GLSL 120 is the newest that macOS offers beside the fixed pipeline.
// A driver may keep a uniform that is declared and never read, and Panda3D raises if that uniform has not been set.
// So a program declares only those that it is given, and this file declares none.
const vec3 LUMA = vec3(0.3, 0.59, 0.11);

// In GLSL, normalising a zero vector is undefined. These give zero for it.
vec2 unit(vec2 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }
vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }

// A distance from the eye that is safe to divide by.
float range_of(vec3 from_eye) { return max(length(from_eye), 1e-6); }
