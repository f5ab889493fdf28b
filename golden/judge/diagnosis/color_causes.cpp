// Faults in a fragment's colour, and in how it is tested and blended.

#include <fmt/core.h>

#include "golden/judge/diagnosis/causes.h"
#include "golden/judge/diagnosis/tone_curves.h"

namespace placard::diagnosis {
namespace {

using envelope::ModelLayer;
using envelope::Rgba;
using CurveBy = std::function<Rgba(const Rgba& levels, double amount)>;

/// Adds the cause twice, since a curve may be in the billboards' shader or may follow the whole frame.
void add_curve(KnownCause cause, const CurveBy& curve, std::vector<KnownCause>& causes) {
  const auto with = [curve](double amount) {
    return [=](const Rgba& levels) { return curve(levels, amount); };
  };
  cause.apply =
      on_layers_by([with](ModelLayer& layer, double amount) { layer.mistakes.curve = with(amount); });
  causes.push_back(cause);
  cause.apply = [with](Trial& trial, double amount) { trial.curve = with(amount); };
  causes.push_back(std::move(cause));
}

Rgba scaled(const Rgba& color, double percent) {
  const auto gain = static_cast<float>(1 + percent / 100);
  return (color * Rgba{gain, gain, gain, 1}).min(255);
}

void add_curves(std::vector<KnownCause>& causes) {
  add_curve(
      {"srgb_not_encoded", "colours are too dark: they are decoded from sRGB and not encoded again", {}},
      [](const Rgba& levels, double /*amount*/) { return envelope::decoded(levels); }, causes);
  add_curve(
      {"srgb_not_decoded",
       "colours are too bright: they are encoded to sRGB without having been decoded",
       {}},
      [](const Rgba& levels, double /*amount*/) { return envelope::encoded(levels); }, causes);
  const std::vector<double> percents{-1, 1, -2, 2, -5, 5, -10, 10, -20, 20, -50, 50};
  add_curve({"brightness", "the brightness is off by about {:+.2g}%", {}, percents, 0.5}, scaled, causes);
  add_curve(
      {"brightness", "the brightness is off by about {:+.2g}% in linear light", {}, percents, 0.5},
      [](const Rgba& levels, double percent) {
        return envelope::encoded(scaled(envelope::decoded(levels), percent));
      },
      causes);
  const auto raised = [](Rgba levels, double power) {
    levels.head<3>() = 255 * (levels.head<3>().max(0) / 255).pow(static_cast<float>(power));
    return levels;
  };
  add_curve(
      {"gamma", "colours are encoded with a gamma of {}, not the sRGB curve", {}, {2.2, 2, 2.4}},
      [=](const Rgba& levels, double gamma) { return raised(envelope::decoded(levels), 1 / gamma); }, causes);
  add_curve(
      {"gamma", "colours are decoded with a gamma of {}, not the sRGB curve", {}, {2.2, 2, 2.4}},
      [=](const Rgba& levels, double gamma) { return envelope::encoded(raised(levels, gamma)); }, causes);
  for (const auto& [name, tone_curve] : tone_curves()) {
    add_curve(
        {"tone_curve",
         fmt::format("a tone curve is applied, like {}; turn tone mapping off", name),
         {},
         {1, 1 / 0.6}},
        [tone_curve = tone_curve](const Rgba& levels, double exposure) {
          Rgba light = envelope::decoded(levels);
          light.head<3>() = 255 * tone_curve(light.head<3>() * static_cast<float>(exposure / 255)).min(1);
          return envelope::encoded(light);
        },
        causes);
  }
}

Apply tinted_twice(bool color, bool alpha) {
  return on_layers([=](ModelLayer& layer) { layer.mistakes.tints_twice = {color, color, color, alpha}; });
}

Apply with_normal_signs(float right, float up) {
  return on_layers([=](ModelLayer& layer) { layer.mistakes.normal_signs = {right, up}; });
}

/// An sRGB texture in a plain format is filtered as it is stored, and then taken for light.
void leave_texture_undecoded(ModelLayer& layer) { layer.mistakes.decoding = envelope::Decoding::kNever; }

Apply with_mode(AlphaMode from, AlphaMode to) {
  return on_layers([=](ModelLayer& layer) {
    if (layer.fill.alpha != from) return;
    layer.fill.alpha = to;
    layer.fill.cutoff = 0;
  });
}

}  // namespace

std::vector<KnownCause> color_causes() {
  std::vector<KnownCause> causes{
      {"tint_ignored", "the tint is ignored", on_instances([](Instance& i) { i.tint = Instance().tint; })},
      {"tint_ignored", "the tint's colour is ignored", on_instances([](Instance& i) {
         i.tint = {255, 255, 255, i.tint.a};
       })},
      {"tint_alpha_ignored", "the tint's alpha is ignored",
       on_instances([](Instance& i) { i.tint.a = 255; })},
      {"tint_twice", "the tint is applied twice", tinted_twice(true, true)},
      {"tint_twice", "the tint's colour is applied twice", tinted_twice(true, false)},
      {"tint_twice", "the tint's alpha, or opacity, is applied twice", tinted_twice(false, true)},
      {"tint_after_test", "the tint's alpha is applied after the alpha test",
       on_layers([](ModelLayer& layer) { layer.mistakes.tints_after_test = true; })},
      {"tint_swapped", "the tint's red and blue are swapped",
       on_instances([](Instance& i) { std::swap(i.tint.r, i.tint.b); })},
      {"tint_not_decoded", "the tint is taken as linear light, without being decoded from sRGB",
       on_layers([](ModelLayer& layer) { layer.mistakes.tints_undecoded = true; })},
      {"red_blue_swapped", "the texture's red and blue channels are swapped",
       on_layers([](ModelLayer& layer) {
         layer.mistakes.curve = [](const Rgba& c) { return Rgba{c[2], c[1], c[0], c[3]}; };
         for (Instance& i : own_instances(layer)) std::swap(i.tint.r, i.tint.b);
       })},
      {"srgb_after_filtering", "sRGB is decoded after filtering: use an sRGB texture format",
       on_layers([](ModelLayer& layer) { layer.mistakes.decoding = envelope::Decoding::kAfterFiltering; })},
      {"srgb_not_decoded", "colours are too bright: the texture is not decoded from sRGB",
       on_layers(leave_texture_undecoded)},
      {"srgb_not_encoded", "colours are too dark: they are decoded from sRGB and not encoded again",
       on_trial([](Trial& t) {
         t.profile.pipeline.filter_space = ColorSpace::kLinear;
         for (ModelLayer& layer : t.faulty_layers) layer.mistakes.curve = envelope::decoded;
       })},
      {"normals_mirrored", "the normals are mirrored: their red must run along the billboard's right",
       with_normal_signs(-1, 1)},
      {"normals_flipped", "the normals are upside down: their green must run along the billboard's up",
       with_normal_signs(1, -1)},
      {"fade_swapped", "the cross-fade's two weights are swapped",
       on_layers([](ModelLayer& layer) { layer.mistakes.swaps_fade_weights = true; })},
      {"fade_ignored", "the views are not cross-faded",
       on_layers([](ModelLayer& layer) { layer.fill.cross_fades = false; })},
      {"srgb_ignored", "colours are tinted, lit or blended as they are stored, where the scene says `srgb`",
       on_trial([](Trial& t) { t.ignores_scenes_srgb = true; })}};
  add_curves(causes);
  return causes;
}

std::vector<KnownCause> fill_causes() {
  return {
      {"cutoff",
       "a wrong cutoff: it is about {:.2g}",
       on_layers_by([](ModelLayer& layer, double cutoff) { layer.fill.cutoff = cutoff; }),
       {0.5, 0.6, 0.4, 0.55, 0.45, 0.7, 0.3, 0.8, 0.2, 0.9, 0.1, 1, 0.004, 0},
       0.025},
      {"cutoff",
       "a wrong cutoff: it is off by about {:+.2g}",
       on_layers_by([](ModelLayer& layer, double error) { layer.fill.cutoff += error; }),
       {0.1, -0.1, 0.05, -0.05, 0.2, -0.2},
       0.025},
      {"blend_cutoff",
       "blended fragments are discarded under an alpha of about {:.2g}",
       on_layers_by([](ModelLayer& layer, double cutoff) { layer.mistakes.blend_cutoff = cutoff; }),
       {0.1, 0.5, 0.05, 0.2, 0.3, 0.02},
       0.025},
      {"double_premultiplication", "colour is premultiplied by alpha twice",
       on_layers([](ModelLayer& layer) { layer.mistakes.extra_premultiplications = 1; })},
      {"not_premultiplied", "straight colour is blended as if it were premultiplied",
       on_layers([](ModelLayer& layer) { layer.mistakes.extra_premultiplications = -1; })},
      {"not_premultiplied", "added light is not multiplied by its alpha", on_layers([](ModelLayer& layer) {
         if (layer.fill.alpha == AlphaMode::kAdd) layer.mistakes.extra_premultiplications = -1;
       })},
      {"sort_reversed", "the sort order is reversed: blended billboards are drawn from near to far",
       on_trial([](Trial& t) { t.model.sorts_near_to_far = true; })},
      {"blend_mode", "`add` layers are blended", with_mode(AlphaMode::kAdd, AlphaMode::kBlend)},
      {"blend_mode", "`blend` layers are added", with_mode(AlphaMode::kBlend, AlphaMode::kAdd)},
      {"blend_mode", "`blend` layers are drawn opaque", with_mode(AlphaMode::kBlend, AlphaMode::kTest)},
      {"no_depth_test", "billboards are not tested for depth", on_layers([](ModelLayer& layer) {
         layer.mistakes.skips_depth_test = layer.mistakes.writes_no_depth = true;
       })},
      {"no_depth_write", "alpha-tested billboards write no depth",
       on_layers([](ModelLayer& layer) { layer.mistakes.writes_no_depth = true; })},
      {"on_top_ignored", "`on_top` is ignored", on_layers([](ModelLayer& layer) { layer.on_top = false; })},
      {"opacity",
       "the opacity is off by about {:+.2g}%",
       on_layers_by([](ModelLayer& layer, double percent) {
         layer.mistakes.opacity = static_cast<float>(1 + percent / 100);
       }),
       {-2, 2, -5, 5, -10, 10, -20, 20, -50},
       1},
      {"cutout_ignored", "the quad is drawn in place of the cutout",
       on_layers([](ModelLayer& layer) { layer.fill.cutout.reset(); })}};
}

}  // namespace placard::diagnosis
