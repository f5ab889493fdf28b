#pragma once

#include <functional>
#include <span>

#include "billboard/scene/shape.h"
#include "billboard/scene/view.h"

namespace placard::golden {

/// One billboard in view space, with depth as z. Its point (u, v) is corner + u * across + v * upward.
struct Card {
  Vec3 corner, across, upward;
  int image;

  /// At (0, 0), (1, 0), (1, 1) and (0, 1).
  [[nodiscard]] std::array<Vec3, 4> corners() const;
  [[nodiscard]] Vec3 centre() const;
};

/// Calls `visit(index, card)` for each instance, faced and selected as the renderer does it.
void for_each_card(std::span<const Instance> instances, const billboard::Shape& shape,
                   const billboard::View& view, const std::function<void(std::size_t, const Card&)>& visit);

Card card_of(const Instance& instance, const billboard::Shape& shape, const billboard::View& view);

/// Takes an offset from the eye to view space.
Vec3 in_view(const Vec3& offset, const billboard::View& view);

/// How far `snap` may move a card whose corner is at this depth, in world units, with one sample to a pixel.
double longest_snap(double depth, const raster::Projection& projection);

/// In pixels, with their centres at whole numbers, and times w, which is z.
Vec3 to_clip(const Vec3& in_view, double w, const raster::Projection& projection);

}  // namespace placard::golden
