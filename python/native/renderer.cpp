#include "placard/renderer.h"

#include <mutex>

#include "placard/documents.h"
#include "placard/error.h"
#include "python/native/bindings.h"

namespace placard::python {
namespace {

using OptionalArray = std::optional<py::array>;
using Region = std::optional<std::array<int, 4>>;

std::stop_token token_of(const std::stop_source* cancel) {
  return cancel != nullptr ? cancel->get_token() : std::stop_token();
}

/// Python's threads may share one, and then take turns.
class SharedRenderer {
 public:
  SharedRenderer(std::shared_ptr<const SceneDocument> file, const RenderOptions& options)
      : file_(std::move(file)), renderer_(file_->scene, options) {}

  /// The height and the width.
  [[nodiscard]] std::pair<int, int> shape_of(const Region& region) const {
    const Rect area = area_of(region);
    validate_region(area, file_->scene.width, file_->scene.height);
    return {area.height, area.width};
  }

  /// Returns why a whole frame is blank or, for the first that is not, why any layer in it is.
  Notices render(const std::variant<std::int64_t, std::string>& which, const Region& region,
                 const py::array& out, const OptionalArray& depth, const OptionalArray& ids,
                 const OptionalArray& over, const OptionalArray& over_depth, const std::stop_source* cancel) {
    const ImageView color = view_of<Color>("out", out);
    const Winners winners{view_of<float>("depth", depth), view_of<std::int32_t>("ids", ids)};
    const Backdrop backdrop{view_of<const Color>("over", over),
                            view_of<const float>("over_depth", over_depth)};
    const py::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    const Camera camera = std::visit([this](const auto& given) { return camera_of(given); }, which);
    renderer_.set_stop_token(token_of(cancel));
    const bool drew = renderer_.render(camera, color, area_of(region), winners, backdrop);
    if (region || over_depth) return {};
    if (!drew) return {"nothing was drawn: " + renderer_.explain_blank(camera)};
    return std::exchange(looked_at_layers_, true) ? Notices() : renderer_.explain_blank_layers({&camera, 1});
  }

  void set_instances(std::size_t layer, const py::array& array) {
    const std::span<const Instance> instances = instances_of(array);
    const py::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    incoming_.assign(instances.begin(), instances.end());
    file_->convert_handedness(incoming_);
    renderer_.set_instances(layer, incoming_);
    cameras_.reset();
    if (!changed_) changed_ = file_->scene;
    changed_->layers[layer].instances.swap(incoming_);
  }

 private:
  [[nodiscard]] Rect area_of(const Region& region) const {
    return region ? std::bit_cast<Rect>(*region) : Rect{0, 0, file_->scene.width, file_->scene.height};
  }

  [[nodiscard]] Camera camera_of(std::int64_t frame) const {
    const std::vector<Camera>& cameras = file_->scene.cameras;
    check_range("frame", static_cast<double>(frame), 0, static_cast<double>(cameras.size() - 1));
    return cameras[frame];
  }

  [[nodiscard]] Camera camera_of(const std::string& json) {
    if (!cameras_) cameras_.emplace(changed_ ? *changed_ : file_->scene, file_->left_handed);
    const auto cameras = cameras_->parse(json);
    if (cameras.size() > 1)
      refuse("camera", "has several frames; give it to the scene, and draw them by number");
    return cameras[0];
  }

  std::shared_ptr<const SceneDocument> file_;
  std::optional<Scene>
      changed_;  ///< The scene with the instances that were set, which cameras are fitted to.
  std::vector<Instance> incoming_;       ///< Kept between calls, so that its memory is not taken afresh.
  std::optional<CameraParser> cameras_;  ///< It keeps what it has learnt of the instances.
  bool looked_at_layers_ = false;
  std::mutex mutex_;
  Renderer renderer_;
};

}  // namespace

void bind_renderer(py::module_& module) {
  py::class_<std::stop_source>(module, "Cancel",
                               "Lets one thread stop another's work, which then raises Cancelled.")
      .def(py::init())
      .def("cancel", [](const std::stop_source& source) { source.request_stop(); });
  py::class_<SharedRenderer>(module, "Renderer")
      .def(py::init([](std::shared_ptr<SceneDocument> file, std::optional<int> threads,
                       std::optional<std::uint64_t> planned_pixels, const std::stop_source* cancel) {
        const py::gil_scoped_release release;
        return std::make_unique<SharedRenderer>(
            std::move(file),
            RenderOptions{.threads = threads, .planned_pixels = planned_pixels, .stop = token_of(cancel)});
      }))
      .def("shape_of", &SharedRenderer::shape_of)
      .def("render", &SharedRenderer::render)
      .def("set_instances", &SharedRenderer::set_instances);
}

}  // namespace placard::python
