#include <future>
#include <nlohmann/json.hpp>

#include "billboard/io/bytes.h"
#include "billboard/io/image_file.h"
#include "billboard/io/platform.h"
#include "billboard/validate.h"
#include "cli/commands.h"
#include "cli/frame_names.h"
#include "placard/files.h"

namespace placard::cli {
namespace {

using billboard::refuse;
using Json = nlohmann::ordered_json;

/// Writes each frame while the next is being drawn.
class FrameWriter {
 public:
  FrameWriter(int width, int height) : width_(width), height_(height) {}

  /// The image to draw the next frame into.
  ImageView canvas() {
    if (drawing_.pixels().empty()) drawing_ = Image(width_, height_);
    return drawing_.view();
  }

  /// "-" is standard output.
  void write(const std::string& path) {
    finish();
    std::swap(drawing_, writing_);
    pending_ = std::async(std::launch::async, [this, path] {
      if (path != "-") return save_image(writing_, path);
      print_result({reinterpret_cast<const char*>(writing_.pixels().data()), writing_.pixels().size_bytes()});
    });
  }

  void finish() {
    if (pending_.valid()) pending_.get();
  }

 private:
  int width_, height_;
  Image drawing_, writing_;
  std::future<void> pending_;
};

Json to_json(const FragmentCounts& counts, Json object) {
  object["fragments"] = counts.fragments;
  object["alpha_passed"] = counts.alpha_passed;
  object["shaded_lanes"] = counts.shaded_lanes;
  return object;
}

/// Everything that can be refused is, before the first file is replaced.
void check_outputs(const RenderArguments& arguments, const FrameNames& names, FrameRange frames) {
  if (arguments.stats) io::check_output_path(*arguments.stats);
  if (arguments.output == "-") return;
  if (frames.end - frames.begin > 1 && !names.numbered()) {
    refuse(arguments.output,
           fmt::format(
               "names one image, but there are {} frames; use a pattern such as f_%04d.png, or --frames 0:1",
               frames.end - frames.begin));
  }
  for (std::size_t frame = frames.begin; frame < frames.end; ++frame) {
    io::check_image_path(names(frame));
    if (names(frame) == arguments.stats) refuse("--stats", "names the same file as the output");
  }
}

}  // namespace

void render(const RenderArguments& arguments, bool json) {
  const bool streams = arguments.output == "-";
  if (streams && json) refuse("--json", "cannot share standard output with the frames of -o -");
  const FrameNames names(arguments.output);
  Scene scene = open_scene(arguments.scene.path);
  const FrameRange frames = FrameRange::parse(arguments.frames, scene.cameras.size());
  const Rect area = arguments.region.value_or(Rect{0, 0, scene.width, scene.height});
  billboard::validate_region(area, scene.width, scene.height);
  check_outputs(arguments, names, frames);
  if (streams) io::deepen_pipe(stdout);

  Renderer renderer(scene, arguments.scene.options);
  scene.layers.clear();
  FrameWriter writer(area.width, area.height);
  FragmentCounts total;
  Json stats = Json::array();
  Json written = Json::array();
  for (std::size_t frame = frames.begin; frame < frames.end; ++frame) {
    const Camera& camera = scene.cameras[frame];
    const bool drew = renderer.render(camera, writer.canvas(), area);
    writer.write(names(frame));
    if (!drew)
      print_message(fmt::format("{}: nothing was drawn in frame {}: {}", arguments.scene.path, frame,
                                renderer.explain_blank(camera, area)));
    if (json) written.push_back({{"frame", frame}, {"path", names(frame)}, {"blank", !drew}});
    if (arguments.stats) {
      const FragmentCounts counts = renderer.count(camera, area);
      stats.push_back(to_json(counts, {{"frame", frame}}));
      total += counts;
    }
  }
  writer.finish();

  if (arguments.stats) {
    Json report = to_json(total, {});
    report["frames"] = stats;
    save_file(to_text(report), *arguments.stats);
  }
  if (json) {
    print_result(to_text({{"size", {area.width, area.height}},
                          {"isa", name_of(renderer.isa())},
                          {"threads", renderer.threads()},
                          {"frames", written}}));
  }
}

}  // namespace placard::cli
