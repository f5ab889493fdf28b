#include "billboard/draw/layer_probe.h"

namespace placard::billboard {

std::optional<std::uint64_t> LayerProbe::discarded_fragments(std::span<const PreparedLayer> layers,
                                                             const View& view, const std::stop_token& stop) {
  before_ = counter_->counts();
  const raster::Box frame{0, 0, view.projection.width, view.projection.height};
  for (int top = 0; top < frame.bottom; top += raster::kTileHeight) {
    for (int left = 0; left < frame.right; left += raster::kTileWidth) {
      begin(intersection(frame, {left, top, left + raster::kTileWidth, top + raster::kTileHeight}),
            view.projection, {});
      walk_.begin(layers, view, area_, *this, stop);
      walk_.draw_tested();
      walk_.draw_blended();
      if (found()) return std::nullopt;
    }
  }
  return counter_->counts().fragments - before_.fragments;
}

void LayerProbe::begin(const raster::Box& area, const raster::Projection& projection, Color /*background*/) {
  area_ = area;
  projection_ = projection;
}

void LayerProbe::draw(const raster::Primitives& primitives, const raster::Material& material) {
  raster::Box reach{area_.right, area_.bottom, area_.left, area_.top};
  for (std::size_t lane = 0; lane < primitives.count; ++lane) {
    const raster::Box box = intersection(primitives.box(lane), area_);
    if (box.empty()) continue;
    reach = {std::min(reach.left, box.left), std::min(reach.top, box.top), std::max(reach.right, box.right),
             std::max(reach.bottom, box.bottom)};
  }
  // Counting is slow, so large primitives are taken a few rows at a time.
  constexpr int kRows = 8;
  for (int top = reach.top; top < reach.bottom && !found(); top += kRows) {
    counter_->begin({reach.left, top, reach.right, std::min(top + kRows, reach.bottom)}, projection_, {});
    counter_->draw(primitives, material);
  }
}

}  // namespace placard::billboard
