#include "placard/calibrate.h"

#include <fmt/core.h>

#include "cli/commands.h"
#include "placard/error.h"
#include "placard/json.h"
#include "placard/report.h"
#include "placard/text.h"

namespace placard::cli {

void calibrate(const CalibrateArguments& arguments, bool json) {
  Outputs outputs;
  const std::filesystem::path path = arguments.output;
  if (lower_case(path.extension().string()) != ".json") refuse("--output", "a profile is a .json file");
  CalibrateOptions options{.name = path.stem().string(), .threads = arguments.threads};
  if (arguments.claims) options.features = load_profile(*arguments.claims).features;
  const Suite suite = open_suite(arguments.suite);
  const FileKind kind = json_kind(
      "a profile", {{"pipeline"}, {"extends"}, {"conventions"}, {"precision"}, {"features"}, {"without"}});
  outputs.claim(path, kind);
  show_progress("calibrating");
  const Calibration calibration = placard::calibrate(suite, pictures_in(arguments.images), options);
  outputs.write(path, kind, json_text(calibration.profile));
  outputs.commit();

  if (json) {
    return print_result(to_text({{"path", arguments.output},
                                 {"profile", Json::parse(json_text(calibration.profile))},
                                 {"findings", calibration.findings},
                                 {"results", Json::parse(json_text(calibration.results))}}));
  }
  std::string text;
  for (const std::string& finding : calibration.findings) text += finding + "\n";
  print_result(fmt::format("{}Wrote {}.\n\n{}", text, arguments.output, describe(calibration.results)));
}

}  // namespace placard::cli
