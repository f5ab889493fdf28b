#pragma once

#include <functional>
#include <string>
#include <vector>

#include "placard/opengl.h"
#include "placard/renderer.h"

namespace placard {

/// Frame times in milliseconds, over a scene's cameras in turn.
struct FrameTimes {
  std::vector<double> samples;

  [[nodiscard]] double median() const;
  [[nodiscard]] double fastest() const;
  [[nodiscard]] double slowest() const;
};

/// Times `draw` for each camera at least once, and for at least `seconds`, after one frame to warm up.
FrameTimes time_frames(const std::function<void(const Camera&)>& draw, const Scene& scene, double seconds);

/// Times everything from a camera to finished pixels.
FrameTimes time_frames(Renderer& renderer, const Scene& scene, double seconds);

/// Times only the driver's drawing: culling, sorting, uploading, compiling and reading back are free.
FrameTimes time_frames(GlRenderer& renderer, const Scene& scene, double seconds);

/// Tries instanced and batched drawing, each with the scene's cutouts and with quads,
/// and returns the fastest.
GlOptions fastest_gl_options(const Scene& scene);

/// Such as "batched quads".
std::string describe(const GlOptions& options);

/// Gives Mesa's software drivers this many threads. It has no effect once the first GlRenderer exists.
void set_peer_threads(int threads);

}  // namespace placard
