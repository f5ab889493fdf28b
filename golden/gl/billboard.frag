// Sampling, tint and the alpha test. The host defines the flags ARRAY_TEXTURE, FIXED_LOD, BIASED, TINTED
// and TESTED.

#if ARRAY_TEXTURE
uniform sampler2DArray atlas;
#define COORDINATES vec3(st, slice)
#else
uniform sampler2D atlas;
#define COORDINATES st
#endif
uniform float lod_offset;
uniform float cutoff;

in vec2 st;
flat in float slice;
flat in vec4 tint;

out vec4 color;

void main() {
#if FIXED_LOD
  color = textureLod(atlas, COORDINATES, lod_offset);
#elif BIASED
  color = texture(atlas, COORDINATES, lod_offset);
#else
  color = texture(atlas, COORDINATES);
#endif
#if TINTED
  color *= tint;
#endif
#if TESTED
  if (color.a < cutoff) discard;
  color.a = 1.0;
#endif
}
