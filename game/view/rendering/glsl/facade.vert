uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform vec4 openings[3 * OPENINGS];  // see Opening, in models/scenery/facades.py
#ifdef PER_PIXEL
uniform vec4 courses[CLADDINGS];
#endif

attribute vec4 p3d_Vertex;
attribute vec4 p3d_Color;
attribute vec4 facing;  // xyz: 127 times the normal; w: 1 on a ground floor
attribute vec4 facade;  // the pattern, the cladding, and the width and height of a cell in tenths of a metre
attribute vec4 accent;  // rgb: 255 times the colour of doors and shutters; w: 255 times the light from street lamps
attribute vec2 grid;    // in bays and storeys

void main() {
    vec4 in_view = p3d_ModelViewMatrix * p3d_Vertex;
    vec3 to_here = mat3(p3d_ViewMatrixInverse) * in_view.xyz;
    vec3 normal = facing.xyz / 127.0;
    gl_Position = p3d_ProjectionMatrix * in_view;
#ifdef SHADOWS
    find_in_shadow_maps(in_view, normal);
#endif
    int row = 3 * int(facade.x + 0.5);
    vec4 shape = openings[row], parts = openings[row + 1], style = openings[row + 2];
    vec2 size = 0.1 * max(facade.zw, 1.0);
    // An opening shrinks to fit its cell. A blank wall's is less than nothing wide.
    float is_blank = step(shape.x, 0.0);
    shape.x = min(0.5 * shape.x, 0.5 * size.x - shape.w - parts.z - 0.1 * (1.0 - style.w)) - 1e4 * is_blank;
    shape.yz *= min(1.0, (size.y - shape.w - 0.15) / max(shape.z, 0.1));
    vec4 extra = accent / 255.0;
#ifdef LIT
    float lamplight = extra.w;
#else
    float lamplight = 0.0;
#endif
    on_wall = grid;

#ifdef PER_PIXEL
    paint = vec4(p3d_Color.rgb, facing.w);
    trim = vec4(extra.rgb, lamplight);
    opening = shape;
    bars = parts;
    manner = style;
    coursing = courses[int(facade.y + 0.5)];
    cell = size;
    ray = to_here;
    outward = normal;
#else
    float range = range_of(to_here), hidden = hazed(range);
    vec3 view = to_here / range, far_off = haze_towards(view);
    Surface white = Surface(vec3(1.0), normal, 0.0, 0.0, 1.0, lamplight);
    vec3 light = lit(white, eye() + to_here, view, 1.0);
    vec3 frame = parts.z > 0.0 ? extra.rgb : mix(PALE_FRAME, DARK_FRAME, style.w);
    float grazing = 1.0 - abs(dot(view, normal));
    vec3 mirror = mix(UNLIT_ROOM * light, mix(haze.rgb, zenith, 0.5), 0.1 + 0.25 * grazing * grazing);
    pane = vec4(shape.x, 0.5 * (shape.z + shape.y), 0.5 * (shape.z - shape.y), 0.5 * parts.x) / size.xyyx;
    if (parts.x == 0.0) pane.w = -1.0;
    wall = vec4(mix(tone_mapped(p3d_Color.rgb * light), far_off, hidden), (PLINTH_HEIGHT + 99.0) * facing.w - 99.0);
    wall.w /= size.y;
    surround = vec4(mix(tone_mapped(frame * light), far_off, hidden), (shape.w + parts.z) / size.x);
    glass = vec4(mix(tone_mapped(mix(mirror, extra.rgb * light, parts.w)), far_off, hidden), shape.w / size.y);
#ifdef SHADOWS
    vec3 shaded = mix(tone_mapped(p3d_Color.rgb * lit(white, eye() + to_here, view, 0.0)), far_off, hidden);
    dimming = shaded / max(wall.rgb, 0.01);
#endif
#ifdef LIT
    lamp = vec2(style.x, 1.0 - hidden);
#endif
#endif
}
