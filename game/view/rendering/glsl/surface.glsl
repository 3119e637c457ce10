// What the two stages of the `surface` program share.
#ifdef PER_PIXEL
varying vec4 paint;    // colour and opacity
varying vec4 finish;   // glow, gloss, bloom, and m above where its object stands
varying vec4 pattern;  // grain, stones, mottling, strata
varying vec4 extras;   // sparkle, ripples, puddles, lamplight
varying vec3 ray;      // from the eye to the surface
varying vec3 outward;  // the normal
#else
varying vec4 colour;
#ifdef SHADOWS
varying vec3 shaded;  // the colour in shadow
#endif
#endif
#ifdef CRATE
varying vec3 on_face;  // xy: from -1 to 1 across the face; z: how strongly the planks show
#endif
#ifdef CAR
uniform vec4 dirt;  // rgb: colour; w: how much has gathered
#ifdef PER_PIXEL
varying vec3 on_body;
#endif

// Most of the dirt is low down, and at the back.
float dirtiness(vec3 at) { return dirt.w * clamp(0.62 - 1.25 * at.z - 0.11 * at.y, 0.0, 1.0); }
#endif
