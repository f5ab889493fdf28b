#pragma once

#include "placard/savings.h"

namespace placard::study {

/// The scene's assets with one kind of mesh.
struct Variant {
  std::string name;
  int vertices = 0;
  bool any_size = false;
  std::vector<std::shared_ptr<const Asset>> assets{};  ///< For each layer.

  [[nodiscard]] Variant at_any_size() const;
  [[nodiscard]] Scene applied_to(Scene scene) const;
  [[nodiscard]] double mean_area() const;
};

/// The quad, the assets' own meshes if any has one, the bounding box, and each budget. It also lists the
/// assets.
std::vector<Variant> variants_of(const Scene& scene, const SavingsOptions& options,
                                 std::vector<StudiedAsset>& assets);

}  // namespace placard::study
