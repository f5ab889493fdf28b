// A mesh's texture, shading and alpha test.

uniform sampler2D atlas;

in vec2 st;
in vec4 tint;
in float lambert;
in float view_depth;

out vec4 color;

void main() {
  color = tint;
  if (TEXTURED == 1) color *= FIXED_LOD == 1 ? textureLod(atlas, st, lod_offset) : BIASED == 1 ? texture(atlas, st, lod_offset) : texture(atlas, st);
  color.rgb = lit_and_fogged(color.rgb, gl_FrontFacing ? lambert : -lambert, view_depth);
  if (MASKED == 1 && color.a < cutoff) discard;
  if (TESTED == 1) color.a = 1.0;
}
