// Faults in choosing an image, and in reading it.

#include <fmt/core.h>

#include "golden/judge/diagnosis/causes.h"

namespace placard::diagnosis {
namespace {

using envelope::ModelLayer;
using raster::Placement;

/// `change` is also given the image's texture.
Apply on_images(const std::function<void(Placement&, const Image&)>& change) {
  return on_layers([change](ModelLayer& layer) {
    for (Placement& image : layer.images) change(image, layer.textures->textures[image.texture][0]);
  });
}

/// How far an image runs along one of its texture's axes.
double extent_of(const Placement& image, const std::array<double, 3>& axis) {
  return axis[1] * image.width + axis[2] * image.height;
}

/// `along` is 1 for u and 2 for v.
Apply turned_over(std::size_t along) {
  return on_images([along](Placement& image, const Image& /*texture*/) {
    for (auto* axis : {&image.s, &image.t}) {
      (*axis)[0] += (*axis)[along] * (along == 1 ? image.width : image.height);
      (*axis)[along] = -(*axis)[along];
    }
  });
}

void inset_half_a_texel(Placement& image, const Image& /*texture*/) {
  for (auto* axis : {&image.s, &image.t}) (*axis)[0] += ((*axis)[1] + (*axis)[2]) / 2;
  image.width -= 1;
  image.height -= 1;
}

void ignore_rotation(Placement& image, const Image& /*texture*/) {
  if (image.s[1] != 0) return;
  image = {image.texture,
           image.height,
           image.width,
           {image.s[0] + extent_of(image, image.s), 1, 0},
           {image.t[0], 0, 1}};
}

/// Rounds the corners' coordinates to the 11 bits of a half.
Apply corners_in_half_precision(bool truncates, bool from_the_top) {
  return on_images([=](Placement& image, const Image& texture) {
    const auto round_axis = [&](std::array<double, 3>& axis, double side, bool reversed) {
      const auto rounded = [&](double texel) {
        int exponent = 0;
        const double bits = std::ldexp(std::frexp(reversed ? 1 - texel / side : texel / side, &exponent), 11);
        const double half = std::ldexp(truncates ? std::trunc(bits) : std::round(bits), exponent - 11);
        return side * (reversed ? 1 - half : half);
      };
      const double end = rounded(axis[0] + extent_of(image, axis));
      axis[0] = rounded(axis[0]);
      (axis[1] != 0 ? image.width : image.height) = std::abs(end - axis[0]);
    };
    round_axis(image.s, texture.width(), false);
    round_axis(image.t, texture.height(), from_the_top);
  });
}

Apply renumbered(int sign, bool by_quarters) {
  return on_layers_by([=](ModelLayer& layer, double amount) {
    const std::vector<Placement> images = layer.images;
    const int count = layer.shape.image_count;
    const int offset = static_cast<int>(amount) * (by_quarters ? count : 360) / 360;
    for (int k = 0; k < count && layer.shape.selects_by_view(); ++k) {
      layer.images[k] = images[((sign * k + offset) % count + count) % count];
    }
    // An instance's own image is not selected, so it must stay as it was.
    for (Instance& instance : own_instances(layer)) {
      if (instance.image != Instance::kImageByView && layer.shape.selects_by_view())
        instance.image = ((sign * (instance.image - offset)) % count + count) % count;
    }
  });
}

}  // namespace

std::vector<KnownCause> selection_causes() {
  return {{"view_offset", "wrong view index: it is off by {:+}", renumbered(1, false), {1, -1, 2, -2}},
          {"view_offset", "wrong view index: it is off by {:+} degrees", renumbered(1, true), {90, -90, 180}},
          {"view_order", "wrong view index: the images run clockwise", renumbered(-1, true)},
          {"view_rounded_down", "wrong view index: it is rounded down, not to the nearest",
           on_layers([](ModelLayer& layer) {
             if (layer.shape.facing == Facing::kFixed) return;
             for (Instance& instance : own_instances(layer))
               instance.yaw += 180.0F / static_cast<float>(layer.shape.image_count);
           })},
          {"yaw_ignored", "wrong view index: yaw is ignored", on_instances([](Instance& i) { i.yaw = 0; })},
          {"yaw_negated", "wrong view index: yaw has the wrong sign",
           on_instances([](Instance& i) { i.yaw = -i.yaw; })},
          {"image_ignored", "wrong view index: an instance's own image is ignored",
           on_instances([](Instance& i) { i.image = Instance::kImageByView; })}};
}

std::vector<KnownCause> texture_causes() {
  std::vector<KnownCause> causes{
      {"v_flipped", "each image is upside down: v is flipped", turned_over(2)},
      {"texture_flipped", "the whole texture is upside down: its first row was uploaded as t = 0",
       on_images([](Placement& image, const Image& texture) {
         image.t = {texture.height() - image.t[0], -image.t[1], -image.t[2]};
       })},
      {"atlas_rows_flipped", "each image's place in its atlas is measured from the top",
       on_images([](Placement& image, const Image& texture) {
         image.t[0] = texture.height() - image.t[0] - extent_of(image, image.t);
       })},
      {"u_flipped", "each image is mirrored: u, or the right vector, is negated", turned_over(1)},
      {"rotation_ignored", "an image that lies rotated in its atlas is not turned upright",
       on_images(ignore_rotation)},
      {"wrap_repeat", "the sampler's wrap mode repeats, where it should clamp to the edge",
       on_layers([](ModelLayer& layer) { layer.mistakes.wrap = Wrap::kRepeat; })},
      {"half_texel_inset", "each image is inset by half a texel", on_images(inset_half_a_texel)},
      {"no_mips", "no mip levels are used", on_layers([](ModelLayer& layer) {
         if (layer.fill.filter == Filter::kTrilinear) layer.fill.filter = Filter::kBilinear;
       })},
      {"nearest_filter", "filtering is nearest, on level 0",
       on_layers([](ModelLayer& layer) { layer.fill.filter = Filter::kNearest; })},
      {"nearest_filter", "filtering within a level is nearest", on_layers([](ModelLayer& layer) {
         layer.mistakes.nearest = {true, true};
       })},
      {"nearest_filter", "the magnification filter is nearest", on_layers([](ModelLayer& layer) {
         layer.mistakes.nearest = {true, false};
       })},
      {"nearest_mip", "the nearest mip level is read, where two should be mixed",
       on_layers([](ModelLayer& layer) { layer.mistakes.nearest_level = true; })},
      {"nearest_ignored", "a `nearest` layer is filtered", on_layers([](ModelLayer& layer) {
         if (layer.fill.filter == Filter::kNearest) layer.fill.filter = Filter::kBilinear;
       })},
      {"lod_bias",
       "a LOD bias of about {:+.2g}",
       on_layers_by([](ModelLayer& layer, double bias) { layer.fill.lod_offset += bias; }),
       {0.5, -0.5, 1, -1, 0.25, -0.25, 1.5, -1.5, 2, -2},
       0.125},
      {"raw_textures",
       R"(`raw` textures are used where the scene says `clean`; if the engine loads the file itself, say "prepare": "raw")",
       on_trial([](Trial& trial) {
         for (ModelLayer& layer : trial.faulty_layers) envelope::use_raw_texture(trial.model, layer);
       })}};
  for (const Direction& way : kDirections) {
    causes.push_back(
        {"half_texel_shift",
         fmt::format("a half-texel shift: the texture is read half a texel too far {}", way.name),
         on_images([way](Placement& image, const Image& /*texture*/) {
           image.s[0] += way.right / 2.0;
           image.t[0] += way.up / 2.0;
         })});
  }
  for (const Apply& apply : {corners_in_half_precision(false, false), corners_in_half_precision(false, true),
                             corners_in_half_precision(true, false), corners_in_half_precision(true, true),
                             on_layers([](ModelLayer& layer) { layer.mistakes.half_precision = true; })})
    causes.push_back({"half_precision_uv", "texture coordinates are kept in half precision", apply});
  return causes;
}

}  // namespace placard::diagnosis
