// Settings that change a picture are found first, with every allowance granted. Then each allowance is taken
// back, unless a scene that isolates it needs it.

#include "placard/calibrate.h"

#include <fmt/format.h>

#include <map>

#include "golden/conform/claims.h"
#include "golden/judge/features.h"
#include "golden/judge/settings.h"
#include "placard/error.h"

namespace placard {
namespace {

using Names = std::vector<std::string_view>;

/// Settings that are found together, and the scenes that isolate them. An engine need not draw them all.
struct Stage {
  Names keys, scenes;
};

const Names kEdgeScenes{"pipeline_edges", "pixel_centres"};

const std::vector<Stage> kChangingStages{
    {{"samples"}, kEdgeScenes},
    {{"filter_space"}, {"bilinear_magnified", "clamp_to_edge"}},
    {{"blend_space", "tested_also_blends", "premultiplied_textures", "alpha_to_coverage"},
     {"cutoff_default", "blend_over", "pipeline_fringe", "pipeline_fringe_blended"}},
    {{"sort", "sort_point", "blended_writes_depth", "later_wins_ties"},
     {"blend_by_depth", "blend_far_to_near", "blend_keeps_depth", "blend_tie", "depth_tie",
      "depth_tie_screen", "pipeline_sort"}}};

const std::vector<Stage> kWideningStages{{{"anisotropy"}, {"pipeline_anisotropy", "lod_longer_axis"}},
                                         {{"mips"}, {"pipeline_mips", "mips_raw", "odd_texture"}},
                                         {{"dither"}, {"pipeline_edges", "texture_channels"}}};

/// These are legal, but are also common mistakes.
const std::set<std::string_view> kOftenUnmeant{"sort", "later_wins_ties", "blended_writes_depth",
                                               "ignore_alpha"};

struct Fit {
  std::size_t failed = 0;
  std::uint64_t offending = 0;
};

class Calibrator {
 public:
  Calibrator(const Suite& suite, const std::function<std::optional<Image>(const SuiteScene&)>& draw,
             const CalibrateOptions& options)
      : suite_(suite), options_(options), profile_(load_profile("spec")) {
    profile_.name = options.name;
    profile_.features = options.features;
    for (const SuiteScene& entry : suite.scenes) {
      if (!golden::unclaimed_features(entry.scene, profile_).empty()) continue;
      if (std::optional<Image> picture = draw(entry))
        drawn_.emplace(entry.name, Drawn{&entry, std::move(*picture)});
    }
    if (drawn_.empty()) throw InputError("there is no picture of any of the suite's scenes");
  }

  Calibration run() {
    claim_what_is_drawn();
    for (const golden::Setting& setting : golden::settings()) {
      if (setting.only_widens) setting.set(profile_, setting.values.back().number);
    }
    for (const Stage& stage : kChangingStages) choose(stage);
    for (const Stage& stage : kWideningStages) choose(stage);
    if (profile_.pipeline.dither && !is_dithered()) profile_.pipeline.dither = false;
    choose_precision();
    Names all;
    for (const auto& [name, drawn] : drawn_) all.push_back(name);
    choose({{"ignore_alpha"}, all});
    give_up_own_mips();

    Calibration calibration{profile_, findings()};
    calibration.results =
        conform(suite_, options_.name,
                [&](const SuiteScene& entry) {
                  if (!drawn_.contains(entry.name))
                    throw InputError("there is no picture, though others show all of its features");
                  return drawn_.at(entry.name).picture;
                },
                {.profile = profile_, .threads = options_.threads, .diagnose = options_.diagnose});
    return calibration;
  }

 private:
  struct Drawn {
    const SuiteScene* entry;
    Image picture;
  };

  [[nodiscard]] Verdict verdict_on(const Scene& scene, const Image& picture, const Profile& profile) const {
    return compare(scene, picture, {.profile = profile, .threads = options_.threads, .diagnose = false});
  }

  [[nodiscard]] Fit fit_of(const Profile& profile, const Names& scenes) const {
    Fit fit;
    for (const std::string_view name : scenes) {
      const auto found = drawn_.find(std::string(name));
      if (found == drawn_.end()) continue;
      const Verdict verdict = verdict_on(found->second.entry->scene, found->second.picture, profile);
      fit.failed += verdict.passed ? 0 : 1;
      fit.offending += verdict.offending;
    }
    return fit;
  }

  void claim_what_is_drawn() {
    std::set<std::string>& features = profile_.features.emplace();
    for (const auto& [name, drawn] : drawn_) {
      for (const std::string& feature : features_of(drawn.entry->scene)) features.insert(feature);
      profile_.edition = std::max(profile_.edition, drawn.entry->edition);
    }
    // The facing of a scene that any of several would draw is unknown, so one is claimed only if none is yet.
    for (const auto& [name, drawn] : drawn_) {
      if (!golden::unclaimed_features(drawn.entry->scene, profile_).empty())
        features.insert(facings_alike(drawn.entry->scene).at(0));
    }
    const auto count_undrawn = [&](bool any_facing) {
      Profile profile = profile_;
      profile.any_facing = any_facing;
      return std::count_if(suite_.scenes.begin(), suite_.scenes.end(), [&](const SuiteScene& entry) {
        return golden::unmet_needs(entry, profile).empty() != drawn_.contains(entry.name);
      });
    };
    profile_.any_facing = count_undrawn(true) <= count_undrawn(false);
  }

  /// Tries each combination of the stage's settings, from the fewest changes, and keeps the first that fits
  /// best.
  void choose(const Stage& stage) {
    std::vector<std::pair<int, Profile>> candidates{{0, profile_}};
    bool only_widens = true;
    for (const std::string_view key : stage.keys) {
      const golden::Setting& setting = golden::setting_named(key);
      only_widens = only_widens && setting.only_widens;
      std::vector<std::pair<int, Profile>> extended;
      for (const golden::Setting::Value& value : setting.values) {
        if (!value.is_usual) continue;
        for (auto [changes, profile] : candidates) {
          setting.set(profile, value.number);
          extended.emplace_back(changes + (&value == setting.values.data() ? 0 : 1), profile);
        }
      }
      candidates = std::move(extended);
    }
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    std::optional<Fit> best;
    for (const auto& [changes, profile] : candidates) {
      const Fit fit = fit_of(profile, stage.scenes);
      // A faulty engine may pass no scene, and its settings still help to name the fault.
      const bool is_far_closer = best && !only_widens && !profile.pipeline.alpha_to_coverage &&
                                 fit.failed == best->failed && 4 * fit.offending < best->offending;
      if (best && fit.failed >= best->failed && !is_far_closer) continue;
      best = fit;
      profile_ = profile;
      if (fit.failed == 0) break;
    }
    const auto is_drawn = [&](std::string_view name) { return drawn_.contains(std::string(name)); };
    if (std::none_of(stage.scenes.begin(), stage.scenes.end(), is_drawn))
      doubts_.push_back(
          fmt::format("No picture shows {}, so the default stands.", fmt::join(stage.keys, " or ")));
  }

  /// A dither varies over a flat colour, where a bias of a level does not.
  [[nodiscard]] bool is_dithered() const {
    return std::any_of(kWideningStages.back().scenes.begin(), kWideningStages.back().scenes.end(),
                       [&](std::string_view name) {
                         const auto found = drawn_.find(std::string(name));
                         if (found == drawn_.end()) return false;
                         const Image& picture = found->second.picture;
                         const Image golden = draw_golden(found->second.entry->scene, options_.threads);
                         int flat = 0;
                         int varied = 0;
                         for (int y = 1; y + 1 < golden.height(); ++y) {
                           for (int x = 1; x + 2 < golden.width(); ++x) {
                             const Color color = golden.at(x, y);
                             if (color == found->second.entry->scene.background ||
                                 golden.at(x - 1, y) != color || golden.at(x + 1, y) != color ||
                                 golden.at(x + 2, y) != color || golden.at(x, y - 1) != color ||
                                 golden.at(x, y + 1) != color)
                               continue;
                             ++flat;
                             varied += picture.at(x, y) != picture.at(x + 1, y) ? 1 : 0;
                           }
                         }
                         return 16 * varied > flat;
                       });
  }

  /// `spec` is kept only for a device that places edges coarsely. Any other need of it is a small fault.
  void choose_precision() {
    Profile finer = profile_;
    finer.precision = load_profile("desktop").precision;
    Profile coarse_edges = finer;
    coarse_edges.precision.snap_error = profile_.precision.snap_error;
    if (fit_of(coarse_edges, kEdgeScenes).failed >= fit_of(finer, kEdgeScenes).failed) profile_ = finer;
  }

  /// An engine that makes every texture's levels itself cannot express a scene that brings its own.
  void give_up_own_mips() {
    if (!profile_.features->contains("given_mips") || profile_.pipeline.mips != MipSource::kGenerated) return;
    bool matters = false;
    for (const auto& [name, drawn] : drawn_) {
      Scene scene = drawn.entry->scene;
      bool has_own = false;
      for (Layer& layer : scene.layers) {
        if (!layer.asset || layer.asset->mips.empty()) continue;
        auto asset = std::make_shared<Asset>(*layer.asset);
        asset->mips.clear();
        layer.asset = asset;
        has_own = true;
      }
      if (!has_own) continue;
      if (!verdict_on(scene, drawn.picture, profile_).passed) return;
      matters = matters || !verdict_on(drawn.entry->scene, drawn.picture, profile_).passed;
    }
    if (!matters) return;
    profile_.features->erase("given_mips");
    doubts_.emplace_back("The engine replaces a texture's own mip levels, so `given_mips` is not claimed.");
  }

  [[nodiscard]] std::vector<std::string> findings() const {
    std::vector<std::string> sentences{
        profile_.precision == load_profile("desktop").precision
            ? "The precision is `desktop`."
            : "The precision is `spec`: edges are placed too coarsely for `desktop`."};
    for (const golden::Setting& setting : golden::settings()) {
      const int number = setting.get(profile_);
      if (number == setting.values[0].number) continue;
      std::string words(setting.value(number).words);
      words[0] = static_cast<char>(std::toupper(words[0]));
      sentences.push_back(fmt::format(
          "{} ({}).{}", words, setting.entry(number),
          kOftenUnmeant.contains(setting.key) ? " That is legal, but a fault if you did not mean it." : ""));
    }
    sentences.insert(sentences.end(), doubts_.begin(), doubts_.end());
    return sentences;
  }

  const Suite& suite_;
  const CalibrateOptions& options_;
  Profile profile_;
  std::map<std::string, Drawn> drawn_;
  std::vector<std::string> doubts_;
};

}  // namespace

Calibration calibrate(const Suite& suite, const std::function<std::optional<Image>(const SuiteScene&)>& draw,
                      const CalibrateOptions& options) {
  return Calibrator(suite, draw, options).run();
}

}  // namespace placard
