#pragma once

#include "golden/judge/envelope/envelope.h"
#include "placard/compare.h"
#include "placard/renderer.h"

// What `compare` and `explain` share.

namespace placard::golden {

/// One frame, both as Placard draws it and as the envelope's model.
struct Subject {
  Subject(const Scene& scene, const CompareOptions& options, const Rect& region);

  std::vector<std::int32_t> winners;  ///< As `Winners::ids` has them.
  Image expected;
  base::Workers workers;
  envelope::Model model;
};

/// The scene as an engine that loads its own textures has it, or nothing if that is no different. An asset
/// that asks for `clean` keeps it, unless the profile does not claim that.
std::optional<Scene> with_textures_from_files(const Scene& scene, const Profile& profile);
/// A file has only level 0, so such an engine also makes its own levels.
CompareOptions with_generated_mips(CompareOptions options);

inline bool is_masked_out(Color mask) { return (mask.r | mask.g | mask.b) == 0; }
envelope::PixelSet judged_pixels(const Scene& scene, const CompareOptions& options);

AllowedRange whole_levels(const envelope::ColorRange& range);
std::vector<AllowedRange> allowed_ranges(const envelope::Outcomes& outcomes);

}  // namespace placard::golden
