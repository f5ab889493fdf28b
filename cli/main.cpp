#include <CLI/CLI.hpp>
#include <map>
#include <new>

#include "billboard/io/platform.h"
#include "cli/commands.h"
#include "placard/error.h"

namespace placard::cli {
namespace {

enum ExitStatus { kDone = 0, kBadInput = 2, kMachineFailure = 3 };

template <class Value>
void add_choice(CLI::App& command, const std::string& flag, std::optional<Value>& out,
                const std::map<std::string, Value>& choices, const std::string& help) {
  command
      .add_option_function<std::string>(
          flag, [&out, choices](const std::string& name) { out = choices.at(name); }, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case));
}

void add_scene_options(CLI::App& command, SceneArguments& scene) {
  command.add_option("SCENE", scene.path, "The scene's JSON file")->required();
  command.add_option("--threads", scene.options.threads, "By default, every CPU that the process may use")
      ->check(CLI::Range(1, kMaxThreads));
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

void add_render(CLI::App& app, RenderArguments& arguments, const bool& json) {
  CLI::App& command = *app.add_subcommand("render", "Draw a scene");
  add_scene_options(command, arguments.scene);
  command
      .add_option("-o,--output", arguments.output,
                  "A PNG or JPEG file, a pattern such as f_%04d.png, or - for raw RGBA on standard output")
      ->required();
  command.add_option("--frames", arguments.frames, "Draw frames A to B, B excluded")->type_name("A:B");
  command
      .add_option_function<std::vector<int>>(
          "--region",
          [&arguments](const std::vector<int>& r) {
            arguments.region = Rect{r[0], r[1], r[2], r[3]};
          },
          "Draw only this part of the frame")
      ->delimiter(',')
      ->expected(4)
      ->allow_extra_args(false)
      ->type_name("X,Y,W,H");
  command.add_option("--stats", arguments.stats, "Write exact fragment counts as JSON")->type_name("FILE");
  const auto add_plane = [&](const std::string& flag, std::optional<std::string>& out,
                             const std::string& what) {
    command.add_option(flag, out, "Write each pixel's " + what + ": .npy for the values, .png to look at")
        ->type_name("FILE");
  };
  add_plane("--depth", arguments.depth, "view depth");
  add_plane("--ids", arguments.ids, "instance number");
  add_plane("--overdraw", arguments.overdraw, "count of fragments");
  command.callback([&] { render(arguments, json); });
}

void add_bench(CLI::App& app, BenchArguments& arguments, const bool& json) {
  CLI::App& command = *app.add_subcommand("bench", "Time a scene's frames, beside each peer found");
  add_scene_options(command, arguments.scene);
  command.add_option("--seconds", arguments.seconds, "Time each renderer for at least this long")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  command.add_flag("--no-peers", arguments.no_peers, "Time Placard alone");
  command.callback([&] { bench(arguments, json); });
}

int run(int argc, char** argv) {
  CLI::App app("Placard draws billboards on the CPU, with the same pixels on every machine.", "placard");
  app.set_version_flag("--version", PLACARD_VERSION);
  app.require_subcommand(0, 1);
  bool json = false;
  RenderArguments render_arguments;
  BenchArguments bench_arguments;
  add_render(app, render_arguments, json);
  add_bench(app, bench_arguments, json);
  app.add_subcommand("info", "Show the version, instruction sets and limits")->callback([&] { info(json); });
  for (CLI::App* command : app.get_subcommands({}))
    command->add_flag("--json", json, "Print the result as JSON");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kDone : kBadInput;
  }
  if (app.get_subcommands().empty()) throw InputError("a command is needed\n" + app.help());
  return kDone;
}

}  // namespace
}  // namespace placard::cli

int main(int argc, char** argv) {
  using namespace placard::cli;
  try {
    placard::io::survive_file_size_limit();
    return run(argc, argv);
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
