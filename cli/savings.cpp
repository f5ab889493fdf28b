#include "placard/savings.h"
#include "cli/commands.h"
#include "placard/error.h"
#include "placard/outputs.h"

namespace placard::cli {

void savings(const SavingsArguments& arguments, bool json) {
  if (json && arguments.csv) refuse("--csv", "cannot share standard output with --json");
  SavingsOptions options = arguments.options;
  std::error_code ignored;
  const bool sprites = std::filesystem::is_directory(arguments.source, ignored);
  if (arguments.alpha && !sprites)
    refuse("--alpha", "is for a folder of sprites; a scene's layers have their own");
  Outputs outputs;
  const Scene scene =
      sprites ? scene_of_sprites(arguments.source, arguments.alpha.value_or(AlphaMode::kTest), options)
              : open_scene(arguments.source);
  if (arguments.report) claim_savings_report(outputs, *arguments.report);
  options.on_progress = show_progress;
  const Savings study = in_file(arguments.source, [&] { return study_savings(scene, options); });
  for (const std::string& notice : study.notices) print_message(notice);
  print_result(json ? json_text(study) : arguments.csv ? csv_text(study) : describe(study));
  if (arguments.report) write_report(outputs, *arguments.report, study);
  outputs.commit();
}

}  // namespace placard::cli
