uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform float biggest;  // share of its distance: near the lens a puff would cost a screenful of blending

attribute vec4 p3d_Vertex;
attribute vec4 p3d_Color;
attribute vec4 motion;  // velocity, and the clock at its birth
attribute vec4 shape;   // first size, last size, lifetime, gravity
attribute vec4 corner;  // from -1 to 1 each way; s of its motion that it is drawn out over; and how hard its edge is
varying vec4 colour;
varying vec4 on_puff;   // from its centre; its hardness; and a number of its own

void main() {
    float lifetime = max(shape.z, 1e-6);  // a particle that has never been used has none
    float age = max(clock - motion.w, 0.0), spent = min(age / lifetime, 1.0);
    vec3 place = p3d_Vertex.xyz + motion.xyz * age * (1.0 - 0.45 * spent) - vec3(0.0, 0.0, 0.5 * shape.w * age * age);
    vec4 in_view = p3d_ModelViewMatrix * vec4(place, 1.0);
    float range = range_of(in_view.xyz), visible = max(0.55 * smoothstep(1.5, 7.0, range) + 0.45 * smoothstep(9.0, 28.0, range), corner.w);
    float size = min(mix(shape.x, shape.y, sqrt(spent)), biggest * range) * step(spent, 0.999) * step(0.01, visible);
    float own = fract(37.7 * (p3d_Vertex.x + motion.z)), angle = 6.28 * own + (0.4 + 11.0 * corner.w) * age;
    vec2 along = vec2(cos(angle), sin(angle));
    vec3 streak = mat3(p3d_ModelViewMatrix) * (motion.xyz - vec3(0.0, 0.0, shape.w * age)) * corner.z;
    if (corner.z > 0.0) along = unit(streak.xy + in_view.xy * streak.z / range + 1e-5);
    in_view.xy += size * (along * corner.x + vec2(-along.y, along.x) * corner.y);
    in_view.xyz += streak * corner.x * step(1e-5, size);
    in_view.xyz *= 1.0 - 0.6 * size / range;  // towards the eye, or the ground would cut it off in a hard line
    float fading = mix((1.0 - spent) * smoothstep(0.0, 0.04, spent), 1.0 - smoothstep(0.7, 1.0, spent), corner.w);
    colour = vec4(mix(p3d_Color.rgb, haze.rgb, hazed(range)), p3d_Color.a * fading * visible);
    on_puff = vec4(corner.xy, corner.w, own);
    gl_Position = p3d_ProjectionMatrix * in_view;
}
