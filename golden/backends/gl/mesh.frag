// A mesh's texture, shading and alpha test.

uniform sampler2D atlas;
uniform sampler2D normals;  // A mesh has its emission texture here, and its emission in `asset_color`.

in vec2 st;
in vec4 tint;
in float lambert;
in float view_depth;

out vec4 color;

vec4 filtered(sampler2D from) {
  if (FIXED_LOD == 1) return textureLod(from, st, lod_offset);
  return BIASED == 1 ? texture(from, st, lod_offset) : texture(from, st);
}

void main() {
  // Under multisampling a vertex colour is carried past its triangle, where it can leave the range from 0 to 1.
  color = clamp(tint, 0.0, 1.0);
  if (TEXTURED == 1) color *= filtered(atlas);
  color.rgb = lit(color.rgb, gl_FrontFacing ? lambert : -lambert);
  vec3 glow = EMISSION_TEXTURED == 1 ? filtered(normals).rgb : vec3(1.0);
  if (EMITS == 1) color.rgb = min(color.rgb + asset_color * (LINEAR_COLOR == 1 ? srgb_to_linear(glow) : glow), 1.0);
  color.rgb = for_target(fogged(color.rgb, view_depth), gl_FragCoord.xy, 1.0);
  if (MASKED == 1 && color.a < cutoff) discard;
  if (TESTED == 1) color.a = 1.0;
}
