#pragma once

#include "billboard/draw/model_transform.h"
#include "golden/judge/envelope/interval_raster.h"

namespace placard::envelope {

/// One instance of one part of a mesh.
class PosedPart {
 public:
  PosedPart(const ModelPart& part, const Instance& instance, const Model& model);

  /// The triangle that starts at this index, in view space.
  [[nodiscard]] golden::Card card_of(std::size_t first_index) const;
  [[nodiscard]] CardBounds bounds_of(const golden::Card& card, const Tolerances& tolerances) const;
  [[nodiscard]] bool shows_front(const golden::Card& card) const;
  /// The cosine between the light and the normal at an index.
  [[nodiscard]] double lambert_at(std::size_t index) const;

 private:
  const ModelPart& part_;
  const Instance& instance_;
  const Model& model_;
  billboard::ModelTransform transform_;
};

/// One of a mesh's triangles as any device of some precision may draw it. A part that blends may be any
/// colour.
class IntervalTriangle {
 public:
  IntervalTriangle(std::size_t part, std::size_t instance, std::size_t first_index,
                   const Tolerances& tolerances);
  IntervalTriangle(const IntervalTriangle&) = delete;
  IntervalTriangle& operator=(const IntervalTriangle&) = delete;

  /// These are used as IntervalCard's are.
  [[nodiscard]] std::optional<Fragment> cover(int x, int y);
  void shade(Fragment& fragment);

 private:
  using Corners = std::array<double, 3>;

  [[nodiscard]] Plane plane_of(const Corners& values) const;
  [[nodiscard]] Range interpolated(const Corners& values) const;

  const Tolerances& tolerances_;
  const ModelPart& part_;
  const TexelBounds& texels_;
  const Instance& instance_;
  PosedPart pose_;
  CardBounds bounds_;
  IntervalRaster raster_;
  raster::Shading shading_;
  std::array<Corners, 4> color_{};  ///< Each channel's factor.
  std::array<Corners, 2> texel_{};
  Corners lambert_{};
};

}  // namespace placard::envelope
