#include <fmt/core.h>

#include <future>
#include <thread>

#include "cli/render_outputs.h"
#include "placard/error.h"
#include "placard/json.h"
#include "placard/outputs.h"
#include "placard/process.h"

namespace placard::cli {
namespace {

/// Asks `work` to stop once the time is up, unless the thread is destroyed first.
std::jthread start_timer(double seconds, std::stop_source work) {
  return std::jthread([seconds, work = std::move(work)](const std::stop_token& done) {
    if (sleep_for(seconds, done)) work.request_stop();
  });
}

/// The frames that one command draws.
struct Film {
  const RenderArguments& arguments;
  FrameRange frames;
  Rect area;
  std::vector<Camera> cameras;
  std::vector<std::int32_t> table_rows;

  /// Each frame's files appear together, and the counts with the last. Returns whether each frame was blank.
  std::vector<bool> draw(Renderer& renderer, Outputs& outputs) const {
    // With threads to spare, each frame is written while the next is drawn.
    const bool overlaps = renderer.threads() > 1;
    std::array<std::optional<FrameBuffers>, 2> slots;
    std::future<void> writing;
    std::vector<FragmentCounts> counts;
    std::vector<bool> blank;
    const std::size_t total = frames.end - frames.begin;
    for (std::size_t frame = frames.begin; frame < frames.end; ++frame) {
      show_progress(fmt::format("frame {} of {}", blank.size() + 1, total),
                    static_cast<double>(blank.size()) / static_cast<double>(total));
      std::optional<FrameBuffers>& slot = slots[overlaps ? frame % 2 : 0];
      FrameBuffers& buffers = slot ? *slot : slot.emplace(arguments, area);
      const Camera& camera = cameras[frame];
      blank.push_back(
          !renderer.render(camera, buffers.picture.view(), area, {buffers.depth.view(), buffers.ids.view()}));
      if (blank.back())
        print_message(fmt::format("{}: nothing was drawn in frame {}: {}", arguments.scene.path, frame,
                                  renderer.explain_blank(camera, area)));
      if (arguments.stats || arguments.overdraw)
        counts.push_back(renderer.count(camera, area, buffers.overdraw.view()));

      if (writing.valid()) writing.get();
      const bool is_last = frame + 1 == frames.end;
      if (is_last && arguments.stats) write_counts(outputs, *arguments.stats, frames, counts);
      const auto write = [this, &buffers, &outputs, frame] {
        buffers.write(outputs, arguments, frame, table_rows);
        outputs.commit();
      };
      overlaps && !is_last ? void(writing = std::async(std::launch::async, write)) : write();
    }
    return blank;
  }
};

}  // namespace

void render(const RenderArguments& arguments, bool json) try {
  if (arguments.timeout) check_range("--timeout", *arguments.timeout, 0.001, 1e6);
  const std::stop_source stop;
  const std::jthread timer = arguments.timeout ? start_timer(*arguments.timeout, stop) : std::jthread();
  const bool streams = arguments.output == "-";
  if (streams && json) refuse("--json", "cannot share standard output with the frames of -o -");
  const FrameNames names(arguments.output);

  Outputs outputs;
  Limits limits = arguments.limits;
  limits.stop = stop.get_token();
  Scene scene = open_scene(arguments.scene.path, limits);
  const FrameRange frames = FrameRange::parse(arguments.frames, scene.cameras.size());
  const Rect area = arguments.region.value_or(Rect{0, 0, scene.width, scene.height});
  validate_region(area, scene.width, scene.height);
  claim_render_outputs(outputs, arguments, frames);
  if (streams) deepen_pipe(stdout);

  const Film film{arguments, frames, area, std::move(scene.cameras),
                  arguments.rows ? table_rows(scene) : std::vector<std::int32_t>()};
  RenderOptions options = arguments.scene.options;
  options.planned_pixels = (frames.end - frames.begin) * area.width * area.height;
  options.stop = stop.get_token();
  show_progress("preparing");
  Renderer renderer(std::exchange(scene, {}), options);
  const std::vector<bool> blank = film.draw(renderer, outputs);
  if (!arguments.region && std::find(blank.begin(), blank.end(), false) != blank.end()) {
    for (const std::string& reason :
         renderer.explain_blank_layers(std::span(film.cameras).subspan(frames.begin, blank.size())))
      print_message(fmt::format("{}: {}", arguments.scene.path, reason));
  }

  if (!json) return;
  Json written = Json::array();
  for (std::size_t frame = frames.begin; frame < frames.end; ++frame)
    written.push_back({{"frame", frame}, {"path", names(frame)}, {"blank", blank[frame - frames.begin]}});
  print_result(to_text({{"size", {area.width, area.height}},
                        {"isa", name_of(renderer.isa())},
                        {"threads", renderer.threads()},
                        {"frames", std::move(written)}}));
} catch (const Cancelled&) {
  throw MachineError(fmt::format("{}: not finished within the timeout of {} seconds", arguments.scene.path,
                                 arguments.timeout.value_or(0)));
}

}  // namespace placard::cli
