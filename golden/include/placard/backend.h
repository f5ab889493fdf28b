#pragma once

#include <span>
#include <string>
#include <vector>

#include "placard/profile.h"

namespace placard {

enum class Backend {
  kGl,      ///< OpenGL 3.3, through EGL.
  kVulkan,  ///< Vulkan 1.0.
  kWebGl,   ///< WebGL 2, in headless Chromium with SwiftShader.
};

/// How a back end finds the level of detail. All are honest, so that one driver can stand in for others.
enum class LodFormula {
  kDriver,
  kEllipse,           ///< By the long axis of the pixel's footprint, as Direct3D 11 prescribes.
  kEllipseEstimated,  ///< The same, with the length of the axis (a, b) taken as max + min / 3.
};

struct BackendOptions {
  Backend backend = Backend::kGl;
  std::string device{};  ///< Part of a Vulkan device's name. By default, a GPU before a software driver.
  Conventions conventions{};
  LodFormula lod_formula = LodFormula::kDriver;
};

struct BackendPictures {
  std::string device;
  std::vector<Image> pictures;
};

/// Draws each scene's first frame with a real graphics API, whose shaders do the facing, image selection and
/// alpha test. Throws MachineError, saying what to install, if there is no driver.
BackendPictures draw_on_backend(std::span<const Scene> scenes, const BackendOptions& options);

}  // namespace placard
