#include <fmt/format.h>

#include "cli/commands.h"
#include "placard/error.h"
#include "placard/files.h"
#include "placard/json.h"
#include "placard/report.h"
#include "placard/text.h"
#include "placard/writers.h"

namespace placard::cli {
namespace {

namespace fs = std::filesystem;

std::function<Image(const SuiteScene&)> required_pictures_in(const fs::path& folder) {
  return [folder, pictures = pictures_in(folder)](const SuiteScene& entry) {
    std::optional<Image> picture = pictures(entry);
    if (!picture) refuse_file(folder / (entry.name + ".png"), "the picture is missing");
    return std::move(*picture);
  };
}

void check_arguments(const ConformArguments& arguments, const Suite& suite, const ConformOptions& options) {
  const auto saves_into = [&](const fs::path& folder) {
    return arguments.save && real_path(*arguments.save) == real_path(folder);
  };
  if (saves_into(suite.folder / "goldens"))
    refuse("--save", "names the suite's goldens, which only --update-goldens may change");
  if (arguments.images && saves_into(*arguments.images))
    refuse("--save", "would replace the pictures that are being judged");
  for (const fs::path& source : suite.sources) {
    if (lower_case(source.extension().string()) == ".png" && saves_into(fs::absolute(source).parent_path()))
      refuse("--save", "names a folder of the suite's textures, which it could replace");
  }
  if (arguments.device && !arguments.backend && !arguments.images)
    refuse("--device", "goes with --backend vulkan or --images");
  if (arguments.lod_formula && !arguments.backend) refuse("--lod", "goes with --backend");
  if (options.known_failures.empty()) return;
  const std::vector<SuiteScene> all = read_suite_index(suite.folder);
  for (const KnownFailure& known : options.known_failures) {
    if (std::none_of(all.begin(), all.end(), [&](const SuiteScene& entry) {
          return lower_case(entry.name) == lower_case(known.scene);
        }))
      refuse_file(*arguments.known_failures,
                  fmt::format("the suite has no scene named {}", excerpt(known.scene)));
  }
}

fs::path saved_picture(const ConformArguments& arguments, const std::string& scene) {
  return fs::path(*arguments.save) / (scene + ".png");
}

void claim_outputs(Outputs& outputs, const ConformArguments& arguments, const Suite& suite,
                   const ConformOptions& options) {
  for (const KnownFailure& known : options.known_failures) {
    arguments.pin ? outputs.claim_folder(known.pin.parent_path()) : outputs.protect(known.pin);
  }
  if (arguments.report) claim_report(outputs, *arguments.report);
  if (!arguments.save) return;
  outputs.claim_folder(*arguments.save);
  for (const SuiteScene& entry : suite.scenes) claim_image(outputs, saved_picture(arguments, entry.name));
}

void update(const std::string& folder, bool json) {
  const std::vector<std::string> changed = update_goldens(folder);
  print_result(json ? to_text({{"changed", changed}})
               : changed.empty()
                   ? "No golden changed.\n"
                   : fmt::format("Look at each changed golden: {}.\n", fmt::join(changed, ", ")));
}

}  // namespace

bool conform(const ConformArguments& arguments, bool json) {
  if (arguments.update_goldens) {
    update(*arguments.suite.folder, json);
    return true;
  }
  Outputs outputs;
  const std::string_view usual_profile =
      arguments.backend ? traits_of(*arguments.backend).profile : "desktop";
  ConformOptions options{load_profile(arguments.profile.value_or(std::string(usual_profile)))};
  options.threads = arguments.threads;
  options.repins = arguments.pin;
  if (!arguments.images) options.profile.edition = kLatestEdition;
  if (arguments.known_failures) options.known_failures = load_known_failures(*arguments.known_failures);
  const Suite suite = open_suite(arguments.suite);
  double judged = 0;
  options.on_result = [&](const SceneResult& result) {
    show_progress("judging", ++judged / static_cast<double>(suite.scenes.size()));
    if (judged == static_cast<double>(suite.scenes.size())) show_progress("looking for causes");
    if (!arguments.save || !result.verdict) return;
    write_image(outputs, saved_picture(arguments, result.name), result.picture.view());
    outputs.commit();
  };
  check_arguments(arguments, suite, options);
  claim_outputs(outputs, arguments, suite, options);

  show_progress("drawing the suite");
  const auto own_picture = [&](const SuiteScene& entry) { return draw_golden(entry.scene, options.threads); };
  const Results results =
      arguments.backend ? placard::conform(suite,
                                           {*arguments.backend,
                                            arguments.device.value_or(""),
                                            {},
                                            arguments.lod_formula.value_or(LodFormula::kDriver)},
                                           options)
      : arguments.images
          ? placard::conform(suite,
                             arguments.device.value_or(real_path(*arguments.images).filename().string()),
                             required_pictures_in(*arguments.images), options)
          : placard::conform(suite, "Placard itself", own_picture, options);
  std::string details = arguments.all ? "" : describe_problems(results);
  for (std::size_t k = 0; k < results.scenes.size() && arguments.all; ++k)
    details += describe(results.scenes[k]);
  print_result(json ? json_text(results) : details + (details.empty() ? "" : "\n") + describe(results));
  for (const SceneResult& result : results.scenes) {
    if (result.status != SceneResult::Status::kKnownFailure) continue;
    if (arguments.pin) write_image(outputs, result.pin, result.picture.view());
    if (arguments.pin || !result.is_pinned)
      print_message(
          arguments.pin
              ? fmt::format("{} is pinned to {}; look at it, and keep it with the list", result.name,
                            result.pin.string())
              : fmt::format("{}: {} is not pinned, so any picture passes for it; run once with --pin",
                            *arguments.known_failures, result.name));
  }
  if (arguments.report) write_report(outputs, *arguments.report, results);
  outputs.commit();
  return results.ok();
}

void export_pack(const ExportArguments& arguments, bool json) {
  const Suite suite = open_suite(arguments.suite);
  show_progress("writing the pack");
  placard::export_pack(suite, arguments.folder);
  print_result(json ? to_text({{"path", arguments.folder}, {"scenes", suite.scenes.size()}})
                    : fmt::format("Scenes written: {}. {} says how to draw them.\n", suite.scenes.size(),
                                  (fs::path(arguments.folder) / "README.md").string()));
}

}  // namespace placard::cli
