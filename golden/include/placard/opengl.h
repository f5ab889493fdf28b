#pragma once

#include <memory>
#include <optional>
#include <string>

#include "placard/scene.h"

namespace placard {

struct GlOptions {
  std::optional<Geometry> geometry{};  ///< Overrides every layer's.
  bool instanced = true;               ///< Otherwise each billboard has its own vertices in one buffer.
};

/// Draws a scene on a headless OpenGL driver, with facing, image selection and the alpha test in its own
/// shaders. All of these share one context, so use them from one thread.
class GlRenderer {
 public:
  /// Throws MachineError, saying what to install, if there is no driver.
  explicit GlRenderer(const Scene& scene, const GlOptions& options = {});
  ~GlRenderer();
  GlRenderer(const GlRenderer&) = delete;
  GlRenderer& operator=(const GlRenderer&) = delete;

  /// Culls, sorts and uploads the instances for one camera.
  void prepare(const Camera& camera);
  /// Draws what was prepared, and waits for the driver to finish.
  void draw();
  [[nodiscard]] Image read() const;

  /// The driver's name and version. Throws as the constructor does.
  static std::string driver();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace placard
