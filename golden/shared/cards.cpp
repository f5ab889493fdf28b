#include "golden/shared/cards.h"

#include "base/vectors.h"
#include "billboard/draw/place.h"

namespace placard::golden {

std::array<Vec3, 4> Card::corners() const {
  return {corner, corner + across, corner + across + upward, corner + upward};
}

Vec3 Card::centre() const { return corner + (across + upward) / 2; }

Vec3 in_view(const Vec3& offset, const billboard::View& view) {
  return {dot(offset, view.right), dot(offset, view.up), -dot(offset, view.back)};
}

void for_each_card(std::span<const Instance> instances, const billboard::Shape& shape,
                   const billboard::View& view, const std::function<void(std::size_t, const Card&)>& visit) {
  static const billboard::Place place = billboard::place_for(supported_isas().front());
  billboard::InstanceBatch batch{};
  raster::Cards cards;
  for (std::size_t first = 0; first < instances.size(); first += raster::kBatch) {
    const std::size_t count = std::min(raster::kBatch, instances.size() - first);
    for (std::size_t lane = 0; lane < count; ++lane) batch.set(lane, instances[first + lane], 0);
    place(batch, count, 0, shape, view, cards);
    for (std::size_t lane = 0; lane < count; ++lane) {
      const auto vector = [&](const raster::ViewColumns& columns) {
        return Vec3{columns.x[lane], columns.y[lane], columns.depth[lane]};
      };
      visit(first + lane,
            {vector(cards.corner), vector(cards.across), vector(cards.upward), cards.paint.image[lane]});
    }
  }
}

Card card_of(const Instance& instance, const billboard::Shape& shape, const billboard::View& view) {
  Card placed{};
  for_each_card({&instance, 1}, shape, view, [&](std::size_t /*index*/, const Card& card) { placed = card; });
  return placed;
}

double longest_snap(double depth, const raster::Projection& projection) {
  return billboard::kSnapReach * (projection.perspective ? std::max(depth, 0.0) : 1) *
         length({1 / projection.focal_x, 1 / projection.focal_y, 0});
}

Vec3 to_clip(const Vec3& in_view, double w, const raster::Projection& projection) {
  return {projection.center_x * w + projection.focal_x * in_view.x,
          projection.center_y * w - projection.focal_y * in_view.y, w};
}

}  // namespace placard::golden
