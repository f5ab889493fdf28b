#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "placard/error.h"
#include "placard/isa.h"
#include "placard/scene.h"

namespace placard {

inline constexpr int kMaxThreads = 1024;

/// Only `geometry` can change the picture.
struct RenderOptions {
  std::optional<int> threads{};        ///< By default, the CPUs that the process or its container is granted.
  std::optional<Isa> isa{};            ///< By default, the fastest that the machine has.
  std::optional<Geometry> geometry{};  ///< Overrides every layer's.
  bool reference = false;              ///< Draw with the plain loop, on one thread.
  bool skip_empty = true;  ///< Drop fragments in transparent parts of an image without sampling them.
  /// If it is known, the pixels in all the frames to come. Preparing that would not repay its time is left
  /// out.
  std::optional<std::uint64_t> planned_pixels{};
  std::stop_token stop{};  ///< Once it is asked to stop, preparing and drawing throw Cancelled.
};

/// Prepares a scene once and draws it from any camera. It keeps no reference to the scene. Use each renderer
/// from one thread at a time. Every member throws InputError for bad input.
class Renderer {
 public:
  explicit Renderer(const Scene& scene, const RenderOptions& options = {});
  /// Uses up the scene's instances, assets and meshes, so that they are never in memory twice.
  explicit Renderer(Scene&& scene, const RenderOptions& options = {});
  ~Renderer();
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;

  /// Writes every pixel of `out`, whose size is the frame's or, given a region of the frame, the region's.
  /// The other views have that size too. Returns whether anything was drawn.
  bool render(const Camera& camera, const ImageView& out, const std::optional<Rect>& region = {},
              const Winners& winners = {}, const Backdrop& backdrop = {});

  /// Replaces one layer's instances. It is quickest for as many as before, each near where it was.
  void set_instances(std::size_t layer, std::span<const Instance> instances);

  /// Replaces the options' token. A renderer whose frame was cancelled can draw the next.
  void set_stop_token(std::stop_token stop);

  /// If `overdraw` is given, it receives each pixel's share of `fragments`.
  FragmentCounts count(const Camera& camera, const std::optional<Rect>& region = {},
                       const PixelView<std::uint32_t>& overdraw = {});

  /// For a frame in which nothing was drawn, says in words what became of the billboards.
  std::string explain_blank(const Camera& camera, const std::optional<Rect>& region = {});

  /// The same for each layer that has instances, but would draw nothing from any of the cameras even with no
  /// other layer in its way. Past the first few, such layers are only counted.
  std::vector<std::string> explain_blank_layers(std::span<const Camera> cameras);

  [[nodiscard]] int threads() const;
  [[nodiscard]] Isa isa() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace placard
