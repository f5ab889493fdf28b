// Sampling, tint and the alpha test.

#if ARRAY_TEXTURE
BINDING(1) uniform sampler2DArray atlas;
#define AT(point) vec3(point, slice)
#else
BINDING(1) uniform sampler2D atlas;
#define AT(point) (point)
#endif

LOCATION(0) in vec2 st;
LOCATION(1) flat in float slice;
LOCATION(2) flat in vec4 tint;
LOCATION(3) flat in float hue_share;

LOCATION(0) out vec4 color;

float brightest(vec3 c) { return max(max(c.r, c.g), c.b); }

void main() {
  vec2 point = st;
  if (FIXED_LOD == 1) {
    color = textureLod(atlas, AT(point), lod_offset);
  } else if (BIASED == 1) {
    color = texture(atlas, AT(point), lod_offset);
  } else {
    color = texture(atlas, AT(point));
  }
  if (RECOLORED == 1) {
    vec3 shifted = mix(color.rgb, hue, hue_share);
    shifted *= 0.5 + 0.5 * brightest(color.rgb) / max(brightest(shifted), 1e-6);
    color.rgb = min(min(shifted, 1.0) * asset_color, 1.0);
  }
  if (TINTED == 1) color *= tint;
  if (TESTED == 1) {
    if (color.a < cutoff) discard;
    color.a = 1.0;
  }
}
