#include <future>

#include "cli/commands.h"
#include "placard/error.h"
#include "placard/files.h"
#include "placard/outputs.h"
#include "placard/report.h"

namespace placard::cli {
namespace {

CompareOptions options_of(const JudgeArguments& arguments) {
  return {.profile = load_profile(arguments.profile),
          .frame = arguments.frame,
          .threads = arguments.threads,
          .on_progress = show_progress};
}

}  // namespace

bool compare(const CompareArguments& arguments, bool json) {
  Outputs outputs;
  CompareOptions options = options_of(arguments.judge);
  // Decoding a large picture takes about as long as reading its scene.
  outputs.protect(arguments.image);
  auto decoded = std::async(options.threads == 1 ? std::launch::deferred : std::launch::async,
                            [&] { return load_intact_image(arguments.image); });
  const Scene scene = open_scene(arguments.judge.scene);
  if (arguments.mask) {
    options.mask = std::make_shared<Image>(load_intact_image(*arguments.mask));
    in_file(*arguments.mask, [&] { check_mask(scene, *options.mask); });
  }
  Image picture = decoded.get();
  in_file(arguments.image, [&] { check_picture_size(scene, picture); });
  if (arguments.report) claim_report(outputs, *arguments.report);
  show_progress("drawing the expected picture");
  Verdict verdict = in_file(arguments.judge.scene, [&] { return placard::compare(scene, picture, options); });
  if (!verdict.passed && is_jpeg(arguments.image)) {
    verdict.likely_cause = "JPEG changes a picture's pixels; save it as PNG";
    verdict.causes = {{"jpeg", verdict.likely_cause}};
    verdict.alternatives.clear();
  }
  print_result(json ? json_text(verdict) : describe(verdict));

  const bool passed = verdict.passed;
  if (arguments.report) {
    Results results{arguments.image, options.profile.name};
    results.scenes.push_back({.name = arguments.judge.scene,
                              .status = passed ? SceneResult::Status::kPassed : SceneResult::Status::kFailed,
                              .verdict = std::move(verdict),
                              .picture = std::move(picture)});
    write_report(outputs, *arguments.report, results);
    outputs.commit();
  }
  return passed;
}

void explain(const ExplainArguments& arguments, bool json) {
  const CompareOptions options = options_of(arguments.judge);
  const Scene scene = open_scene(arguments.judge.scene);
  const Explanation explanation = in_file(
      arguments.judge.scene, [&] { return placard::explain(scene, arguments.x, arguments.y, options); });
  print_result(json ? json_text(explanation) : describe(explanation));
}

}  // namespace placard::cli
