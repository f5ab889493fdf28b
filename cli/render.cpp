#include <future>
#include <map>
#include <thread>

#include "billboard/io/bytes.h"
#include "billboard/io/image_file.h"
#include "billboard/io/json_writer.h"
#include "billboard/io/plane_file.h"
#include "billboard/io/platform.h"
#include "billboard/validate.h"
#include "cli/commands.h"
#include "cli/frame_names.h"
#include "placard/files.h"

namespace placard::cli {
namespace {

using billboard::refuse;
using io::Json;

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
  object["after_depth"] = counts.after_depth;
  return object;
}

/// Everything that can be refused is, before the first file is replaced.
void check_outputs(const RenderArguments& arguments, FrameRange frames,
                   const std::vector<std::filesystem::path>& sources) {
  std::map<std::filesystem::path, std::string_view> taken;
  for (const std::filesystem::path& source : sources)
    taken.emplace(io::real_path(source), "is one of the scene's own files");
  const auto take = [&](const std::filesystem::path& path) {
    const auto [entry, is_free] = taken.emplace(io::real_path(path), "is named for two outputs");
    if (!is_free && !io::is_stream(path)) refuse(path.string(), entry->second);
  };
  const auto check = [&](const std::string& pattern, void (*check_path)(const std::filesystem::path&)) {
    const FrameNames names(pattern);
    if (frames.end - frames.begin > 1 && !names.numbered()) {
      refuse(
          pattern,
          fmt::format(
              "names one image, but there are {} frames; use a pattern such as f_%04d.png, or --frames 0:1",
              frames.end - frames.begin));
    }
    for (std::size_t frame = frames.begin; frame < frames.end; ++frame) {
      check_path(names(frame));
      take(names(frame));
    }
  };
  if (arguments.output != "-") check(arguments.output, io::check_image_path);
  for (const auto& pattern : {arguments.depth, arguments.ids, arguments.overdraw}) {
    if (pattern) check(*pattern, io::check_plane_path);
  }
  if (arguments.stats) {
    io::check_output_path(*arguments.stats);
    take(*arguments.stats);
  }
}

/// An output beside the picture, which takes no memory unless it was asked for.
template <class T>
class Plane {
 public:
  Plane(const std::optional<std::string>& pattern, const Rect& area)
      : pattern_(pattern),
        values_(pattern ? std::size_t{1} * area.width * area.height : 0),
        view_{pattern ? values_.data() : nullptr, area.width, area.height, area.width} {}

  [[nodiscard]] const PixelView<T>& view() const { return view_; }
  void write(std::size_t frame) const {
    if (pattern_) io::save_plane(view_, FrameNames(*pattern_)(frame));
  }

 private:
  std::optional<std::string> pattern_;
  std::vector<T> values_;
  PixelView<T> view_;
};

/// Asks `work` to stop once the time is up, unless the thread is destroyed first.
std::jthread start_timer(double seconds, std::stop_source work) {
  return std::jthread([seconds, work = std::move(work)](const std::stop_token& done) {
    if (sleep_for(seconds, done)) work.request_stop();
  });
}

}  // namespace

void render(const RenderArguments& arguments, bool json) try {
  if (arguments.timeout) billboard::check_range("--timeout", *arguments.timeout, 0.001, 1e6);
  const std::stop_source stop;
  const std::jthread timer = arguments.timeout ? start_timer(*arguments.timeout, stop) : std::jthread();
  const bool streams = arguments.output == "-";
  if (streams && json) refuse("--json", "cannot share standard output with the frames of -o -");
  const FrameNames names(arguments.output);
  std::vector<std::filesystem::path> sources;
  Limits limits = arguments.limits;
  limits.stop = stop.get_token();
  Scene scene = open_scene(arguments.scene.path, limits, &sources);
  const FrameRange frames = FrameRange::parse(arguments.frames, scene.cameras.size());
  const Rect area = arguments.region.value_or(Rect{0, 0, scene.width, scene.height});
  billboard::validate_region(area, scene.width, scene.height);
  check_outputs(arguments, frames, sources);
  if (streams) io::deepen_pipe(stdout);

  const std::vector<Camera> cameras = std::move(scene.cameras);
  RenderOptions options = arguments.scene.options;
  options.planned_pixels = (frames.end - frames.begin) * area.width * area.height;
  options.stop = stop.get_token();
  show_progress("preparing");
  Renderer renderer(std::exchange(scene, {}), options);
  FrameWriter writer(area.width, area.height);
  const Plane<float> depth(arguments.depth, area);
  const Plane<std::int32_t> ids(arguments.ids, area);
  const Plane<std::uint32_t> overdraw(arguments.overdraw, area);
  FragmentCounts total;
  Json stats = Json::array();
  Json written = Json::array();
  for (std::size_t frame = frames.begin; frame < frames.end; ++frame) {
    const std::size_t done = frame - frames.begin;
    const std::size_t count = frames.end - frames.begin;
    show_progress(fmt::format("frame {} of {}", done + 1, count),
                  static_cast<double>(done) / static_cast<double>(count));
    const Camera& camera = cameras[frame];
    const bool drew = renderer.render(camera, writer.canvas(), area, {depth.view(), ids.view()});
    writer.write(names(frame));
    depth.write(frame);
    ids.write(frame);
    if (!drew)
      print_message(fmt::format("{}: nothing was drawn in frame {}: {}", arguments.scene.path, frame,
                                renderer.explain_blank(camera, area)));
    if (json) written.push_back({{"frame", frame}, {"path", names(frame)}, {"blank", !drew}});
    if (arguments.stats || arguments.overdraw) {
      const FragmentCounts counts = renderer.count(camera, area, overdraw.view());
      overdraw.write(frame);
      stats.push_back(to_json(counts, {{"frame", frame}}));
      total += counts;
    }
  }
  writer.finish();

  if (arguments.stats) {
    Json report = to_json(total, {});
    report["frames"] = stats;
    save_file(io::to_text(report), *arguments.stats);
  }
  if (json) {
    print_result(io::to_text({{"size", {area.width, area.height}},
                              {"isa", name_of(renderer.isa())},
                              {"threads", renderer.threads()},
                              {"frames", written}}));
  }
} catch (const Cancelled&) {
  throw MachineError(fmt::format("{}: not finished within the timeout of {} seconds", arguments.scene.path,
                                 arguments.timeout.value_or(0)));
}

}  // namespace placard::cli
