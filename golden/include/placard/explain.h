#pragma once

#include <array>

#include "placard/compare.h"

namespace placard {

/// A billboard or a mesh that may cover a pixel. Each pair is the least and the most that the profile allows.
struct Candidate {
  enum class Fate { kShows, kMayShow, kDiscarded };

  std::size_t layer = 0;
  std::size_t instance = 0;
  std::vector<int> images{};  ///< More than one only at the angle where they switch, and none for a mesh.
  AlphaMode mode = AlphaMode::kTest;
  double cutoff = 0;
  bool on_an_edge = false;  ///< Whether the pixel is at an edge of its geometry, or at the near or far plane.
  Fate fate = Fate::kDiscarded;
  std::array<double, 2> u{}, v{}, lod{}, alpha{}, depth{};
  AllowedRange color{};  ///< After the tint, and not premultiplied.
};

struct Explanation {
  int x = 0;
  int y = 0;
  Color color{};  ///< Placard's own.
  std::string profile{};
  std::vector<Candidate> candidates{};  ///< From near to far, leaving out what is certainly hidden.
  std::vector<AllowedRange> allowed{};
};

Explanation explain(const Scene& scene, int x, int y, const CompareOptions& options = {});
std::string describe(const Explanation& explanation);

}  // namespace placard
