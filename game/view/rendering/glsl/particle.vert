uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
// A puff near the camera would cost a screenful of blending, so its size is limited to this share of its distance.
uniform float max_size;

attribute vec4 p3d_Vertex;
attribute vec4 p3d_Color;
attribute vec4 motion;  // xyz: velocity; w: the clock at its birth
attribute vec4 shape;   // x: first size; y: last size; z: lifetime; w: gravity
attribute vec4 corner;  // xy: from -1 to 1; z: s of its motion that it is stretched over; w: hardness
varying vec4 colour;
varying vec4 on_puff;   // xy: offset from its centre; z: hardness; w: a random number for this particle

void main() {
    float lifetime = max(shape.z, 1e-6);  // An unused slot in the pool has a lifetime of 0.
    float age = max(clock - motion.w, 0.0);
    float life_share = min(age / lifetime, 1.0);
    vec3 place = p3d_Vertex.xyz + motion.xyz * age * (1.0 - 0.45 * life_share)
        - vec3(0.0, 0.0, 0.5 * shape.w * age * age);
    vec4 in_view = p3d_ModelViewMatrix * vec4(place, 1.0);
    float range = range_of(in_view.xyz);
    // Soft puffs fade out near the camera, so that they do not hide the road.
    float visible = max(0.55 * smoothstep(1.5, 7.0, range) + 0.45 * smoothstep(9.0, 28.0, range), corner.w);
    float size = min(mix(shape.x, shape.y, sqrt(life_share)), max_size * range);
    size = size * step(life_share, 0.999) * step(0.01, visible);  // A dead or unseen particle covers no pixels.
    float seed = fract(37.7 * (p3d_Vertex.x + motion.z));
    float angle = 6.28 * seed + (0.4 + 11.0 * corner.w) * age;
    vec2 along = vec2(cos(angle), sin(angle));
    vec3 streak = mat3(p3d_ModelViewMatrix) * (motion.xyz - vec3(0.0, 0.0, shape.w * age)) * corner.z;
    if (corner.z > 0.0) along = unit(streak.xy + in_view.xy * streak.z / range + 1e-5);
    in_view.xy += size * (along * corner.x + vec2(-along.y, along.x) * corner.y);
    in_view.xyz += streak * corner.x * step(1e-5, size);
    // Move it towards the eye, or the ground would cut it off in a hard line.
    in_view.xyz *= 1.0 - 0.6 * size / range;
    float soft_fading = (1.0 - life_share) * smoothstep(0.0, 0.04, life_share);
    float fading = mix(soft_fading, 1.0 - smoothstep(0.7, 1.0, life_share), corner.w);
    colour = vec4(mix(p3d_Color.rgb, haze.rgb, hazed(range)), p3d_Color.a * fading * visible);
    on_puff = vec4(corner.xy, corner.w, seed);
    gl_Position = p3d_ProjectionMatrix * in_view;
}
