#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "billboard/materials.h"
#include "billboard/textures.h"
#include "billboard/validate.h"
#include "embedded/shaders.h"
#include "golden/gpu/job.h"
#include "golden/srgb.h"

namespace placard::gpu {
namespace {

bool has_layer(std::span<const Layer> layers, AlphaMode mode) {
  return std::any_of(layers.begin(), layers.end(), [&](const Layer& layer) { return layer.alpha == mode; });
}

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

/// Copies of `blank`, each with the textures of one size.
std::vector<Pass> textured_passes(const raster::TextureSet& set, const Pass& blank) {
  std::vector<Pass> passes;
  std::map<std::pair<int, int>, std::size_t> pass_of_size;
  std::vector<std::pair<std::size_t, int>> homes;
  for (const raster::MipChain& chain : set.textures) {
    const auto [entry, added] =
        pass_of_size.try_emplace({chain[0].width(), chain[0].height()}, passes.size());
    if (added) passes.emplace_back(blank).texture = {chain[0].width(), chain[0].height(), 0};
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

/// A device's level of detail may be deeper than the exact one, so it takes the quad this much sooner.
constexpr double kLodMargin = 0.25;

void add_meshes(const Asset& asset, const raster::TextureSet& textures, LayerSetup& layer) {
  layer.meshes = {Asset().mesh_of(0)};
  const auto& cutout = layer.fill.cutout;
  if (!cutout) return;
  for (std::size_t k = 0; k < cutout->meshes.size(); ++k) layer.meshes.push_back(asset.mesh_of(k));
  if (cutout->meshes.size() > 1 || cutout->deepest_level)
    layer.fill.atlas = std::make_shared<raster::Atlas>(textures);
  layer.fill.lod_offset += kLodMargin;
}

void add_layer(std::span<const Layer> layers, std::size_t index, Setup& setup) {
  const Layer& layer = layers[index];
  const auto shape = billboard::Shape::of(layer);
  const raster::Material settings = billboard::fill_settings_of(layer, setup.options.geometry);
  const auto any_instance = [&](const auto& test) {
    return std::any_of(layer.instances.begin(), layer.instances.end(), test);
  };
  const Pass blank{
      .switches = {{"FACING", static_cast<int>(shape.facing)},
                   {"IMAGE_COUNT", shape.image_count},
                   {"PIXEL_UNITS", shape.units == Units::kPixels},
                   {"ROLLS", any_instance([](const auto& i) { return i.roll != 0; })},
                   {"TINTED", any_instance([](const auto& i) { return i.tint != placard::Instance().tint; })},
                   {"LINEAR_COLOR", setup.options.conventions.linear_color},
                   {"FIXED_LOD", settings.fixed_lod && settings.filter == Filter::kTrilinear},
                   {"BIASED", settings.lod_offset != 0},
                   {"TESTED", !settings.blended()},
                   {"RECOLORED", layer.asset->recolors()}},
      .texture = {},
      .linear_texels = layer.filter != Filter::kNearest,
      // At equal depth the earlier in the file wins, but blended layers are drawn last whatever their place.
      .wins_ties =
          setup.options.conventions.later_wins_ties || !has_layer(layers.first(index + 1), AlphaMode::kTest),
      .writes_depth = !settings.blended(),
      .blending = layer.alpha,
      .lod_offset = static_cast<float>(settings.lod_offset),
      .cutoff = static_cast<float>(settings.cutoff)};
  const raster::TextureSet textures =
      billboard::prepare_textures(billboard::TextureNeeds::of(layer), raster::Workers(1));
  std::vector<Pass> passes = textured_passes(textures, blank);
  for (Pass& pass : passes) {
    for (int image = 0; image < shape.image_count; ++image)
      pass.images[2 * image + 1][3] = static_cast<float>(shape.size_of(image)[1] / shape.height);
  }
  setup.layers.push_back({shape, setup.passes.size(), passes.size(), {}, settings});
  add_meshes(*layer.asset, textures, setup.layers.back());
  std::move(passes.begin(), passes.end(), std::back_inserter(setup.passes));
}

}  // namespace

Setup setup_of(const Scene& scene, const Options& options) {
  billboard::validate(scene);
  Color background = scene.background;
  if (options.conventions.ignore_alpha) background.a = 255;
  // Eight bits lose colour under low alpha, and clamp added light before a blended layer can dim it.
  const bool blends = has_layer(scene.layers, AlphaMode::kBlend);
  const bool adds = has_layer(scene.layers, AlphaMode::kAdd);
  const bool float_target = (blends && adds) || ((blends || adds) && background.a < 255);
  const float alpha = static_cast<float>(background.a) / 255;
  const auto clear = [&](float level) {
    return (options.conventions.linear_color ? golden::srgb_to_linear(level) : level) / 255 *
           (float_target ? alpha : 1);
  };
  Setup setup{scene.width,
              scene.height,
              options,
              background,
              float_target,
              {clear(background.r), clear(background.g), clear(background.b), alpha},
              std::string(embedded::kCommonGlsl).append(embedded::kBillboardVert),
              std::string(embedded::kCommonGlsl).append(embedded::kBillboardFrag)};
  for (std::size_t k = 0; k < scene.layers.size(); ++k) add_layer(scene.layers, k, setup);
  return setup;
}

std::vector<std::byte> uniform_block(const Uniforms& uniforms, const Pass& pass) {
  const auto images = std::as_bytes(std::span(pass.images));
  std::vector<std::byte> block(sizeof(uniforms) + images.size());
  std::memcpy(block.data(), &uniforms, sizeof(uniforms));
  std::copy(images.begin(), images.end(), block.begin() + sizeof(uniforms));
  return block;
}

std::string glsl_of(std::string_view version, const Pass& pass, const std::string& shader) {
  std::string text = fmt::format("#version {}\n", version);
  for (const auto& [name, value] : pass.switches) text += fmt::format("#define {} {}\n", name, value);
  return text + shader;
}

Image picture_of(const Setup& setup, std::span<const std::byte> target) {
  Image image(setup.width, setup.height, setup.background);
  if (!setup.float_target) {
    std::memcpy(static_cast<void*>(image.pixels().data()), target.data(), target.size());
    return image;
  }
  const auto byte = [](float level) {
    return static_cast<std::uint8_t>(std::lround(std::min(level, 255.0F)));
  };
  for (std::size_t i = 0; i < image.pixels().size(); ++i) {
    std::array<float, 4> pixel{};
    std::memcpy(pixel.data(), &target[i * sizeof(pixel)], sizeof(pixel));
    const auto straight = [&](std::size_t channel) {
      const float level = 255 * pixel[channel] / pixel[3];
      return byte(setup.options.conventions.linear_color ? golden::linear_to_srgb(level) : level);
    };
    if (pixel[3] > 0) image.pixels()[i] = {straight(0), straight(1), straight(2), byte(255 * pixel[3])};
  }
  return image;
}

}  // namespace placard::gpu
