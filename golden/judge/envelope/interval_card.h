#pragma once

#include "golden/judge/envelope/interval_raster.h"
#include "golden/judge/envelope/interval_recolor.h"
#include "golden/judge/envelope/interval_shading.h"

namespace placard::envelope {

/// One billboard as any device of some precision may draw it.
class IntervalCard {
 public:
  IntervalCard(BillboardId id, const golden::Card& card, const Tolerances& tolerances);
  IntervalCard(const IntervalCard&) = delete;
  IntervalCard& operator=(const IntervalCard&) = delete;

  /// Returns nothing if the card cannot cover the pixel.
  [[nodiscard]] std::optional<Fragment> cover(int x, int y);
  /// Call it for the fragment that `cover` gave last. Unless `thorough`, it leaves out the colour of one that
  /// cannot show.
  void shade(Fragment& fragment, bool thorough);
  /// Some of the colours that the card may have at a pixel which it is known to cover. It may be none.
  [[nodiscard]] ColorRange color_at(int x, int y);
  /// The point of the card at which that fragment is shaded.
  [[nodiscard]] std::array<Range, 2> place() const { return raster_.interpolated(bounds_.u, bounds_.v); }

  /// The images that a device may select: `image_count` of them, counting round from `first_image`.
  int first_image = 0;
  int image_count = 1;

 private:
  struct Samples {
    ColorRange color, normal;
  };

  void find_images(const Instance& instance);
  [[nodiscard]] Chance mesh_chance(const std::array<double, 2>& point, double reach);
  /// Returns the samples that may lie in the cutout, and those that must.
  [[nodiscard]] std::array<PointMask, 2> mesh_coverage(PointMask candidates);

  [[nodiscard]] TexturePlanes planes_of(int image) const;
  [[nodiscard]] Lookup lookup_of(int image) const;
  [[nodiscard]] Samples samples_of(const Lookup& lookup, int image) const;
  /// Also sets the fragment's `lod`.
  [[nodiscard]] Samples faded_samples(Fragment& fragment) const;
  [[nodiscard]] ColorRange shaded(const Samples& samples, const Range& nearness) const;
  /// Returns false if it stops early, since no texel has `least_alpha`.
  bool sample(Fragment& fragment, double least_alpha) const;
  void set_color(const Samples& samples, Fragment& fragment) const;
  void test_alpha(Fragment& fragment) const;

  const Tolerances& tolerances_;
  const golden::RenderState& state_;
  const ModelLayer& layer_;
  const TexelBounds& texels_;
  const Instance& instance_;
  CardBounds bounds_;
  IntervalRaster raster_;
  TexturePlanes first_planes_;  ///< Those of `first_image`.
  Rgba tint_;
  bool is_plain_ = false;  ///< Whether a fragment's colour is just its sample times the tint.
  double least_alpha_;     ///< A texel with less cannot make the fragment show.
  std::optional<IntervalRecolor> recolor_;
  std::optional<IntervalShading> shading_;
  std::optional<Range> fade_place_;  ///< Under a cross-fade: the direction of view, counted in images.
  std::vector<std::optional<Skew>> mesh_skews_;
};

}  // namespace placard::envelope
