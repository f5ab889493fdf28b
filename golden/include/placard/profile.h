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

enum class ColorSpace { kEncoded, kLinear };
enum class MipSource { kGiven, kGenerated };
enum class SortKey { kDepth, kDistance, kNone };
enum class SortPoint { kPosition, kCentre };

/// The render state that an engine draws with. The defaults are the pack's plain state.
struct Pipeline {
  int samples = 1;  ///< 1, 2, 4 or 8, at the standard positions or their mirror in y.
  bool alpha_to_coverage = false;
  int anisotropy = 1;
  MipSource mips = MipSource::kGiven;              ///< An asset's own `mips` are always given.
  ColorSpace filter_space = ColorSpace::kEncoded;  ///< Where texels are filtered, tinted, lit and fogged.
  ColorSpace blend_space = ColorSpace::kEncoded;
  bool premultiplied_textures = false;
  bool tested_also_blends = false;  ///< Tested layers are sorted and blended too, and still write depth.
  bool blended_writes_depth = false;
  SortKey sort = SortKey::kDepth;
  bool dither = false;
  SortPoint sort_point = SortPoint::kPosition;  ///< The point of a billboard that `sort` measures.

  bool operator==(const Pipeline&) const = default;
};

/// Scenes join the suite in editions, so that a new one is claimed only by a profile that asks for it.
inline constexpr int kLatestEdition = 2;

struct Profile {
  std::string name;
  Precision precision{};
  Conventions conventions{};
  std::optional<std::set<std::string>> features{};  ///< The features that the engine claims; by default, all.
  Pipeline pipeline{};
  int edition = 1;  ///< It claims the suite's scenes up to this edition.
  /// Whether it claims a scene of another facing that one of its own draws alike.
  bool any_facing = true;
};

/// "desktop", "spec", "unity", or the path of a profile file.
Profile load_profile(const std::string& name = "desktop");

/// The profile as a file holds it, by its differences from `desktop` or `spec`.
std::string json_text(const Profile& profile);

/// What an engine needs in order to draw a scene, by the names that a profile claims. It names no facing
/// where `facings_alike` has any.
std::vector<std::string> features_of(const Scene& scene);

/// If the scene would look the same with another facing in all of its layers, each facing that gives that
/// picture.
std::vector<std::string> facings_alike(const Scene& scene);

}  // namespace placard
