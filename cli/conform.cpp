#include <fmt/format.h>

#include "base/io/bytes.h"
#include "base/io/json_writer.h"
#include "billboard/formats/image/image_file.h"
#include "cli/commands.h"
#include "golden/conform/report/files.h"
#include "golden/conform/suite_file.h"
#include "placard/files.h"
#include "placard/report.h"

namespace placard::cli {
namespace {

namespace fs = std::filesystem;

Suite open_suite(const SuiteArguments& arguments) {
  show_progress("reading the suite");
  return load_suite(arguments.folder ? fs::path(*arguments.folder) : installed_suite(), arguments.only);
}

/// Pictures by their names in lower case, since some tools write `.PNG`.
std::function<Image(const SuiteScene&)> pictures_in(const fs::path& folder) {
  std::error_code error;
  std::multimap<std::string, fs::path> files;
  for (const auto& file : fs::directory_iterator(folder, error))
    files.emplace(io::lower_case(file.path().filename().string()), file.path());
  if (error) base::refuse(folder.string(), "cannot be read as a folder: " + error.message());
  return [folder, files](const SuiteScene& entry) {
    const std::string name = io::lower_case(entry.name) + ".png";
    if (files.count(name) != 1) {
      base::refuse((folder / (entry.name + ".png")).string(), files.contains(name)
                                                                  ? "is there twice, in different letter case"
                                                                  : "the picture is missing");
    }
    const fs::path& path = files.find(name)->second;
    Image picture = io::load_intact_image(path);
    io::in_file(path, [&] { check_picture_size(entry.scene, picture); });
    return picture;
  };
}

void check_arguments(const ConformArguments& arguments, const Suite& suite, const ConformOptions& options) {
  const auto saves_into = [&](const fs::path& folder) {
    return arguments.save && io::real_path(*arguments.save) == io::real_path(folder);
  };
  if (saves_into(suite.folder / "goldens"))
    base::refuse("--save", "names the suite's goldens, which only --update-goldens may change");
  if (arguments.images && saves_into(*arguments.images))
    base::refuse("--save", "would replace the pictures that are being judged");
  for (const fs::path& source : suite.sources) {
    if (io::extension_of(source) == ".png" && saves_into(fs::absolute(source).parent_path()))
      base::refuse("--save", "names a folder of the suite's textures, which it could replace");
  }
  if (arguments.device && !arguments.backend && !arguments.images)
    base::refuse("--device", "goes with --backend vulkan or --images");
  if (arguments.lod_formula && !arguments.backend) base::refuse("--lod", "goes with --backend");
  if (options.known_failures.empty()) return;
  const std::vector<SuiteScene> all = golden::read_index(suite.folder);
  for (const KnownFailure& known : options.known_failures) {
    if (std::none_of(all.begin(), all.end(), [&](const SuiteScene& entry) {
          return io::lower_case(entry.name) == io::lower_case(known.scene);
        }))
      base::refuse(*arguments.known_failures,
                   fmt::format("the suite has no scene named {}", io::excerpt(known.scene)));
  }
}

fs::path saved_picture(const ConformArguments& arguments, const std::string& scene) {
  return fs::path(*arguments.save) / (scene + ".png");
}

void claim_outputs(io::Outputs& outputs, const ConformArguments& arguments, const Suite& suite,
                   const ConformOptions& options) {
  for (const KnownFailure& known : options.known_failures) {
    arguments.pin ? outputs.claim_folder(known.pin.parent_path()) : outputs.protect(known.pin);
  }
  if (arguments.report) golden::claim_report(outputs, *arguments.report);
  if (!arguments.save) return;
  outputs.claim_folder(*arguments.save);
  for (const SuiteScene& entry : suite.scenes) io::claim_image(outputs, saved_picture(arguments, entry.name));
}

void update(const std::string& folder, bool json) {
  const std::vector<std::string> changed = update_goldens(folder);
  print_result(json ? io::to_text({{"changed", changed}})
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
  io::Outputs outputs;
  // Chromium's SwiftShader has only the 4 bits below the pixel that `spec` asks for.
  ConformOptions options{
      load_profile(arguments.profile.value_or(arguments.backend == Backend::kWebGl ? "spec" : "desktop"))};
  options.threads = arguments.threads;
  options.repins = arguments.pin;
  if (arguments.known_failures) options.known_failures = load_known_failures(*arguments.known_failures);
  const Suite suite = open_suite(arguments.suite);
  double judged = 0;
  options.on_result = [&](const SceneResult& result) {
    show_progress("judging", ++judged / static_cast<double>(suite.scenes.size()));
    if (!json) print_result(describe(result));
    if (!arguments.save || !result.verdict) return;
    io::write_image(outputs, saved_picture(arguments, result.name), result.picture.view());
    outputs.commit();
  };
  check_arguments(arguments, suite, options);
  claim_outputs(outputs, arguments, suite, options);

  show_progress("drawing the suite");
  const auto own_picture = [&](const SuiteScene& entry) {
    return golden::draw_golden(entry.scene, options.threads);
  };
  const Results results =
      arguments.backend ? placard::conform(suite,
                                           {*arguments.backend,
                                            arguments.device.value_or(""),
                                            {},
                                            arguments.lod_formula.value_or(LodFormula::kDriver)},
                                           options)
      : arguments.images
          ? placard::conform(suite,
                             arguments.device.value_or(io::real_path(*arguments.images).filename().string()),
                             pictures_in(*arguments.images), options)
          : placard::conform(suite, "Placard itself", own_picture, options);
  print_result(json ? json_text(results) : fmt::format("\n{}", describe(results)));
  for (const SceneResult& result : results.scenes) {
    if (result.status != SceneResult::Status::kKnownFailure) continue;
    if (arguments.pin) io::write_image(outputs, result.pin, result.picture.view());
    if (arguments.pin || !result.is_pinned)
      print_message(
          arguments.pin
              ? fmt::format("{} is pinned to {}; look at it, and keep it with the list", result.name,
                            result.pin.string())
              : fmt::format("{}: {} is not pinned, so any picture passes for it; run once with --pin",
                            *arguments.known_failures, result.name));
  }
  if (arguments.report) golden::write_report(outputs, *arguments.report, results);
  outputs.commit();
  return results.ok();
}

void export_pack(const ExportArguments& arguments, bool json) {
  const Suite suite = open_suite(arguments.suite);
  show_progress("writing the pack");
  placard::export_pack(suite, arguments.folder);
  print_result(json ? io::to_text({{"path", arguments.folder}, {"scenes", suite.scenes.size()}})
                    : fmt::format("Scenes written: {}. {} says how to draw them.\n", suite.scenes.size(),
                                  (fs::path(arguments.folder) / "README.md").string()));
}

}  // namespace placard::cli
