// GLSL 120, the newest that macOS offers beside the fixed pipeline. One of BAKED, LIT, DECAL, SKY and PARTICLE is defined,
// with perhaps CRATE or GHOST beside LIT, or FLATTENED beside DECAL.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ViewMatrixInverse;
uniform mat4 p3d_ProjectionMatrix;
uniform vec4 p3d_ColorScale;
uniform vec3 to_sun;
uniform vec3 sunlight;
uniform vec3 skylight;
uniform vec4 haze;  // colour, and 1 / the distance at which it hides half

attribute vec4 p3d_Vertex;
attribute vec4 p3d_Color;
varying vec4 colour;

#ifdef LIT
attribute vec3 p3d_Normal;
#endif
#ifdef CRATE
attribute vec2 corner;
varying vec3 on_face;  // from -1 to 1 each way, and how strongly the boards show
#endif
#ifdef DECAL
uniform vec2 fade_in;  // metres from the camera
#endif
#ifdef PARTICLE
uniform float clock;
attribute vec4 motion;  // velocity, and birth time
attribute vec4 shape;   // first size, last size, lifetime, gravity
attribute vec2 corner;
varying vec2 from_centre;
#endif
#ifdef SHADOWS
uniform struct { sampler2DShadow shadowMap; mat4 shadowViewMatrix; } p3d_LightSource[1];
varying vec3 shadow_point;
varying vec3 shaded;
#endif

vec3 haze_towards(vec3 direction) {
    float sunward = max(dot(direction, to_sun), 0.0);
    sunward *= sunward;
    return haze.rgb + sunlight * (0.2 * sunward * sunward);
}

void main() {
#ifdef SKY
    colour = vec4(mix(p3d_Color.rgb, haze_towards(normalize(p3d_Vertex.xyz)), p3d_Color.a), 1.0);
    gl_Position = p3d_ProjectionMatrix * vec4(mat3(p3d_ViewMatrix) * p3d_Vertex.xyz, 1.0);
    // Behind everything, yet in order: each layer's radius is its number.
    gl_Position.z = (0.999988 + 0.000002 * length(p3d_Vertex.xyz)) * gl_Position.w;
#else
    vec4 point = p3d_Vertex;
    vec4 base = p3d_Color * p3d_ColorScale;
#ifdef PARTICLE
    float age = max(clock - motion.w, 0.0);
    float spent = min(age / shape.z, 1.0);
    point.xyz += motion.xyz * age * (1.0 - 0.4 * spent) - vec3(0.0, 0.0, 0.5 * shape.w * age * age);
#endif
#ifdef FLATTENED
    vec3 ray = to_sun * mat3(p3d_ModelMatrix);
    point.xyz = vec3(point.xy - ray.xy * point.z / max(ray.z, 0.45), 0.0);
#endif
    vec4 in_view = p3d_ModelViewMatrix * point;
    float range = length(in_view.xyz);
    vec3 direction = mat3(p3d_ViewMatrixInverse) * in_view.xyz / range;
    float hazed = 1.0 - exp2(-range * haze.w);
    float sun = 0.0;

#ifdef BAKED
    sun = p3d_Color.a;
    base.a = 1.0;
#endif
#ifdef LIT
    vec3 normal = normalize(mat3(p3d_ModelMatrix) * p3d_Normal);
    float glow = max(2.0 * p3d_Color.a - 1.0, 0.0);
    float gloss = max(1.0 - 2.0 * p3d_Color.a, 0.0);
    sun = max(dot(normal, to_sun), 0.0) * (1.0 - glow);
    vec3 light = skylight * (0.9 + 0.16 * normal.z) + sunlight * sun;
    vec3 mirrored = reflect(direction, normal);
    float grazing = 1.0 - abs(dot(direction, normal));
    vec3 shine = haze.rgb * (0.05 + 0.25 * grazing * grazing * grazing) * smoothstep(-0.2, 0.3, mirrored.z)
        + sunlight * (0.45 * pow(max(dot(mirrored, to_sun), 0.0), 14.0));
    vec3 bright = base.rgb * light + shine * gloss;
    bright = min(bright, 0.8) + 0.2 - 0.2 * exp(-5.0 * max(bright - 0.8, 0.0));  // or white paint loses its shape
    base = vec4(mix(bright, base.rgb, glow), p3d_ColorScale.a);
#endif
#ifdef GHOST
    base.rgb = mix(base.rgb, vec3(0.7, 0.93, 1.0), 0.6);
#endif
#ifdef CRATE
    on_face = vec3(corner, 1.0 - smoothstep(25.0, 90.0, range));
#endif
#ifdef DECAL
    // Sliding along the line of sight lifts it clear of the surface without moving it on screen.
    in_view.xyz *= 1.0 - min(0.5, 0.18 / range + 0.006);
    base.a *= smoothstep(fade_in.x, fade_in.y, range);
#endif
#ifdef PARTICLE
    // Near the lens a puff would hide the road, and cost a screenful of blending.
    float visible = smoothstep(2.5, 5.5, range);
    in_view.xy += corner * min(mix(shape.x, shape.y, sqrt(spent)), 0.06 * range) * step(spent, 0.999) * step(0.01, visible);
    base.a *= (1.0 - spent) * visible;
    from_centre = corner;
#endif

    colour = vec4(mix(base.rgb, haze_towards(direction), hazed), base.a);
#ifdef SHADOWS
    // Tested a little above, so that a low sun does not stripe the top of a wall with the wall's own shadow.
    shadow_point = (p3d_LightSource[0].shadowViewMatrix * (in_view + 0.07 * p3d_ViewMatrix[2])).xyz;
    shaded = colour.rgb - base.rgb * (1.0 - hazed) * sunlight * sun / (skylight + sunlight * sun);
#endif
    gl_Position = p3d_ProjectionMatrix * in_view;
#endif
}
