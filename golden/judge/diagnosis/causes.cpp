#include "golden/judge/diagnosis/causes.h"

#include <map>

#include <fmt/core.h>

#include "billboard/prepare/textures.h"
#include "golden/shared/srgb.h"
#include "placard/names.h"

namespace placard::diagnosis {
namespace {

using Apply = decltype(Cause::apply);
using envelope::ModelLayer;
using raster::Placement;

struct Direction {
  int right, up;
  std::string_view name;
};

constexpr std::array<Direction, 8> kDirections{{{1, 1, "right and up"},
                                                {-1, -1, "left and down"},
                                                {1, -1, "right and down"},
                                                {-1, 1, "left and up"},
                                                {1, 0, "right"},
                                                {-1, 0, "left"},
                                                {0, 1, "up"},
                                                {0, -1, "down"}}};

Apply on_trial(void (*change)(Trial&)) {
  return [change](Trial& trial, double /*amount*/) { change(trial); };
}

Apply on_layers(const std::function<void(ModelLayer&, double)>& change) {
  return [change](Trial& trial, double amount) {
    for (ModelLayer& layer : trial.faulty_layers) change(layer, amount);
  };
}

Apply on_images(const std::function<void(Placement&)>& change) {
  return on_layers([change](ModelLayer& layer, double /*amount*/) {
    std::for_each(layer.images.begin(), layer.images.end(), change);
  });
}

std::vector<Instance>& own_instances(ModelLayer& layer) {
  auto copy = std::make_shared<std::vector<Instance>>(*layer.instances);
  layer.instances = copy;
  return *copy;
}

Apply on_instances(void (*change)(Instance&)) {
  return on_layers([change](ModelLayer& layer, double /*amount*/) {
    for (Instance& instance : own_instances(layer)) change(instance);
  });
}

/// `along` is 1 for u and 2 for v.
void turn_over(Placement& image, std::size_t along) {
  for (auto* axis : {&image.s, &image.t}) {
    (*axis)[0] += (*axis)[along] * (along == 1 ? image.width : image.height);
    (*axis)[along] = -(*axis)[along];
  }
}

void inset_half_a_texel(Placement& image) {
  for (auto* axis : {&image.s, &image.t}) (*axis)[0] += ((*axis)[1] + (*axis)[2]) / 2;
  image.width -= 1;
  image.height -= 1;
}

void use_raw_textures(Trial& trial) {
  std::map<billboard::TextureNeeds, std::shared_ptr<const raster::TextureSet>> prepared;
  for (ModelLayer& layer : trial.faulty_layers) {
    if (layer.source->asset->prepare == Prepare::kRaw) continue;
    billboard::TextureNeeds needs = billboard::TextureNeeds::of(*layer.source, *trial.model.scene);
    needs.prepare = Prepare::kRaw;
    needs.coverage_cutoff.reset();
    auto& textures = prepared[needs];
    if (!textures)
      textures = std::make_shared<raster::TextureSet>(billboard::prepare_textures(needs, base::Workers(1)));
    layer.textures = textures;
    layer.images = textures->images;
  }
}

void add_picture_causes(const Clues& clues, std::vector<Cause>& causes) {
  causes.insert(
      causes.end(),
      {{"the picture is flipped: its rows are stored from the bottom",
        on_trial([](Trial& t) { t.flipped = true; })},
       {"the picture is mirrored left to right; check the camera's handedness",
        on_trial([](Trial& t) { t.mirrored = true; })},
       {"the red and blue channels are swapped", on_trial([](Trial& t) { t.red_and_blue_swapped = true; })},
       {R"(the picture's alpha is not coverage; if that is meant, declare "ignore_alpha" in a profile)",
        on_trial([](Trial& t) { t.model.conventions.ignore_alpha = true; })},
       {R"(at equal depth the later billboard wins; if that is meant, declare "later_wins_ties" in a profile)",
        on_trial([](Trial& t) { t.model.conventions.later_wins_ties = true; })},
       {R"(sRGB colours are mixed as linear light; if that is meant, declare "linear_color" in a profile)",
        on_trial([](Trial& t) { t.model.conventions.linear_color = true; })},
       {"colours are too dark: they are decoded from sRGB and not encoded again", on_trial([](Trial& t) {
          t.model.conventions.linear_color = true;
          t.curve = golden::srgb_to_linear;
        })},
       {"colours are too dark: they are decoded from sRGB after filtering",
        on_trial([](Trial& t) { t.curve = golden::srgb_to_linear; })},
       {"colours are too bright: they are encoded to sRGB without having been decoded",
        on_trial([](Trial& t) { t.curve = golden::linear_to_srgb; })}});
  if (const auto color = clues.background) {
    causes.push_back({fmt::format("the background is [{}, {}, {}, {}], not the scene's", color->r, color->g,
                                  color->b, color->a),
                      [color](Trial& trial, double /*amount*/) { trial.model.background = *color; },
                      {0},
                      0,
                      true});
  }
}

void add_selection_causes(const Clues& clues, std::vector<Cause>& causes) {
  if (clues.most_images == 1) return;
  const auto renumbered = [](int sign) {
    return on_layers([sign](ModelLayer& layer, double offset) {
      const std::vector<Placement> images = layer.images;
      const int count = layer.shape.image_count;
      for (int k = 0; k < count; ++k)
        layer.images[k] = images[((sign * k + static_cast<int>(offset)) % count + count) % count];
    });
  };
  const int quarter = clues.most_images / 4;
  causes.insert(
      causes.end(),
      {{"wrong view index: it is off by {:+}",
        renumbered(1),
        {1, -1, 2, -2, 1.0 * quarter, -1.0 * quarter, 2.0 * quarter}},
       {"wrong view index: the images run clockwise", renumbered(-1)},
       {"wrong view index: it is rounded down, not to the nearest",
        on_layers([](ModelLayer& layer, double /*amount*/) {
          if (layer.shape.facing == Facing::kFixed) return;
          for (Instance& instance : own_instances(layer))
            instance.yaw += 180.0F / static_cast<float>(layer.shape.image_count);
        })},
       {"wrong view index: yaw is ignored", on_instances([](Instance& i) { i.yaw = 0; })},
       {"wrong view index: yaw has the wrong sign", on_instances([](Instance& i) { i.yaw = -i.yaw; })},
       {"wrong view index: an instance's own image is ignored",
        on_instances([](Instance& i) { i.image = Instance::kImageByView; })}});
}

void add_texture_causes(std::vector<Cause>& causes) {
  for (const Direction& way : kDirections) {
    causes.push_back(
        {fmt::format("a half-texel shift: the texture is read half a texel too far {}", way.name),
         on_images([way](Placement& image) {
           image.s[0] += way.right / 2.0;
           image.t[0] += way.up / 2.0;
         })});
  }
  causes.insert(
      causes.end(),
      {{"each image is inset by half a texel", on_images(inset_half_a_texel)},
       {"each image is upside down: v is flipped", on_images([](Placement& image) { turn_over(image, 2); })},
       {"the whole texture is upside down: its first row was uploaded as t = 0",
        on_layers([](ModelLayer& layer, double /*amount*/) {
          for (Placement& image : layer.images)
            image.t = {layer.textures->textures[image.texture][0].height() - image.t[0], -image.t[1],
                       -image.t[2]};
        })},
       {"each image is mirrored: u, or the right vector, is negated",
        on_images([](Placement& image) { turn_over(image, 1); })},
       {"no mip levels are used", on_layers([](ModelLayer& layer, double /*amount*/) {
          if (layer.fill.filter == Filter::kTrilinear) layer.fill.filter = Filter::kBilinear;
        })},
       {"filtering is nearest, on level 0",
        on_layers([](ModelLayer& layer, double /*amount*/) { layer.fill.filter = Filter::kNearest; })},
       {"a LOD bias of about {:+.2g}",
        on_layers([](ModelLayer& layer, double bias) { layer.fill.lod_offset += bias; }),
        {0.5, -0.5, 1, -1, 0.25, -0.25, 1.5, -1.5, 2, -2},
        0.125},
       {"`raw` textures are used where the scene says `clean`; `placard export` writes the clean ones",
        on_trial(use_raw_textures)},
       {"a wrong cutoff: it is about {:.2g}",
        on_layers([](ModelLayer& layer, double cutoff) { layer.fill.cutoff = cutoff; }),
        {0.5, 0.6, 0.4, 0.55, 0.45, 0.7, 0.3, 0.8, 0.2, 0.9, 0.1, 1, 0.004, 0},
        0.04},
       {"the tint is ignored", on_instances([](Instance& i) { i.tint = Instance().tint; })}});
}

void add_shading_causes(std::vector<Cause>& causes) {
  const auto with_normal_signs = [](float right, float up) {
    return on_layers([=](ModelLayer& layer, double /*amount*/) { layer.normal_signs = {right, up}; });
  };
  causes.insert(
      causes.end(),
      {{"the normals are mirrored: their red must run along the billboard's right", with_normal_signs(-1, 1)},
       {"the normals are upside down: their green must run along the billboard's up",
        with_normal_signs(1, -1)},
       {"the cross-fade's two weights are swapped",
        on_layers([](ModelLayer& layer, double /*amount*/) { layer.swaps_fade_weights = true; })},
       {"the views are not cross-faded",
        on_layers([](ModelLayer& layer, double /*amount*/) { layer.fill.cross_fades = false; })},
       {"sRGB is decoded after filtering, or not at all: use an sRGB texture format",
        on_layers([](ModelLayer& layer, double /*amount*/) { layer.decodes_after_filtering = true; })},
       {"colours are tinted, lit or blended as they are stored, where the scene says `srgb`",
        on_trial([](Trial& t) { t.model.conventions.linear_color = false; })}});
}

void add_geometry_causes(const Clues& clues, std::vector<Cause>& causes) {
  for (const Direction& way : kDirections) {
    causes.push_back({fmt::format("the picture is moved {} by {{}} of a pixel", way.name),
                      [way](Trial& trial, double pixels) {
                        trial.model.view.projection.center_x += way.right * pixels;
                        trial.model.view.projection.center_y -= way.up * pixels;
                      },
                      {0.5, 0.25, 1}});
  }
  for (const auto& [name, facing] : kFacings) {
    causes.push_back({fmt::format("the billboards face as `{}` does", name),
                      on_layers([facing = facing](ModelLayer& layer, double /*amount*/) {
                        layer.shape.facing = facing;
                      })});
  }
  const std::vector<double> percents{1, -1, 2, -2, 0.5, -0.5, 4, -4};
  causes.insert(
      causes.end(),
      {{"the billboards' width is off by about {:+.2g}%",
        on_layers([](ModelLayer& layer, double percent) { layer.shape.width *= 1 + percent / 100; }),
        percents, 0.25},
       {"the billboards' height is off by about {:+.2g}%",
        on_layers([](ModelLayer& layer, double percent) { layer.shape.height *= 1 + percent / 100; }),
        percents, 0.25},
       {"`bottom` is ignored",
        on_layers([](ModelLayer& layer, double /*amount*/) { layer.shape.bottom = 0; })},
       {"roll turns the wrong way", on_instances([](Instance& i) { i.roll = -i.roll; })},
       {"roll is ignored", on_instances([](Instance& i) { i.roll = 0; })},
       {"scale is ignored", on_instances([](Instance& i) { i.scale_x = i.scale_y = 1; })},
       {"the x scale is used for y too", on_instances([](Instance& i) { i.scale_y = i.scale_x; })},
       {"the quad is drawn in place of the cutout",
        on_layers([](ModelLayer& layer, double /*amount*/) { layer.fill.cutout.reset(); })},
       {"the billboards named are missing; check frustum and back-face culling, and the near plane",
        [blamed = clues.blamed](Trial& trial, double /*amount*/) {
          for (std::uint32_t k = 0; k < trial.model.layers.size(); ++k) {
            std::vector<Instance>& instances = own_instances(trial.model.layers[k]);
            for (std::uint32_t i = 0; i < instances.size(); ++i) {
              if (blamed.contains({k, i})) instances[i].scale_x = 0;
            }
          }
        }}});
}

}  // namespace

std::vector<Cause> known_causes(const Clues& clues) {
  std::vector<Cause> causes;
  add_picture_causes(clues, causes);
  add_selection_causes(clues, causes);
  add_texture_causes(causes);
  add_shading_causes(causes);
  add_geometry_causes(clues, causes);
  return causes;
}

}  // namespace placard::diagnosis
