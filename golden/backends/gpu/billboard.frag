// Sampling, shading and the alpha test.

#if ARRAY_TEXTURE
#define SAMPLER sampler2DArray
#define AT(point) (point)
#else
#define SAMPLER sampler2D
#define AT(point) (point).xy
#endif
BINDING(1) uniform SAMPLER atlas;
BINDING(2) uniform SAMPLER normals;

LOCATION(0) in vec2 st;
LOCATION(1) flat in float slice;
LOCATION(2) flat in vec4 tint;
LOCATION(3) flat in float hue_share;
LOCATION(4) flat in vec3 light;
LOCATION(5) in float view_depth;
LOCATION(6) in vec2 other_st;
LOCATION(7) flat in vec2 other_slice_weight;

LOCATION(0) out vec4 color;

float brightest(vec3 c) { return max(max(c.r, c.g), c.b); }

// The level of detail by the long axis of the pixel's footprint, which is an ellipse in the texture.
float lod_by_ellipse(vec2 texels) {
  vec2 along_x = dFdx(texels);
  vec2 along_y = dFdy(texels);
  // The axes are the eigenvectors of the Jacobian times its transpose, which is [a, b; b, c].
  vec2 ac = along_x * along_x + along_y * along_y;
  float b = along_x.x * along_x.y + along_y.x * along_y.y;
  float half_gap = 0.5 * (ac.x - ac.y);
  float spread = length(vec2(half_gap, b));
  float squared_length = 0.5 * (ac.x + ac.y) + spread;
  float lod = 0.5 * log2(max(squared_length, 1e-30));
  if (LOD_FORMULA == 1) return lod;
  // A circle has no long axis, so there a derivative stands for it.
  vec2 direction = spread < 1e-3 * squared_length ? abs(along_x) : vec2(spread + abs(half_gap), abs(b));
  float slope = min(direction.x, direction.y) / max(max(direction.x, direction.y), 1e-30);
  return lod + log2((1.0 + slope / 3.0) * inversesqrt(1.0 + slope * slope));
}

vec4 filtered(SAMPLER from, vec2 point, float its_slice) {
  if (FIXED_LOD == 1) return textureLod(from, AT(vec3(point, its_slice)), lod_offset);
  if (LOD_FORMULA != 0)
    return textureLod(from, AT(vec3(point, its_slice)), lod_by_ellipse(point * vec2(textureSize(from, 0).xy)) + lod_offset);
  if (BIASED == 1) return texture(from, AT(vec3(point, its_slice)), lod_offset);
  return texture(from, AT(vec3(point, its_slice)));
}

vec4 faded(SAMPLER from) {
  vec4 nearest = filtered(from, st, slice);
  if (CROSS_FADES == 0) return nearest;
  return nearest + (filtered(from, other_st, other_slice_weight.x) - nearest) * other_slice_weight.y;
}

void main() {
  color = faded(atlas);
  float texel_alpha = color.a;
  if (PREMULTIPLIED == 1) color.rgb /= max(texel_alpha, 1e-6);
  if (RECOLORED == 1) {
    vec3 shifted = mix(color.rgb, hue, hue_share);
    shifted *= 0.5 + 0.5 * brightest(color.rgb) / max(brightest(shifted), 1e-6);
    color.rgb = min(min(shifted, 1.0) * asset_color, 1.0);
  }
  if (TINTED == 1) color *= tint;
  vec2 lean = MAPPED == 1 ? 2.0 * faded(normals).xy - 1.0 : vec2(0.0);
  color.rgb = fogged(lit(color.rgb, dot(vec3(lean, sqrt(max(1.0 - dot(lean, lean), 0.0))), light)), view_depth);
  if (PREMULTIPLIED == 1) color.rgb *= texel_alpha;
  color.rgb = for_target(color.rgb, gl_FragCoord.xy, PREMULTIPLIED == 1 ? texel_alpha : 1.0);
  if (TESTED == 1 && color.a < cutoff) discard;
  if (PREMULTIPLIED == 1 && BLENDS == 1) color.rgb *= tint.a;
  if (BLENDS == 0 && TO_COVERAGE == 0) color.a = 1.0;
}
