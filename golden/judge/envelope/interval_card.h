#pragma once

#include <optional>

#include "golden/judge/envelope/card_bounds.h"
#include "golden/judge/envelope/interval_recolor.h"
#include "golden/judge/envelope/interval_shading.h"
#include "golden/judge/envelope/texel_range.h"

namespace placard::envelope {

/// All that one billboard may give at one pixel.
struct Fragment {
  Chance covers = Chance::kCertain;
  Range u, v;
  Range nearness;
  // The rest is known once it is shaded.
  Range lod{};
  ColorRange color{};             ///< Tinted, with straight alpha.
  Chance shows = Chance::kNever;  ///< Whether it passes the alpha test or, when blended, has any alpha.
  /// Whether a triangle here is so thin that snapping may turn it over, onto its neighbour.
  bool may_fold = false;
};

/// What the cards of one frame share.
struct Tolerances {
  Tolerances(const Model& model, const Precision& precision, double deepest);

  const Model& model;
  Precision precision;
  Range clip;          ///< The nearness of the far and near planes.
  double depth_error;  ///< The depth buffer's error, in nearness.
};

/// One billboard as any device of some precision may draw it.
class IntervalCard {
 public:
  IntervalCard(const CardBounds& bounds, const Instance& instance, const ModelLayer& layer,
               const Tolerances& tolerances);

  /// Returns nothing if the card cannot cover the pixel.
  [[nodiscard]] std::optional<Fragment> cover(int x, int y);
  /// Call it for the fragment that `cover` gave last. Unless `thorough`, it leaves out the colour of one that
  /// cannot show.
  void shade(int x, int y, Fragment& fragment, bool thorough) const;

  /// The images that a device may select: `image_count` of them, counting round from `first_image`.
  int first_image = 0;
  int image_count = 1;

 private:
  /// How much the errors of a triangle's corners may change its gradients, along x and y, as a share of them.
  using Skew = std::array<double, 2>;

  struct Samples {
    ColorRange color, normal;
  };

  void find_images(const Instance& instance);
  [[nodiscard]] Plane side_plane(const raster::MeshPoint& from, const raster::MeshPoint& to) const;
  [[nodiscard]] Skew skew_of(const raster::MeshTriangle& triangle) const;
  [[nodiscard]] Chance side_chance(const Plane& side, int x, int y) const;

  [[nodiscard]] Chance mesh_chance(const Fragment& fragment);
  [[nodiscard]] Range lod_of(int x, int y, const raster::Placement& image) const;
  [[nodiscard]] Range level_of(int x, int y, int image) const;
  [[nodiscard]] Lookup lookup_of(const Fragment& fragment, int image, const Range& level) const;
  [[nodiscard]] Samples samples_of(Lookup lookup, int image) const;
  /// Also sets the fragment's `lod`.
  [[nodiscard]] Samples faded_samples(int x, int y, Fragment& fragment) const;

  const CardBounds& bounds_;
  const ModelLayer& layer_;
  const Tolerances& tolerances_;
  std::array<Plane, 4> sides_;
  Rgba tint_;
  std::optional<IntervalRecolor> recolor_;
  std::optional<IntervalShading> shading_;
  std::optional<Range> fade_place_;  ///< Under a cross-fade: the direction of view, counted in images.
  Skew quad_skew_{}, skew_{};
  std::vector<std::optional<Skew>> mesh_skews_;
  Chance in_mesh_ = Chance::kCertain;
};

}  // namespace placard::envelope
