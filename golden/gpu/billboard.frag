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

LOCATION(0) out vec4 color;

void main() {
  vec2 point = st;
  if (FIXED_LOD == 1) {
    color = textureLod(atlas, AT(point), lod_offset);
  } else if (BIASED == 1) {
    color = texture(atlas, AT(point), lod_offset);
  } else {
    color = texture(atlas, AT(point));
  }
  if (TINTED == 1) color *= tint;
  if (TESTED == 1) {
    if (color.a < cutoff) discard;
    color.a = 1.0;
  }
}
