#include "tests/faults/faults.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/vectors.h"

namespace placard::test {
namespace {

using Inject = std::function<void(Victim&)>;

/// Throws if the shaders no longer have the text, so that a fault cannot quietly stop being injected.
Inject shader(const std::string& text, const std::string& replacement) {
  return [=](Victim& victim) {
    for (std::string* source : {&victim.setup.vertex_shader, &victim.setup.fragment_shader}) {
      const std::size_t at = source->find(text);
      if (at == std::string::npos) continue;
      source->replace(at, text.size(), replacement);
      return;
    }
    throw std::logic_error("the shaders do not have: " + text);
  };
}

Inject before(const std::string& text, const std::string& code) { return shader(text, code + "\n" + text); }
/// Runs once `right` and `up` are known.
Inject after_facing(const std::string& code) { return before("vec2 scale =", code); }
/// Runs once `gl_Position` is known.
Inject after_transform(const std::string& code) { return before("vec3 uv =", code); }
Inject before_sampling(const std::string& code) { return before("if (FIXED_LOD == 1)", code); }
Inject after_sampling(const std::string& code) { return before("if (TINTED == 1)", code); }

Inject both(const Inject& first, const Inject& second) {
  return [=](Victim& victim) {
    first(victim);
    second(victim);
  };
}

Inject passes(const std::function<void(gpu::Pass&)>& change) {
  return
      [=](Victim& victim) { std::for_each(victim.setup.passes.begin(), victim.setup.passes.end(), change); };
}

Inject uniforms(const std::function<void(gpu::Uniforms&)>& change) {
  return [=](Victim& victim) {
    std::for_each(victim.frame.uniforms.begin(), victim.frame.uniforms.end(), change);
  };
}

Vec3 eye_of(const Scene& scene) {
  return billboard::view_of(scene.cameras[0], scene.width, scene.height).eye;
}

Inject pixel_offset(double pixels) {
  return [=](Victim& victim) {
    after_transform(fmt::format("gl_Position.xy += gl_Position.w * 2.0 * {:f} / vec2({}, {});", pixels,
                                victim.scene.width, victim.scene.height))(victim);
  };
}

/// Drops a billboard whose box, from `low` to `high` along its own right and up, is outside a side of the
/// view.
Inject culled_by(const std::string& low, const std::string& high, bool rolls) {
  return after_transform(fmt::format(R"(
      vec2 turn = {} ? cos_sin(yaw_roll_scale.y) : vec2(1.0, 0.0);
      vec4 inside = vec4(-1.0);
      for (int k = 0; k < 4; ++k) {{
        vec2 c = mat2(turn.x, turn.y, -turn.y, turn.x) * (scale * mix({}, {}, vec2(k % 2, k / 2)));
        vec4 clip = view_projection * vec4(position + c.x * right + c.y * up, 1.0);
        inside = max(inside, clip.w + vec4(clip.xy, -clip.xy));
      }}
      if (PIXEL_UNITS == 0 && any(lessThan(inside, vec4(0.0)))) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);)",
                                     rolls, low, high));
}

Inject lod_bias(float bias) {
  return both(shader("BIASED == 1", "true"),
              uniforms([=](gpu::Uniforms& block) { block.lod_offset_cutoff_anchor[0] += bias; }));
}

Inject cutoff_off_by(float error) {
  return uniforms([=](gpu::Uniforms& block) { block.lod_offset_cutoff_anchor[1] += error; });
}

void use_eye_as_translation(Victim& victim) {
  const Vec3 eye = eye_of(victim.scene);
  // The rotation is applied to the world position, and then the eye is subtracted as it is.
  shader("corner.y * up, 1.0)",
         fmt::format("corner.y * up + (mat3(1.0) - camera) * vec3({:f}, {:f}, {:f}), 1.0)", eye.x, eye.y,
                     eye.z))(victim);
}

void round_positions_to_singles(Victim& victim) {
  const Vec3 eye = eye_of(victim.scene);
  for (gpu::Instance& instance : victim.frame.instances) {
    float* offset = instance.position_image.data();
    for (const double origin : {eye.x, eye.y, eye.z}) {
      *offset = static_cast<float>(origin + *offset) - static_cast<float>(origin);
      ++offset;
    }
  }
}

void roll_in_clip_space(Victim& victim) {
  shader("corner = mat2(roll.x, roll.y, -roll.y, roll.x) * corner;", "")(victim);
  after_transform(R"(
      vec4 pivot = view_projection * vec4(position, 1.0);
      vec2 turn = cos_sin(-yaw_roll_scale.y);
      if (ROLLS == 1) gl_Position.xy = pivot.xy + mat2(turn.x, turn.y, -turn.y, turn.x) * (gl_Position.xy - pivot.xy);)")(
      victim);
}

/// Divides by w in the shader, as a screen-space offset invites, and culls nothing on the host.
void draw_behind_the_eye(Victim& victim) {
  shader("depth < 0.0 ? 0.0 : ", "")(victim);
  after_transform(
      "if (PIXEL_UNITS == 1) gl_Position = vec4(gl_Position.xy / gl_Position.w, abs(gl_Position.z / "
      "gl_Position.w), 1.0);")(victim);
  const billboard::View view =
      billboard::view_of(victim.scene.cameras[0], victim.scene.width, victim.scene.height);
  for (const gpu::Draw& draw : std::vector(victim.frame.draws)) {
    const auto setup =
        std::find_if(victim.setup.layers.begin(), victim.setup.layers.end(),
                     [&](const gpu::LayerSetup& layer) { return layer.first_pass == draw.pass; });
    if (setup == victim.setup.layers.end() || setup->shape.units != Units::kPixels) continue;
    for (const Instance& instance : victim.scene.layers[setup - victim.setup.layers.begin()].instances) {
      if (dot(instance.position - view.eye, view.back) <= 0) continue;
      victim.frame.draws.push_back({draw.pass, draw.first_index, draw.index_count,
                                    static_cast<std::uint32_t>(victim.frame.instances.size()), 1});
      victim.frame.instances.push_back(gpu::instance_of(instance, Asset(), setup->shape, view.eye));
    }
  }
}

void ignore_rotation_of_images(gpu::Pass& pass) {
  for (std::size_t k = 0; k < pass.images.size(); k += 2) {
    auto& s = pass.images[k];
    auto& t = pass.images[k + 1];
    if (s[0] != 0) continue;
    s = {-s[1], 0, s[2] + s[1], s[3]};
    t = {0, t[0], t[2], t[3]};
  }
}

/// Draws a hairline along each quad's diagonal again, as a rule that fills both sides of an edge would.
void overlap_the_diagonal(Victim& victim) {
  gpu::Frame& frame = victim.frame;
  const auto first_index = static_cast<std::uint32_t>(frame.indices.size());
  for (const int index : {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7})
    frame.indices.push_back(frame.vertices.size() + index);
  frame.vertices.insert(frame.vertices.end(),
                        {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0.001F, 0}, {1, 0.999F}, {0.999F, 1}, {0, 0.001F}});
  for (gpu::Draw& draw : frame.draws) {
    if (draw.index_count == 6) draw = {draw.pass, first_index, 12, draw.first_instance, draw.instance_count};
  }
}

void sort_blending_by_distance(Victim& victim) {
  const auto distance = [](const gpu::Instance& i) {
    return length({i.position_image[0], i.position_image[1], i.position_image[2]});
  };
  for (const gpu::Draw& draw : victim.frame.draws) {
    if (victim.setup.passes[draw.pass].writes_depth) continue;
    const auto first = victim.frame.instances.begin() + draw.first_instance;
    std::stable_sort(first, first + draw.instance_count,
                     [&](const auto& a, const auto& b) { return distance(a) > distance(b); });
  }
}

// clang-format off
std::vector<Fault> transform_faults() {
  return {
      {"eye used as translation", "camera_moved", "", use_eye_as_translation},
      {"right vector negated", "facing_axial", "mirrored", after_facing("right = -right;")},
      {"view rotation not transposed", "facing_axial", "", shader("view_projection * vec4(position + corner.x * right + corner.y * up, 1.0)",
          "view_projection * vec4(camera * camera * (position + corner.x * right + corner.y * up), 1.0)")},
      {"yaw applied after facing", "yaw_does_not_turn", "", after_facing(
          "vec2 t = cos_sin(yaw); if (FACING != FIXED) right.xz = mat2(t.x, -t.y, t.y, t.x) * right.xz;")},
      {"scale dropped", "scale_uniform", "scale is ignored", shader("yaw_roll_scale.zw", "vec2(1.0)")},
      {"scale x reused for y", "scale_x_and_y", "x scale", shader("yaw_roll_scale.zw", "yaw_roll_scale.zz")},
      {"mirrored billboard culled", "mirror", "back-face culling", before_sampling("if (!gl_FrontFacing) discard;")},
      {"bottom ignored", "bottom", "`bottom` is ignored", shader(" + size.z)", ")")},
      {"bottom not scaled", "bottom_scaled", "`bottom` is not scaled", shader(" + size.z) * scale", ") * scale + vec2(0.0, size.z)")},
      {"roll reversed", "roll", "wrong way", shader("cos_sin(yaw_roll_scale.y)", "cos_sin(-yaw_roll_scale.y)")},
      {"scale after roll", "roll_after_scale", "scale is applied after roll", shader("roll.x) * corner;", "roll.x) * (corner / scale) * scale;")},
      {"roll done in clip space", "roll_wide_frame", "", roll_in_clip_space},
      {"view-plane and position facing swapped", "facing_axial", "`axial_plane`", shader(
          "FACING == VIEWPOINT || FACING == AXIAL || FACING == FIXED", "FACING == WORLD || FACING == AXIAL_PLANE || FACING == FIXED")},
      {"axis follows camera roll", "facing_axial", "", before("vec3 right = camera[0];", "vec3 axis = camera[1];")},
      {"axial right not normalised", "axial_from_above", "", shader("right = normalize(right);", "")},
      {"NaN at the pole", "pole_viewpoint", "missing", shader("right = normalize(right);", "right = normalize(cross(axis, n));")},
      {"ortho faces the eye point", "facing_viewpoint_ortho", "", shader(" && perspective == 1.0 && ", " && ")},
      {"position in float32 far from the origin", "far_from_origin", "", round_positions_to_singles},
      {"half-pixel offset", "texture_upright", "right and down by 0.5", pixel_offset(0.5)},
      {"quarter-pixel offset", "texture_upright", "right and down by 0.25", pixel_offset(0.25)},
      {"1% too wide", "texture_upright", "width is off by about +1%", uniforms([](gpu::Uniforms& block) { block.size_perspective[0] *= 1.01F; })},
      {"size ignores the field of view", "pixels_narrow_view", "", [](Victim& victim) {
         shader("pixel_size * (", fmt::format("(perspective == 1.0 ? 0.9326 / {}.0 : pixel_size) * (", victim.scene.height))(victim); }},
      {"size uses distance for depth", "pixels_off_centre", "follows distance", shader("1.0 ? depth : 1.0", "1.0 ? length(position) : 1.0")},
      {"size scales with depth in ortho", "pixels_ortho", "", shader("1.0 ? depth : 1.0", "1.0 ? depth : depth")},
      {"drawn behind the eye", "pixels_behind_eye", "", draw_behind_the_eye},
      {"near-crossing billboard dropped", "near_cuts", "", after_transform(R"(
          for (int k = 0; k < 4; ++k) {
            vec2 c = scale * (vec2(k % 2, k / 2) * size.xy + vec2(-0.5 * size.x, size.z));
            vec4 clip = view_projection * vec4(position + c.x * right + c.y * up, 1.0);
            if (PIXEL_UNITS == 0 && clip.z > clip.w) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
          })")},
      {"cull bounds ignore roll", "tip_rolled", "", culled_by("vec2(-0.5 * size.x, size.z)", "vec2(0.5 * size.x, size.y + size.z)", false)},
      {"cull bounds ignore bottom", "tip_bottom", "", culled_by("vec2(-0.5 * size.x, 0.0)", "vec2(0.5 * size.x, size.y)", true)}};
}

std::vector<Fault> selection_faults() {
  return {
      {"view order reversed", "views_yaw", "clockwise", shader("(azimuth - yaw)", "(yaw - azimuth)")},
      {"views start at 90 degrees", "views_yaw", "off by -2", shader("(azimuth - yaw)", "(azimuth - yaw - 90.0)")},
      {"floor for nearest view", "views_nearest", "rounded down", shader("place + 0.5)", "place)")},
      {"view index does not wrap", "views_wrap", "", shader("mod(nearest_view + 0.5, count)", "clamp(nearest_view, 0.0, count - 1.0)")},
      {"yaw dropped", "views_yaw", "yaw is ignored", shader("(azimuth - yaw)", "azimuth")},
      {"yaw negated", "views_yaw", "wrong sign", shader("(azimuth - yaw)", "(azimuth + yaw)")},
      {"view taken from the camera's direction", "views_by_position", "", before("int image = 0;", "n = camera[2];")}};
}

std::vector<Fault> texture_faults() {
  return {
      {"v flipped", "texture_upright", "v is flipped", shader("vec3(mesh_uv, 1.0)", "vec3(mesh_uv.x, 1.0 - mesh_uv.y, 1.0)")},
      {"read-back flipped", "texture_upright", "picture is flipped", [](Victim& victim) { victim.reads_back_flipped = true; }},
      {"rotated image ignored", "atlas_rotated", "lies rotated", passes(ignore_rotation_of_images)},
      {"half-texel shift", "bilinear_magnified", "half-texel shift", before_sampling("point += 0.5 / vec2(textureSize(atlas, 0).xy);")},
      {"half-texel inset", "bilinear_magnified", "inset", passes([](gpu::Pass& pass) {
         for (std::size_t k = 0; k < pass.images.size(); ++k) {
           auto& row = pass.images[k];
           float& extent = row[row[0] != 0 ? 0 : 1];
           const float texel = std::copysign(1.0F, extent) / static_cast<float>(k % 2 == 0 ? pass.texture.width : pass.texture.height);
           extent -= texel;
           row[2] += texel / 2;
         } })},
      // A half keeps 10 of a single's 23 bits of fraction.
      {"half-precision UV", "wide_texture", "half precision", before_sampling("point = uintBitsToFloat(floatBitsToUint(point) + 0x1000u & 0xffffe000u);")},
      {"affine interpolation", "perspective_correct", "", both(before("out vec2 st;", "noperspective"), before("in vec2 st;", "noperspective"))},
      {"nearest for bilinear", "bilinear_magnified", "nearest", passes([](gpu::Pass& pass) { pass.linear_texels = false; pass.texture.levels.resize(1); })},
      {"no mips", "mips_raw", "no mip levels", passes([](gpu::Pass& pass) { pass.texture.levels.resize(1); })},
      {"nearest mip for trilinear", "lod_between_levels", "nearest mip level", passes([](gpu::Pass& pass) { pass.linear_levels = false; })},
      {"LOD bias +0.5", "lod_between_levels", "LOD bias of about +0.5", lod_bias(0.5F)},
      {"LOD bias -0.5", "lod_between_levels", "LOD bias of about -0.5", lod_bias(-0.5F)},
      {"repeat for clamp", "clamp_to_edge", "wrap mode repeats", passes([](gpu::Pass& pass) { pass.wrap.fill(Wrap::kRepeat); })},
      {"red and blue swapped", "texture_channels", "swapped", after_sampling("color = color.bgra;")},
      {"sRGB decode added", "texture_greys", "sRGB", after_sampling(
          "color.rgb = mix(color.rgb / 12.92, pow((color.rgb + 0.055) / 1.055, vec3(2.4)), greaterThan(color.rgb, vec3(0.04045)));")},
      {"raw textures for clean", "clean_fringe", "`raw` textures", [](Victim& victim) {
         Scene raw = victim.scene;
         for (Layer& layer : raw.layers) {
           if (!layer.asset) continue;
           auto asset = std::make_shared<Asset>(*layer.asset);
           asset->prepare = Prepare::kRaw;
           layer.asset = asset;
         }
         victim.setup = gpu::setup_of(raw, victim.setup.options);
         victim.frame = gpu::frame_of(raw, victim.setup, raw.cameras[0]); }}};
}

std::vector<Fault> fill_faults() {
  return {
      {"> for >=", "cutoff_one", "", shader("color.a < cutoff", "color.a <= cutoff")},
      {"cutoff +0.05", "cutoff_default", "cutoff: it is about 0.55", cutoff_off_by(0.05F)},
      {"cutoff -0.05", "cutoff_default", "cutoff: it is about 0.45", cutoff_off_by(-0.05F)},
      {"cutoff +0.1", "cutoff_default", "cutoff: it is about 0.6", cutoff_off_by(0.1F)},
      {"tint after the test", "tint_before_test", "tint", shader("color *= tint;", "color *= vec4(tint.rgb, TESTED == 1 ? 1.0 : tint.a);")},
      {"discarded fragments write depth", "discard_keeps_depth", "", both(
          shader("if (TESTED == 1 && color.a < cutoff) discard;", "if (TESTED == 1) { color.a = step(cutoff, color.a); return; }"),
          passes([](gpu::Pass& pass) { if (pass.writes_depth) pass.blending = AlphaMode::kBlend; }))},
      {"depth tie reversed", "depth_tie", "later billboard wins", passes([](gpu::Pass& pass) { pass.wins_ties = !pass.wins_ties; })},
      {"cutout triangle missing", "cutout_convex", "", [](Victim& victim) {
         for (gpu::Draw& draw : victim.frame.draws) draw.index_count -= draw.index_count > 6 ? 3 : 0; }},
      {"shared edge drawn twice", "shared_edge", "", overlap_the_diagonal},
      {"blend sorted by distance", "blend_by_depth", "by distance", sort_blending_by_distance},
      {"alpha premultiplied twice", "blend_over", "twice", before("if (TESTED == 1 &&", "if (TESTED == 0) color.rgb *= color.a;")}};
}

std::vector<Fault> shading_faults() {
  return {
      {"normal frame mirrored", "light_normals", "normals are mirrored", shader("sign(scale.x)", "-sign(scale.x)")},
      {"normal's green flipped", "light_normals", "upside down", shader("sign(scale.y)", "-sign(scale.y)")},
      {"normal frame ignores mirroring", "light_rolled_mirrored", "", shader("sign(scale.x)", "1.0")},
      {"normal frame ignores roll", "light_rolled_mirrored", "", shader("vec2 rolled = ROLLS == 1", "vec2 rolled = false")},
      {"back face lit as the front", "light_both_sides", "", shader("front = -front;", ";")},
      {"fog by distance", "fog", "", shader("view_depth = -dot(position + corner.x * right + corner.y * up, camera[2]);", "view_depth = length(position);")},
      {"fade weights swapped", "cross_fade", "weights are swapped", shader("abs(place - nearest_view)", "1.0 - abs(place - nearest_view)")},
      {"fade does not wrap", "cross_fade", "", shader("int(mod(nearest_view + (place < nearest_view ? -0.5 : 1.5), count))",
          "clamp(image + (place < nearest_view ? -1 : 1), 0, IMAGE_COUNT - 1)")},
      {"sRGB decoded after filtering", "srgb_filtering", "sRGB is decoded after filtering", both(
          passes([](gpu::Pass& pass) { pass.srgb_texture = false; }),
          before("if (RECOLORED == 1)", "if (LINEAR_COLOR == 1) color.rgb = srgb_to_linear(color.rgb);"))}};
}
// clang-format on

}  // namespace

const std::vector<Fault>& faults() {
  static const std::vector<Fault> all = [] {
    std::vector<Fault> list;
    for (const auto& stage :
         {transform_faults(), selection_faults(), texture_faults(), fill_faults(), shading_faults()})
      list.insert(list.end(), stage.begin(), stage.end());
    return list;
  }();
  return all;
}

const Fault& fault_named(std::string_view name) {
  return faults().at(
      std::find_if(faults().begin(), faults().end(), [&](const Fault& fault) { return fault.name == name; }) -
      faults().begin());
}

Image draw_with_fault(gpu::Device& device, const Scene& scene, const Fault& fault, const Pipeline& pipeline) {
  const gpu::Job honest = gpu::job_of(scene, {.pipeline = pipeline});
  Victim victim{scene, *honest.setup, honest.frame};
  fault.inject(victim);
  const gpu::Job job{std::make_shared<gpu::Setup>(std::move(victim.setup)), std::move(victim.frame)};
  Image picture = device.draw({&job, 1})[0].picture;
  for (int y = 0; y < picture.height() / 2 && victim.reads_back_flipped; ++y)
    std::swap_ranges(&picture.at(0, y), &picture.at(0, y) + picture.width(),
                     &picture.at(0, picture.height() - 1 - y));
  return picture;
}

}  // namespace placard::test
