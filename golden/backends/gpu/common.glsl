// Goes before every shader, in OpenGL 3.3, WebGL 2 and Vulkan alike.

// Desktop GLSL before 4.40 allows no precision on a sampler.
#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
#endif

// The switches are specialisation constants in Vulkan. Elsewhere the host defines them.
#ifdef VULKAN
layout(constant_id = 0) const int FACING = 0;
layout(constant_id = 1) const int IMAGE_COUNT = 1;
layout(constant_id = 2) const int PIXEL_UNITS = 0;
layout(constant_id = 3) const int ROLLS = 0;
layout(constant_id = 4) const int TINTED = 0;
layout(constant_id = 5) const int LINEAR_COLOR = 0;
layout(constant_id = 6) const int FIXED_LOD = 0;
layout(constant_id = 7) const int BIASED = 0;
layout(constant_id = 8) const int TESTED = 0;
layout(constant_id = 9) const int RECOLORED = 0;
layout(constant_id = 10) const int LIT = 0;
layout(constant_id = 11) const int MAPPED = 0;
layout(constant_id = 12) const int FOGGED = 0;
layout(constant_id = 13) const int CROSS_FADES = 0;
layout(constant_id = 14) const int LOD_FORMULA = 0;
layout(constant_id = 15) const int LINEAR_TARGET = 0;
layout(constant_id = 16) const int PREMULTIPLIED = 0;
layout(constant_id = 17) const int BLENDS = 0;
layout(constant_id = 18) const int DITHERS = 0;
layout(constant_id = 19) const int BACKDROP = 0;
layout(constant_id = 20) const int TO_COVERAGE = 0;
layout(constant_id = 21) const int SNAPS = 0;
#define ARRAY_TEXTURE 1
#define LOCATION(n) layout(location = n)
#define BINDING(n) layout(binding = n)
#else
#define LOCATION(n)
#define BINDING(n)
#endif

#ifdef VULKAN
layout(std140, binding = 0)
#else
layout(std140)
#endif
uniform Layer {
  mat4 view_projection;  // For positions relative to the eye.
  mat3 camera;           // Columns R, U and B.
  vec3 axis;
  float pixel_size;  // In world units; under perspective, at depth 1.
  vec3 size;         // Width, height and bottom.
  float perspective;
  float lod_offset;
  float cutoff;
  vec2 anchor;
  vec3 asset_color;
  vec3 hue;
  vec3 toward_light;
  vec3 ambient;
  float fog_start;
  vec3 direct;
  float fog_per_depth;
  vec4 fog_color;
  vec2 frame_size;  // In the picture's pixels, however many samples each has.
  // Two rows an image, which take (u, v, 1) to s and to t. The first ends with the image's slice of the texture, or
  // with -1 if another pass draws that image, and the second with its share of the layer's height.
  vec4 images[2 * IMAGE_COUNT];
};

vec3 srgb_to_linear(vec3 c) {
  return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 c) {
  return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

// Takes a shaded colour to the space in which the target blends. A premultiplied colour's dither must be scaled
// by its alpha too.
vec3 for_target(vec3 color, vec2 pixel, float dither_share) {
  if (DITHERS == 0 && LINEAR_COLOR == LINEAR_TARGET) return color;
  if (LINEAR_COLOR == 1) color = linear_to_srgb(color);
  if (DITHERS == 1) color = max(color + (mod(dot(floor(pixel), vec2(1.0, 2.0)), 4.0) - 1.5) * dither_share / 510.0, 0.0);
  return LINEAR_TARGET == 1 ? srgb_to_linear(color) : color;
}

// Large angles lose precision in a GPU's sine, so they are brought within half a turn first.
vec2 cos_sin(float angle) {
  float reduced = radians(angle - 360.0 * round(angle / 360.0));
  return vec2(cos(reduced), sin(reduced));
}

vec3 lit(vec3 color, float lambert) {
  return LIT == 1 ? min(color * (ambient + direct * max(lambert, 0.0)), 1.0) : color;
}

vec3 fogged(vec3 color, float view_depth) {
  if (FOGGED == 1) color = mix(color, fog_color.rgb, clamp((view_depth - fog_start) * fog_per_depth, 0.0, 1.0) * fog_color.a);
  return color;
}
