#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "billboard/prepare/materials.h"
#include "billboard/prepare/textures.h"
#include "billboard/scene/validate.h"
#include "embedded/shaders.h"
#include "golden/backends/gpu/meshes.h"
#include "golden/shared/srgb.h"
#include "placard/error.h"

namespace placard::gpu {
namespace {

bool has_layer(std::span<const Layer> layers, AlphaMode mode) {
  return std::any_of(layers.begin(), layers.end(), [&](const Layer& layer) { return layer.alpha == mode; });
}

void set_switch(Pass& pass, std::string_view name, int value) {
  std::find_if(pass.switches.begin(), pass.switches.end(), [&](const auto& entry) {
    return entry.first == name;
  })->second = value;
}

void premultiply(Texture& texture) {
  for (std::vector<Color>& level : texture.levels) {
    for (Color& texel : level) {
      for (std::uint8_t* channel : {&texel.r, &texel.g, &texel.b})
        *channel = static_cast<std::uint8_t>((*channel * texel.a + 127) / 255);
    }
  }
}

/// Copies of `blank`, each with the textures of one size.
std::vector<Pass> textured_passes(const raster::TextureSet& set, const Pass& blank) {
  std::vector<Pass> passes;
  std::map<std::pair<int, int>, std::size_t> pass_of_size;
  std::vector<std::pair<std::size_t, int>> homes;
  for (const raster::MipChain& chain : set.textures) {
    const auto [entry, added] =
        pass_of_size.try_emplace({chain[0].width(), chain[0].height()}, passes.size());
    if (added) {
      Pass& pass = passes.emplace_back(blank);
      pass.texture = pass.normals = {chain[0].width(), chain[0].height(), 0};
    }
    if (!set.normals.empty()) add_slice(set.normals[homes.size()], passes[entry->second].normals);
    homes.emplace_back(entry->second, passes[entry->second].texture.slices);
    add_slice(chain, passes[entry->second].texture);
  }
  for (std::size_t k = 0; k < passes.size(); ++k) {
    Pass& pass = passes[k];
    pass.switches.emplace_back("ARRAY_TEXTURE", pass.texture.slices > 1);
    for (const raster::Placement& image : set.images) {
      const auto [home, slice] = homes[image.texture];
      for (const auto& [axis, side] :
           {std::pair(image.s, pass.texture.width), {image.t, pass.texture.height}}) {
        const auto [per_u, per_v, origin] = image.row(axis, side);
        pass.images.push_back({static_cast<float>(per_u), static_cast<float>(per_v),
                               static_cast<float>(origin), static_cast<float>(home == k ? slice : -1)});
      }
    }
  }
  return passes;
}

/// A device's level of detail may be deeper than the exact one, so it draws the quad from this many levels
/// before a lossless cutout's limit.
constexpr double kLodMargin = 0.25;

void add_cutouts(const Asset& asset, const raster::TextureSet& textures, LayerSetup& layer) {
  layer.meshes = {Asset().mesh_of(0)};
  const auto& cutout = layer.fill.cutout;
  if (!cutout) return;
  for (std::size_t k = 0; k < cutout->meshes.size(); ++k) layer.meshes.push_back(asset.mesh_of(k));
  if (cutout->meshes.size() > 1 || cutout->deepest_level)
    layer.fill.atlas = std::make_shared<raster::Atlas>(textures);
  layer.fill.lod_offset += kLodMargin;
}

/// The vertex shader's constants for the facings must have these values.
static_assert(Facing::kScreen == Facing{0} && Facing::kWorld == Facing{1} &&
              Facing::kViewpoint == Facing{2} && Facing::kAxial == Facing{3} &&
              Facing::kAxialPlane == Facing{4} && Facing::kFixed == Facing{5});

void add_layer(const Scene& scene, std::size_t index, Setup& setup) {
  const Layer& layer = scene.layers[index];
  if (!layer.asset) return setup.layers.push_back({{}, setup.passes.size(), 0, {}, {}});
  if (layer.anchors_at_pivots)
    throw InputError(fmt::format("layers[{}].anchor: a back end takes one anchor for a whole layer", index));
  const golden::RenderState& state = setup.state;
  const auto shape = billboard::Shape::of(layer, scene.supersample);
  const raster::Material settings = billboard::fill_settings_of(layer, setup.options.geometry);
  const raster::TextureSet textures =
      billboard::prepare_textures(billboard::TextureNeeds::of(layer, scene), base::Workers(1));
  Pass blank = pass_of(layer, settings,
                       billboard::shading_of(scene, layer, layer.alpha, state.filters_light()), state);
  if (state.tested_also_blends && layer.alpha == AlphaMode::kTest) blank.blending = AlphaMode::kBlend;
  blank.writes_depth = state.writes_depth(layer.alpha);
  blank.alpha_to_coverage = state.covers_by_alpha(layer.alpha);
  blank.premultiplied = state.premultiplied_textures;
  set_switch(blank, "FACING", static_cast<int>(shape.facing));
  set_switch(blank, "IMAGE_COUNT", shape.image_count);
  set_switch(blank, "RECOLORED", layer.asset->recolors() ? 1 : 0);
  set_switch(blank, "LOD_FORMULA", static_cast<int>(setup.options.lod_formula));
  set_switch(blank, "MAPPED", textures.normals.empty() ? 0 : 1);
  set_switch(blank, "PREMULTIPLIED", blank.premultiplied ? 1 : 0);
  set_switch(blank, "BLENDS", state.blends(layer.alpha) ? 1 : 0);
  set_switch(blank, "TO_COVERAGE", blank.alpha_to_coverage ? 1 : 0);
  // At equal depth the earlier in the file wins, but blended layers are drawn last whatever their place.
  blank.wins_ties =
      state.later_wins_ties ||
      (!blank.writes_depth && !has_layer(std::span(scene.layers).first(index + 1), AlphaMode::kTest));
  std::vector<Pass> passes = textured_passes(textures, blank);
  if (settings.cross_fades && passes.size() > 1)
    throw InputError(fmt::format(
        R"(layers[{}].cross_fade: a back end fades only between images of one size in texels, or with "prepare": "raw")",
        index));
  for (Pass& pass : passes) {
    if (pass.premultiplied) premultiply(pass.texture);
    pass.texture.generates_mips = pass.normals.generates_mips =
        state.mips == MipSource::kGenerated && layer.asset->mips.empty();
    for (int image = 0; image < shape.image_count; ++image)
      pass.images[2 * image + 1][3] = static_cast<float>(shape.size_of(image)[1] / shape.height);
  }
  setup.layers.push_back({shape, setup.passes.size(), passes.size(), {}, settings});
  add_cutouts(*layer.asset, textures, setup.layers.back());
  std::move(passes.begin(), passes.end(), std::back_inserter(setup.passes));
}

void add_backdrop(const Image& picture, Setup& setup) {
  Image texels = picture;
  for (Color& texel : texels.pixels()) texel = setup.state.background_of(texel);
  golden::RenderState state = setup.state;
  state.filter_space = state.blend_space;
  raster::Material settings;
  settings.filter = Filter::kNearest;
  settings.alpha = AlphaMode::kBlend;
  Pass blank = pass_of({}, settings, {.srgb = state.blends_light()}, state);
  set_switch(blank, "BACKDROP", 1);
  const raster::TextureSet set{{{texels}}, {{0, 1.0 * picture.width(), 1.0 * picture.height()}}};
  setup.backdrop_pass = setup.passes.size();
  setup.passes.push_back(textured_passes(set, blank)[0]);
}

}  // namespace

void add_slice(const raster::MipChain& chain, Texture& texture) {
  texture.levels.resize(chain.size());
  for (std::size_t level = 0; level < chain.size(); ++level) {
    for (int y = chain[level].height() - 1; y >= 0; --y) {
      const Color* row = &chain[level].at(0, y);
      texture.levels[level].insert(texture.levels[level].end(), row, row + chain[level].width());
    }
  }
  ++texture.slices;
}

Pass pass_of(const Layer& layer, const raster::Material& settings, const raster::Shading& shading,
             const golden::RenderState& state) {
  const auto any_instance = [&](const auto& test) {
    return std::any_of(layer.instances.begin(), layer.instances.end(), test);
  };
  return {
      .switches = {{"FACING", 0},
                   {"IMAGE_COUNT", 1},
                   {"PIXEL_UNITS", layer.units == Units::kPixels},
                   {"SNAPS", layer.snap},
                   {"ROLLS", any_instance([](const auto& i) { return i.roll != 0; })},
                   {"TINTED", any_instance([](const auto& i) { return i.tint != placard::Instance().tint; })},
                   {"LINEAR_COLOR", shading.srgb},
                   {"FIXED_LOD", settings.fixed_lod && settings.filter == Filter::kTrilinear},
                   {"BIASED", settings.lod_offset != 0},
                   {"TESTED", !settings.blended()},
                   {"RECOLORED", 0},
                   {"LIT", shading.lit},
                   {"MAPPED", 0},
                   {"FOGGED", shading.most_fog > 0},
                   {"CROSS_FADES", settings.cross_fades},
                   {"LOD_FORMULA", 0},
                   {"LINEAR_TARGET", state.blends_light()},
                   {"PREMULTIPLIED", 0},
                   {"BLENDS", settings.blended()},
                   {"TO_COVERAGE", 0},
                   {"DITHERS", state.dither},
                   {"BACKDROP", 0}},
      .texture = {},
      .srgb_texture = shading.srgb,
      .linear_texels = settings.filter != Filter::kNearest,
      .writes_depth = !settings.blended(),
      .blending = settings.alpha,
      .anisotropy = settings.filter == Filter::kTrilinear && !settings.fixed_lod ? state.anisotropy : 1,
      .lod_offset = static_cast<float>(settings.lod_offset),
      .cutoff = static_cast<float>(settings.cutoff),
      .shading = shading};
}

Setup setup_of(const Scene& scene, Options options) {
  billboard::validate(scene);
  const golden::RenderState state(scene, options.conventions, options.pipeline);
  const Color background = scene.background_image ? Color{} : state.background_of(scene.background);
  // Eight bits lose colour under low alpha, and clamp added light before a blended layer can dim it.
  const bool blends =
      has_layer(scene.layers, AlphaMode::kBlend) || has_blended_part(scene) || state.tested_also_blends;
  const bool adds = has_layer(scene.layers, AlphaMode::kAdd);
  const bool mixes = blends || adds || state.samples > 1 || scene.background_image;
  const bool float_target = (blends && adds) || (mixes && background.a < 255);
  const float alpha = static_cast<float>(background.a) / 255;
  const auto clear = [&](float level) {
    return (state.blends_light() ? golden::srgb_to_linear(level) : level) / 255 * (float_target ? alpha : 1);
  };
  Setup setup{scene.width * scene.supersample,
              scene.height * scene.supersample,
              scene.supersample,
              options,
              state,
              background,
              float_target,
              {clear(background.r), clear(background.g), clear(background.b), alpha},
              std::string(embedded::kCommonGlsl).append(embedded::kBillboardVert),
              std::string(embedded::kCommonGlsl).append(embedded::kBillboardFrag)};
  for (std::size_t k = 0; k < scene.layers.size(); ++k) add_layer(scene, k, setup);
  add_meshes(scene, setup);
  if (scene.background_image) add_backdrop(*scene.background_image, setup);
  return setup;
}

std::vector<std::byte> uniform_block(const Uniforms& uniforms, const Pass& pass) {
  const auto images = std::as_bytes(std::span(pass.images));
  std::vector<std::byte> block(sizeof(uniforms) + images.size());
  std::memcpy(block.data(), &uniforms, sizeof(uniforms));
  std::copy(images.begin(), images.end(), block.begin() + sizeof(uniforms));
  return block;
}

std::optional<std::uint32_t> constant_id_of(std::string_view name) {
  const std::string_view text = embedded::kCommonGlsl;
  const std::size_t end = text.find(fmt::format(") const int {} =", name));
  if (end == std::string_view::npos) return std::nullopt;
  return std::stoi(std::string(text.substr(text.rfind('=', end) + 1, 4)));
}

std::string glsl_of(std::string_view version, const Pass& pass, const std::string& shader) {
  std::string text = fmt::format("#version {}\n", version);
  for (const auto& [name, value] : pass.switches) text += fmt::format("#define {} {}\n", name, value);
  return text + shader;
}

}  // namespace placard::gpu
