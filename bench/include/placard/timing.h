#pragma once

#include <functional>
#include <string>
#include <vector>

#include "placard/backend.h"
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

struct PeerTimes {
  std::string driver;
  std::string method;  ///< Such as "batched quads".
  FrameTimes times;
  Image picture{};  ///< From the first camera.
};

/// Times a back end at its best: instanced or batched, with the scene's cutouts or with quads. Culling,
/// sorting, uploading, compiling and reading back are free.
PeerTimes time_peer(const Scene& scene, const BackendOptions& backend, double seconds);

/// Gives Mesa's software drivers this many threads. It has no effect once one has been used.
void set_peer_threads(int threads);

}  // namespace placard
