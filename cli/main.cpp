#include <CLI/CLI.hpp>
#include <map>
#include <new>

#include "cli/commands.h"
#include "placard/backend.h"
#include "placard/error.h"
#include "placard/names.h"
#include "placard/process.h"

namespace placard::cli {
namespace {

enum ExitStatus { kDone = 0, kComparisonFailed = 1, kBadInput = 2, kMachineFailure = 3 };

template <class Value>
void add_choice(CLI::App& command, const std::string& flag, std::optional<Value>& out,
                const std::map<std::string, Value>& choices, const std::string& help) {
  command
      .add_option_function<std::string>(
          flag, [&out, choices](const std::string& name) { out = choices.at(name); }, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case));
}

/// What every command shares.
struct Run {
  bool json = false;
  bool passed = true;
};

/// Adds a command with arguments that live as long as it does. `work` may return whether a comparison passed.
template <class Arguments, class Result>
std::pair<CLI::App&, Arguments&> add_command(CLI::App& app, Run& run, const std::string& name,
                                             const std::string& help,
                                             Result (*work)(const Arguments&, bool)) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback([&run, &command, arguments, work] {
    const CLI::Option* threads = command.get_option_no_throw("--threads");
    const ProgressDisplay progress(threads == nullptr || threads->empty() || threads->as<int>() > 1);
    if constexpr (std::is_void_v<Result>) {
      work(*arguments, run.json);
    } else {
      run.passed = work(*arguments, run.json);
    }
  });
  return {command, *arguments};
}

void add_threads(CLI::App& command, std::optional<int>& threads) {
  command.add_option("--threads", threads, "By default, every CPU that the process may use")
      ->check(CLI::Range(1, kMaxThreads));
}

void add_scene_options(CLI::App& command, SceneArguments& scene) {
  command.add_option("SCENE", scene.path, "The scene's JSON file")->required();
  add_threads(command, scene.options.threads);
  std::map<std::string, Isa> isas;
  for (const Isa isa : supported_isas()) isas.emplace(name_of(isa), isa);
  add_choice(command, "--isa", scene.options.isa, isas, "The instruction set; by default the fastest");
  add_choice(command, "--geometry", scene.options.geometry,
             {{"quad", Geometry::kQuad}, {"cutout", Geometry::kCutout}}, "Overrides every layer's geometry");
  command.add_flag("--reference", scene.options.reference,
                   "Draw with the plain loop: the same pixels, slowly");
  command.add_flag_callback(
      "--no-skip", [&scene] { scene.options.skip_empty = false; },
      "Sample transparent parts of images too, as a GPU does");
}

void add_render(CLI::App& app, Run& run) {
  const auto [command, arguments] = add_command(app, run, "render", "Draw a scene", render);
  add_scene_options(command, arguments.scene);
  command
      .add_option("-o,--output", arguments.output,
                  "A PNG or JPEG file, a pattern such as f_%04d.png, or - for raw RGBA on standard output")
      ->required();
  command.add_option("--frames", arguments.frames, "Draw frames A to B, B excluded")->type_name("A:B");
  command
      .add_option_function<std::vector<int>>(
          "--region",
          [&region = arguments.region](const std::vector<int>& r) {
            region = Rect{r[0], r[1], r[2], r[3]};
          },
          "Draw only this part of the frame")
      ->delimiter(',')
      ->expected(4)
      ->allow_extra_args(false)
      ->type_name("X,Y,W,H");
  command.add_option("--stats", arguments.stats, "Write exact fragment counts as JSON")->type_name("FILE");
  const auto add_buffer = [&command = command](const std::string& flag, std::optional<std::string>& out,
                                               const std::string& what) {
    command.add_option(flag, out, "Write each pixel's " + what + ": .npy for the values, .png to look at")
        ->type_name("FILE");
  };
  add_buffer("--depth", arguments.depth, "view depth");
  add_buffer("--ids", arguments.ids, "instance number");
  add_buffer("--rows", arguments.rows, "row of its table");
  add_buffer("--overdraw", arguments.overdraw, "count of fragments");
  command.add_option("--confine", arguments.limits.folder, "Read no file outside this folder")
      ->type_name("DIR");
  command
      .add_option("--max-memory", arguments.limits.bytes, "Refuse a scene that needs more, such as 512MiB")
      ->transform(CLI::AsSizeValue(true));
  command
      .add_option("--max-pixels", arguments.limits.pixels,
                  "Refuse a scene with more samples in all its frames")
      ->check(CLI::PositiveNumber);
  command.add_option("--timeout", arguments.timeout, "Give up after this many seconds");
}

void add_bench(CLI::App& app, Run& run) {
  const auto [command, arguments] =
      add_command(app, run, "bench", "Time a scene's frames, beside each peer found", bench);
  add_scene_options(command, arguments.scene);
  command.add_option("--seconds", arguments.seconds, "Time each renderer for at least this long")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  command.add_flag("--no-peers", arguments.no_peers, "Time Placard alone");
}

constexpr const char* kProfileHelp =
    "The precision, conventions and pipeline to allow: desktop, spec, unity or a .json file";
constexpr const char* kReportHelp = "Write report.html, results.json and junit.xml into this folder";

std::map<std::string, Backend> backend_words() {
  std::map<std::string, Backend> words;
  for (const BackendTraits& traits : kBackends) words.emplace(traits.word, traits.backend);
  return words;
}

void add_frame(CLI::App& command, std::size_t& frame) {
  command.add_option("--frame", frame, "Which of the scene's cameras")
      ->check(CLI::Range(0, std::numeric_limits<int>::max()))
      ->capture_default_str();
}

void add_judge_options(CLI::App& command, JudgeArguments& judge) {
  command.add_option("SCENE", judge.scene, "The scene's JSON file")->required();
  command.add_option("--profile", judge.profile, kProfileHelp)->capture_default_str();
  add_frame(command, judge.frame);
  add_threads(command, judge.threads);
}

void add_compare(CLI::App& app, Run& run) {
  const auto [command, arguments] = add_command(
      app, run, "compare", "Judge whether a picture is a legal GPU rendering of a scene", compare);
  add_judge_options(command, arguments.judge);
  command.add_option("IMAGE", arguments.image, "The picture, as a PNG")->required();
  command.add_option("--mask", arguments.mask, "Judge only the pixels that are not black in this picture")
      ->type_name("FILE");
  command.add_option("--report", arguments.report, kReportHelp)->type_name("DIR");
}

void add_explain(CLI::App& app, Run& run) {
  const auto [command, arguments] =
      add_command(app, run, "explain", "Say why a pixel has its colour", explain);
  add_judge_options(command, arguments.judge);
  command.add_option("X", arguments.x, "From the left")->required();
  command.add_option("Y", arguments.y, "From the top")->required();
}

void add_suite_options(CLI::App& command, SuiteArguments& suite) {
  command.add_option("--suite", suite.folder, "A suite or an exported pack; by default, the installed suite")
      ->type_name("DIR");
  command.add_option("--only", suite.only, "Only the scenes whose names contain one of these words")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_conform(CLI::App& app, Run& run) {
  const auto [command, arguments] = add_command(
      app, run, "conform", "Run the golden suite on a back end, on pictures, or on Placard itself", conform);
  add_choice(command, "--backend", arguments.backend, backend_words(), "Draw the suite with this API");
  command.add_option("--images", arguments.images, "Judge the pictures NAME.png in this folder")
      ->type_name("DIR")
      ->excludes("--backend");
  command.add_option("--device", arguments.device,
                     "Part of a Vulkan device's name; with --images, what to call the device");
  command.add_option("--profile", arguments.profile,
                     std::string(kProfileHelp) + ". By default desktop, or spec for webgl");
  command
      .add_option("--known-failures", arguments.known_failures,
                  "A list of the scenes that devices are known to fail")
      ->type_name("FILE");
  command
      .add_flag("--pin", arguments.pin,
                "Keep each known failure's picture, so that any other failure fails the run")
      ->needs("--known-failures");
  add_choice(command, "--lod", arguments.lod_formula,
             {{"driver", LodFormula::kDriver},
              {"ellipse", LodFormula::kEllipse},
              {"ellipse-estimated", LodFormula::kEllipseEstimated}},
             "How the back end finds the level of detail");
  command.add_option("--report", arguments.report, kReportHelp)->type_name("DIR");
  command.add_option("--save", arguments.save, "Write each scene's picture, as NAME.png, into this folder")
      ->type_name("DIR");
  command.add_flag("--all", arguments.all, "List every scene, not only those that need attention");
  add_suite_options(command, arguments.suite);
  add_threads(command, arguments.threads);
  command
      .add_flag("--update-goldens", arguments.update_goldens,
                "Make the goldens of --suite what Placard now draws")
      ->needs("--suite")
      ->excludes("--backend", "--images", "--device", "--profile", "--known-failures", "--threads", "--only",
                 "--report", "--save");
}

void add_calibrate(CLI::App& app, Run& run) {
  const auto [command, arguments] = add_command(
      app, run, "calibrate", "Write the narrowest profile that explains an engine's pictures", calibrate);
  command
      .add_option("--images", arguments.images,
                  "The pictures NAME.png, of the scenes that the engine can express")
      ->type_name("DIR")
      ->required();
  command.add_option("-o,--output", arguments.output, "The profile's .json file")->required();
  command.add_option("--claims", arguments.claims, "Claim no feature that this profile does not")
      ->type_name("PROFILE");
  command.add_option("--suite", arguments.suite.folder, "An exported pack; by default, the installed suite")
      ->type_name("DIR");
  add_threads(command, arguments.threads);
}

void add_export(CLI::App& app, Run& run) {
  const auto [command, arguments] =
      add_command(app, run, "export", "Write the golden suite out for another engine", export_pack);
  command.add_option("FOLDER,-o,--output", arguments.folder, "A new or empty folder")->required();
  add_suite_options(command, arguments.suite);
}

void add_alpha(CLI::App& command, std::optional<AlphaMode>& alpha, const std::string& help) {
  add_choice(command, "--alpha", alpha,
             {{"test", AlphaMode::kTest}, {"blend", AlphaMode::kBlend}, {"add", AlphaMode::kAdd}}, help);
}

void add_mesh_options(CLI::App& command, CutoutOptions& options) {
  command
      .add_option("--max-lod", options.use.max_lod,
                  "The deepest mip level to cover; by default, where the image is about 32 texels tall")
      ->check(CLI::Range(0, 32));
  command.add_flag_callback(
      "--convex", [&options] { options.shape = CutoutShape::kConvex; }, "Make one convex polygon");
  command.add_flag("--per-image", options.per_image, "Make a mesh for each image, in place of one for all");
  add_threads(command, options.threads);
}

void add_asset_options(CLI::App& command, AssetArguments& asset) {
  command.add_option("ASSET", asset.path, "An asset file, a Unity .asset, a sprite sheet or a bare image")
      ->required();
  command.add_option("--grid", asset.grid, "Take the texture as a grid of images")
      ->delimiter(',')
      ->expected(2)
      ->allow_extra_args(false)
      ->type_name("COLUMNS,ROWS");
}

void add_convert(CLI::App& app, Run& run) {
  const auto [command, arguments] =
      add_command(app, run, "convert", "Write an asset in another format", convert);
  add_asset_options(command, arguments.input);
  command.add_option("OUT", arguments.output, "A .json file, or a .asset for Unity")->required();
}

void add_cutout(CLI::App& app, Run& run) {
  const auto [command, arguments] =
      add_command(app, run, "cutout", "Make the smallest mesh that loses nothing of an asset", cutout);
  add_asset_options(command, arguments.asset);
  command.add_option("-o,--output", arguments.output,
                     "A .json file, or a .asset for Unity; with --audit, a PNG of the texels cut off");
  command.add_option("--vertices", arguments.options.vertices, "The most that the mesh may have")
      ->check(CLI::Range(kLeastCutoutVertices, kMostCutoutVertices))
      ->capture_default_str();
  command.add_option("--cutoff", arguments.options.use.cutoff, "By default, the asset's")
      ->check(CLI::Range(0.0, 1.0));
  add_alpha(command, arguments.alpha, "How it will be drawn; unless tested, any alpha above zero counts");
  add_mesh_options(command, arguments.options);
  command.add_flag("--audit", arguments.audit, "Report what the asset's own mesh cuts off")
      ->excludes("--vertices", "--convex", "--per-image");
}

void add_bake(CLI::App& app, Run& run) {
  const auto [command, arguments] = add_command(app, run, "bake", "Make a billboard of a mesh", bake);
  BakeOptions& options = arguments.options;
  command.add_option("MESH", arguments.mesh, "A glTF, GLB or OBJ file")->required();
  command.add_option("-o,--output", arguments.output, "A .json file, or a .asset for Unity")->required();
  add_choice(command, "--up", arguments.up, {kUpAxes.begin(), kUpAxes.end()},
             "The mesh's up axis; y by default");
  command.add_option("--views", options.views, "Evenly around Y, the first from +X")
      ->check(CLI::Range(1, kMostBakedViews))
      ->capture_default_str();
  command.add_option("--size", options.size, "Of a view's longer side, in texels")
      ->check(CLI::Range(16, kMaxImageSide / kMaxSupersample))
      ->capture_default_str();
  command.add_option("--supersample", options.supersample, "Samples along each side of a texel")
      ->check(CLI::Range(1, kMaxSupersample))
      ->capture_default_str();
  command.add_option("--vertices", options.vertices, "Of the cutout, or 0 for none")
      ->check(CLI::Range(kLeastCutoutVertices, kMostCutoutVertices) | CLI::Range(0, 0))
      ->capture_default_str();
  command
      .add_option("--sheet", arguments.sheet,
                  "Where to write the contact sheet; by default, beside the asset")
      ->type_name("FILE");
  add_threads(command, options.threads);
}

void add_savings(CLI::App& app, Run& run) {
  const auto [command, arguments] =
      add_command(app, run, "savings", "Count and time what cutouts save over quads", savings);
  SavingsOptions& options = arguments.options;
  command.add_option("SCENE", arguments.source, "A scene's JSON file, or a folder of PNG sprites")
      ->required();
  command
      .add_option("--report", arguments.report, "Write report.html, and JSON and CSV files, into this folder")
      ->type_name("DIR");
  command.add_flag("--csv", arguments.csv, "Print the table as CSV");
  command.add_option("--vertices", options.budgets, "The budgets to try")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(kLeastCutoutVertices, kMostCutoutVertices))
      ->capture_default_str();
  add_mesh_options(command, options.meshes);
  add_alpha(command, arguments.alpha, "How a folder's sprites are drawn");
  command
      .add_option_function<std::vector<std::string>>(
          "--backend",
          [&options](const std::vector<std::string>& names) {
            options.backends.emplace();
            for (const std::string& name : names) {
              if (name != "none") options.backends->push_back(backend_words().at(name));
            }
          },
          "The back ends to time, or none; by default each that has a driver")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::IsMember(backend_words(), CLI::ignore_case) |
                  CLI::IsMember({"none"}, CLI::ignore_case));
  command.add_flag_callback(
      "--batched", [&options] { options.instanced = false; },
      "Give each billboard its own vertices, in place of instancing");
  command.add_flag_callback(
      "--no-sweep", [&options] { options.sweep = false; }, "Leave out the sweep of sizes");
  add_frame(command, options.frame);
  command.add_option("--seconds", options.seconds, "Time each frame for about this long, or 200 times")
      ->capture_default_str();
  command.add_option("--seed", options.seed, "Places the sweep's billboards, and a folder's")
      ->capture_default_str();
}

int run_command(int argc, char** argv) {
  CLI::App app("Placard draws billboards on the CPU, with the same pixels on every machine.", "placard");
  app.set_version_flag("--version", PLACARD_VERSION);
  app.require_subcommand(0, 1);
  Run run;
  for (const auto add : {add_render, add_compare, add_explain, add_conform, add_calibrate, add_export,
                         add_cutout, add_savings, add_bake, add_convert, add_bench})
    add(app, run);
  app.add_subcommand("info", "Show the version, instruction sets and limits")->callback([&] {
    info(run.json);
  });
  for (CLI::App* command : app.get_subcommands({}))
    command->add_flag("--json", run.json, "Print the result as JSON");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kDone : kBadInput;
  }
  if (app.get_subcommands().empty()) throw InputError("a command is needed\n" + app.help());
  return run.passed ? kDone : kComparisonFailed;
}

}  // namespace
}  // namespace placard::cli

int main(int argc, char** argv) {
  using namespace placard::cli;
  try {
    placard::tune_process_for_pictures();
    return run_command(argc, argv);
  } catch (const placard::InputError& error) {
    print_message(error.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    print_message("out of memory");
    return kMachineFailure;
  } catch (const std::exception& error) {
    print_message(error.what());
    return kMachineFailure;
  }
}
