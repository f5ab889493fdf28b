#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "placard/scene.h"

namespace placard {

/// How far a device may stray from exact arithmetic.
struct Precision {
  double snap_error = 0;       ///< The error in a vertex on the screen, in pixels.
  double float_error = 0;      ///< The vertex transform's error, relative to the numbers in it.
  double world_extent = 0;     ///< An eye this far from the origin may go through single precision.
  double angle_error = 0;      ///< The error in a sine or cosine, and in an arctangent in radians.
  int depth_bits = 0;          ///< The bits of a fixed-point depth buffer.
  double sub_texel_error = 0;  ///< The error in a place within a mip level, in its texels.
  double lod_error = 0;        ///< The error in the level of detail, in levels.
  bool lod_estimated =
      false;                ///< Whether a derivative's length may be estimated as loosely as the APIs allow.
  double filter_error = 0;  ///< The error of filtering. This and the next two are in 8-bit levels.
  double blend_error = 0;   ///< The error that each blended layer adds.
  double output_error = 0;  ///< The error of the conversion to 8 bits.
  bool lod_by_ellipse = false;  ///< Whether the level may follow the long axis of the pixel's footprint.

  bool operator==(const Precision&) const = default;
};

/// What a correct engine may do in its own way.
struct Conventions {
  bool later_wins_ties = false;  ///< At equal depth, the fragment later in the file shows.
  bool linear_color = false;    ///< Texels, tints and the background are sRGB, and are mixed as linear light.
  bool reversed_depth = false;  ///< The depth buffer is floating-point, with 0 at the far plane.
  bool ignore_alpha = false;    ///< The picture's alpha means nothing, and its background is opaque.

  bool operator==(const Conventions&) const = default;
};

struct Profile {
  std::string name;
  Precision precision{};
  Conventions conventions{};
  std::optional<std::set<std::string>> features{};  ///< The features that the engine claims; by default, all.
};

/// "desktop", "spec", "unity", or the path of a profile file.
Profile load_profile(const std::string& name = "desktop");

/// What an engine needs in order to draw a scene, by the names that a profile claims.
std::vector<std::string> features_of(const Scene& scene);

}  // namespace placard
