#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "placard/profile.h"

namespace placard {

enum class Backend {
  kGl,      ///< OpenGL 3.3, through EGL.
  kVulkan,  ///< Vulkan 1.0.
  kWebGl,   ///< WebGL 2, in headless Chromium with SwiftShader.
};

struct BackendTraits {
  Backend backend;
  std::string_view word;     ///< As flags and Python name it.
  std::string_view name;     ///< As reports name it.
  std::string_view profile;  ///< The built-in profile that it is judged by, unless another is given.
  bool draws_meshes = false;
  bool chooses_device = false;
  bool depth_from_minus_one = false;  ///< Its API has no other range, so its depth cannot be reversed.
  bool runs_in_browser = false;       ///< It is slow to start, and is no peer for speed.
};

/// In the order of Backend. Chromium's SwiftShader has only the 4 bits below the pixel that `spec` asks for.
inline constexpr std::array<BackendTraits, 3> kBackends{
    {{.backend = Backend::kGl, .word = "gl", .name = "OpenGL", .profile = "desktop", .draws_meshes = true},
     {.backend = Backend::kVulkan,
      .word = "vulkan",
      .name = "Vulkan",
      .profile = "desktop",
      .chooses_device = true},
     {.backend = Backend::kWebGl,
      .word = "webgl",
      .name = "WebGL",
      .profile = "spec",
      .depth_from_minus_one = true,
      .runs_in_browser = true}}};

inline const BackendTraits& traits_of(Backend backend) {
  return kBackends.at(static_cast<std::size_t>(backend));
}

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
  Pipeline pipeline{};
};

struct BackendPictures {
  std::string device;
  std::vector<Image> pictures;
};

/// Draws each scene's first frame with a real graphics API, whose shaders do the facing, image selection and
/// alpha test. Throws MachineError, saying what to install, if there is no driver or it lacks a setting.
BackendPictures draw_on_backend(std::span<const Scene> scenes, const BackendOptions& options);

}  // namespace placard
