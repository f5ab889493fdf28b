#pragma once

#include <cstdint>

#include "placard/image.h"

namespace placard {

/// How a texture is read. Only `kTrilinear` uses mip levels.
enum class Filter { kTrilinear, kBilinear, kNearest };

/// What a fragment's alpha does: keep or discard it, lay it over the picture, or add it.
enum class AlphaMode { kTest, kBlend, kAdd };

/// What a mesh's texture gives beyond its edge.
enum class Wrap { kClamp, kRepeat, kMirror };

/// What each pixel's nearest tested fragment is. Either view may be left absent.
struct Winners {
  static constexpr std::int32_t kNoInstance = -1;

  PixelView<float> depth{};  ///< Its view depth, or infinity.
  /// Its instance's place in the scene, counting from 0 through all layers, or kNoInstance.
  PixelView<std::int32_t> ids{};
};

/// What a frame is drawn over. Either view may be left absent, or be the very memory that is drawn into.
struct Backdrop {
  PixelView<const Color> color{};  ///< In place of the scene's background.
  /// View depths, which hide all that is no nearer. Infinity and NaN hide nothing.
  PixelView<const float> depth{};

  [[nodiscard]] Backdrop part(const Rect& rect) const { return {color.part(rect), depth.part(rect)}; }
};

/// The work that a GPU would be given for one frame.
struct FragmentCounts {
  std::uint64_t fragments = 0;     ///< Pixels covered by the geometry, before any depth or alpha test.
  std::uint64_t alpha_passed = 0;  ///< The fragments that pass the alpha test or, if blended, have any alpha.
  std::uint64_t shaded_lanes = 0;  ///< Four for each aligned 2x2 block that a triangle touches.

  /// The fragments that pass a depth test made before shading, when tested billboards are drawn from near to
  /// far by their positions' view depth, and blended ones after them.
  std::uint64_t after_depth = 0;

  FragmentCounts& operator+=(const FragmentCounts& other) {
    fragments += other.fragments;
    alpha_passed += other.alpha_passed;
    shaded_lanes += other.shaded_lanes;
    after_depth += other.after_depth;
    return *this;
  }
  bool operator==(const FragmentCounts&) const = default;
};

}  // namespace placard
