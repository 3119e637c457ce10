// A town's buildings. A wall is a grid of bays and storeys, with one window or door drawn in each cell.
// LIT is defined after dark, when some of the windows have lamps behind them.
const vec3 PALE_FRAME = vec3(0.97, 0.95, 0.9);
const vec3 DARK_FRAME = vec3(0.22, 0.24, 0.3);
const vec3 UNLIT_ROOM = vec3(0.15, 0.2, 0.29);
const vec3 LIT_ROOM = vec3(1.0, 0.8, 0.46);
const float PLINTH_HEIGHT = 0.42;  // m
const float PLINTH_TONE = 0.72;

varying vec2 on_wall;  // in bays and storeys
#ifdef PER_PIXEL
varying vec4 paint;    // rgb: the wall's colour; w: 1 on a ground floor
varying vec4 trim;     // rgb: the colour of doors and shutters; w: lamplight
varying vec4 opening;  // m: half its width, its sill, its head, and its frame
varying vec4 bars;     // the mullion's width in m, the transom's height as a share, shutters in m, and 1 for a door
varying vec4 manner;   // the share that are lit, 1 for an arch, ribs in each metre, and 1 for a dark frame
varying vec4 coursing; // a brick's length and height in m, the darkness of joints, and the unevenness
varying vec2 cell;     // m: a bay's width and a storey's height
varying vec3 ray;      // from the eye to the surface
varying vec3 outward;  // the normal
#else
// A software renderer pays for each of these at every pixel, so they are few. Lengths are in bays and storeys.
varying vec4 pane;      // half its width, the height of its middle, half its height, and half its mullion's width
varying vec4 wall;      // rgb: colour; w: the height of the plinth
varying vec4 surround;  // rgb: the colour of the frame or the shutters; w: their width
varying vec4 glass;     // rgb: colour; w: the frame's height
#ifdef SHADOWS
varying vec3 dimming;   // what shadow multiplies a colour by
#endif
#ifdef LIT
varying vec2 lamp;      // the share of windows that are lit, and how much of their light comes through the haze
#endif
#endif
