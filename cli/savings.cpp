#include "base/io/bytes.h"
#include "bench/study/files.h"
#include "cli/commands.h"

namespace placard::cli {

void savings(const SavingsArguments& arguments, bool json) {
  if (json && arguments.csv) base::refuse("--csv", "cannot share standard output with --json");
  SavingsOptions options = arguments.options;
  std::error_code ignored;
  const bool sprites = std::filesystem::is_directory(arguments.source, ignored);
  if (arguments.alpha && !sprites)
    base::refuse("--alpha", "is for a folder of sprites; a scene's layers have their own");
  io::Outputs outputs;
  const Scene scene =
      sprites ? scene_of_sprites(arguments.source, arguments.alpha.value_or(AlphaMode::kTest), options)
              : open_scene(arguments.source);
  if (arguments.report) study::claim_report(outputs, *arguments.report);
  options.on_progress = show_progress;
  const Savings study = io::in_file(arguments.source, [&] { return study_savings(scene, options); });
  for (const std::string& notice : study.notices) print_message(notice);
  print_result(json ? json_text(study) : arguments.csv ? csv_text(study) : describe(study));
  if (arguments.report) study::write_report(outputs, *arguments.report, study);
  outputs.commit();
}

}  // namespace placard::cli
