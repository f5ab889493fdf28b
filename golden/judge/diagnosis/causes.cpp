#include "golden/judge/diagnosis/causes.h"

#include <fmt/core.h>

#include "golden/judge/settings.h"

namespace placard::diagnosis {
namespace {

using envelope::ModelLayer;

std::vector<KnownCause> setting_causes(bool widening) {
  std::vector<KnownCause> causes;
  for (const golden::Setting& setting : golden::settings()) {
    for (const golden::Setting::Value& value : setting.values) {
      if (setting.only_widens != widening || !value.is_usual) continue;
      causes.push_back(
          {std::string(setting.key),
           fmt::format("{}; if that is meant, put {} in the profile's `{}`", value.words,
                       setting.entry(value.number), setting.is_convention ? "conventions" : "pipeline"),
           [&setting, &value](Trial& trial, double /*amount*/) {
             // A bias of a level is no dither.
             if (setting.key != "dither" || trial.clues.errors_go_both_ways)
               setting.set(trial.profile, value.number);
           },
           {0},
           0,
           widening ? KnownCause::Kind::kWideningSetting : KnownCause::Kind::kSetting});
    }
  }
  return causes;
}

}  // namespace

const std::vector<KnownCause>& known_causes() {
  static const std::vector<KnownCause> all = [] {
    std::vector<KnownCause> list;
    for (const auto& stage : {picture_causes(), setting_causes(false), selection_causes(), texture_causes(),
                              fill_causes(), color_causes(), transform_causes(), setting_causes(true)})
      list.insert(list.end(), stage.begin(), stage.end());
    return list;
  }();
  return all;
}

const KnownCause& cause_named(std::string_view id) {
  return *std::find_if(known_causes().begin(), known_causes().end(),
                       [&](const KnownCause& cause) { return cause.id == id; });
}

std::vector<KnownCause> picture_causes() {
  return {{"blank", "the picture is blank: nothing was drawn, or it was read back too early",
           on_trial([](Trial& t) { t.blank = true; })},
          {"picture_flipped", "the picture is flipped: its rows are stored from the bottom",
           on_trial([](Trial& t) { t.flipped = true; })},
          {"picture_mirrored", "the picture is mirrored left to right; check the camera's handedness",
           on_trial([](Trial& t) { t.mirrored = true; })},
          {"red_blue_swapped", "the picture's red and blue channels are swapped",
           on_trial([](Trial& t) { t.red_and_blue_swapped = true; })},
          {"picture_premultiplied", "the picture was saved with premultiplied alpha",
           on_trial([](Trial& t) { t.left_premultiplied = true; })},
          {"background", "the background is not the scene's colour",
           on_trial([](Trial& t) { t.model.background = t.clues.background.value_or(t.model.background); })}};
}

Apply on_trial(void (*change)(Trial&)) {
  return [change](Trial& trial, double /*amount*/) { change(trial); };
}

Apply on_layers_by(const std::function<void(ModelLayer&, double)>& change) {
  return [change](Trial& trial, double amount) {
    for (ModelLayer& layer : trial.faulty_layers) {
      if (layer.source->asset) change(layer, amount);
    }
  };
}

Apply on_layers(const std::function<void(ModelLayer&)>& change) {
  return on_layers_by([change](ModelLayer& layer, double /*amount*/) { change(layer); });
}

std::vector<Instance>& own_instances(ModelLayer& layer) {
  auto copy = std::make_shared<std::vector<Instance>>(*layer.instances);
  layer.instances = copy;
  return *copy;
}

Apply on_instances(void (*change)(Instance&)) {
  return on_layers([change](ModelLayer& layer) {
    for (Instance& instance : own_instances(layer)) change(instance);
  });
}

}  // namespace placard::diagnosis
