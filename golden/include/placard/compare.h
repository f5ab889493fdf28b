#pragma once

#include <optional>
#include <string>
#include <vector>

#include "placard/profile.h"
#include "placard/progress.h"

namespace placard {

enum class Grade {
  kIdentical,
  kWithinDesktop,
  kWithinSpec,     ///< Within `spec`, but not within `desktop`.
  kWithinProfile,  ///< Only within a profile of the user's that is looser than `spec`.
  kWrong,
};

/// Every colour from `low` to `high` in each channel. Where alpha is under 255, colour is premultiplied.
struct AllowedRange {
  Color low, high;
};

struct OffendingPixel {
  int x = 0;
  int y = 0;
  Color expected{}, actual{};
  std::vector<AllowedRange> allowed{};
};

struct Suspect {
  std::size_t layer = 0;
  std::size_t instance = 0;
  std::uint64_t pixels = 0;
};

/// How much the profile left open, over the pixels that a billboard may cover. A large frame is sampled by
/// tiles.
struct Tightness {
  std::uint64_t covered = 0;
  double undecided = 0;   ///< The share at which more than one fragment may show.
  double mean_range = 0;  ///< The width, in levels, of a pixel's widest allowed range.

  [[nodiscard]] bool proves_little() const { return covered == 0 || undecided > 0.5 || mean_range > 64; }
};

/// A fault or a legal setting that would give a picture.
struct Cause {
  std::string id;  ///< It stays the same from release to release. A setting's is its key in a profile.
  std::string text;

  bool operator==(const Cause&) const = default;
};

struct Verdict {
  bool passed = false;  ///< Whether every pixel is within the profile.
  Grade grade = Grade::kWrong;
  std::string profile{};
  std::uint64_t differing = 0;  ///< Pixels that differ from Placard's.
  std::uint64_t offending = 0;  ///< Pixels outside the profile.
  Tightness tightness{};
  Image expected{};  ///< Placard's picture, with each pixel that the profile does not allow moved to one that
                     ///< it does.

  // These describe a failure.
  std::optional<OffendingPixel> worst{};
  std::vector<Suspect> suspects{};  ///< The few billboards with the most offending pixels.
  std::string likely_cause{};       ///< The words of `causes`. Empty if none fits.
  /// Opaque at each offending pixel, and clear elsewhere. It runs from yellow to purple with the error.
  Image offenders{};
  bool is_diagnosed = false;          ///< Whether causes were sought.
  std::vector<Cause> causes{};        ///< Together they explain the picture.
  std::vector<Cause> alternatives{};  ///< Each of these would explain it too.

  /// Whether it was judged with the textures as their files have them, where the scene left `prepare` open.
  bool textures_from_files = false;
};

struct CompareOptions {
  Profile profile = load_profile();
  std::size_t frame = 0;
  std::optional<int> threads{};
  bool diagnose = true;
  Progress on_progress{};
  /// If given, only the pixels that are not black in it are judged. It has the scene's size.
  std::shared_ptr<const Image> mask{};
};

/// Throws InputError unless the picture has the scene's size.
void check_picture_size(const Scene& scene, const Image& picture);

/// Throws InputError unless the mask has the scene's size, and some pixel that is not black.
void check_mask(const Scene& scene, const Image& mask);

/// Is `picture` something that a device within the profile may draw for the scene? Throws InputError if its
/// size is not the scene's.
Verdict compare(const Scene& scene, const Image& picture, const CompareOptions& options = {});

/// Such as "within spec only".
std::string describe_grade(const Verdict& verdict);
/// The grade and all else in a verdict, as lines of text.
std::string describe(const Verdict& verdict);

}  // namespace placard
