#include "billboard/draw/sprite_route.h"

#include <algorithm>
#include <bit>

namespace placard::billboard {
namespace {

constexpr int kChances = 2;

}  // namespace

void SpriteRoute::begin(std::span<const PreparedLayer> layers, const View& view, const raster::Box& area,
                        raster::Canvas& canvas) {
  layers_ = layers;
  view_ = &view;
  area_ = area;
  canvas_ = &canvas;
  first_images_.assign(1, 0);
  chances_.clear();
  for (const PreparedLayer& layer : layers) {
    const std::size_t images = layer.mesh ? 0 : layer.material->atlas->image_count();
    const bool open = canvas.takes_sprites() && !layer.mesh &&
                      raster::may_have_sprites(view.projection, *layer.material) &&
                      first_images_.back() + images <= kSpriteFlag >> kImageShift;
    first_images_.push_back(first_images_.back() + (open ? images : 0));
    chances_.push_back(open ? kChances : 0);
  }
}

std::uint32_t SpriteRoute::find(const raster::Cards& cards, std::uint32_t layer) {
  const raster::FoundSprites found =
      find_(cards, view_->projection, *layers_[layer].material->atlas, area_, boxes_);
  // A leaf in which only some are sprites costs both ways.
  chances_[layer] = found.all == (1U << cards.count) - 1 ? kChances : chances_[layer] - 1;
  in_area_ = found.in_area;
  return found.all;
}

void SpriteRoute::enqueue(const raster::Cards& cards, std::uint32_t layer, bool blended,
                          std::uint64_t least_key, InstanceQueue& queue) const {
  const std::uint32_t corner = kSpriteFlag + (first_images_[layer] << kImageShift) +
                               (raster::kLongestSprite - area_.left) +
                               (static_cast<std::uint32_t>(raster::kLongestSprite - area_.top) << kTopShift);
  queue.add(in_area_, least_key, [&](std::size_t lane) -> WaitingInstance {
    const auto word = [&](const Column<std::int32_t>& column) {
      return static_cast<std::uint32_t>(column[lane]);
    };
    return {sort_key_of(static_cast<float>(cards.corner.depth[lane]), cards.paint.order[lane], blended),
            corner + word(boxes_.left) + (word(boxes_.top) << kTopShift) +
                (word(cards.paint.image) << kImageShift),
            word(cards.paint.tint)};
  });
}

void SpriteRoute::draw_at_once(const raster::Cards& cards, std::uint32_t layer) {
  if (in_area_ == 0) return;
  sprites_.paint.image.fill(cards.paint.image[0]);
  std::size_t count = 0;
  for (std::uint32_t rest = in_area_; rest != 0; rest &= rest - 1, ++count) {
    const std::size_t lane = std::countr_zero(rest);
    sprites_.left[count] = boxes_.left[lane];
    sprites_.top[count] = boxes_.top[lane];
    sprites_.nearest[count] = -static_cast<float>(cards.corner.depth[lane]);
    sprites_.paint.image[count] = cards.paint.image[lane];
    sprites_.paint.tint[count] = cards.paint.tint[lane];
    sprites_.paint.order[count] = cards.paint.order[lane];
  }
  sprites_.count = count;
  canvas_->draw_sprites(sprites_, *layers_[layer].material);
}

std::size_t SpriteRoute::draw(std::span<const WaitingInstance> entries, bool blended) {
  const auto number_of = [](const WaitingInstance& entry) {
    return (entry.layer - kSpriteFlag) >> kImageShift;
  };
  const auto next_layer = std::ranges::upper_bound(first_images_, number_of(entries[0]));
  const std::uint32_t first_image = next_layer[-1];
  const std::uint32_t images = *next_layer - first_image;
  const int left = area_.left - raster::kLongestSprite;
  const int top = area_.top - raster::kLongestSprite;
  sprites_.paint.image.fill(0);
  std::size_t count = 0;
  for (const WaitingInstance entry : entries.first(std::min(kBatch, entries.size()))) {
    // An entry without the flag has a number past all of them.
    const std::uint32_t image = number_of(entry) - first_image;
    if (image >= images) break;
    sprites_.left[count] = left + static_cast<int>(entry.layer % (1 << kTopShift));
    sprites_.top[count] = top + static_cast<int>(entry.layer % (1 << kImageShift) >> kTopShift);
    sprites_.nearest[count] = -depth_of(entry.sort_key);
    sprites_.paint.image[count] = static_cast<std::int32_t>(image);
    sprites_.paint.tint[count] = static_cast<std::int32_t>(entry.index);
    sprites_.paint.order[count++] = order_of(entry.sort_key, blended);
  }
  sprites_.count = count;
  canvas_->draw_sprites(sprites_, *layers_[next_layer - first_images_.begin() - 1].material);
  return count;
}

}  // namespace placard::billboard
