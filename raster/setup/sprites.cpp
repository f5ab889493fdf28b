#include "raster/setup/sprites.h"

#include "raster/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/setup/sprites.cpp"
#include <hwy/foreach_target.h>

#include "raster/setup/fragment-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

FoundSprites find_sprites(const Cards& cards, const Projection& projection, const Atlas& atlas,
                          const Box& area, BoxColumns& boxes) {
  // In pixels. All the errors together must be lost when half a texel is rounded to single precision.
  constexpr double kTolerance = 0x1p-29;
  Column<float> widths;
  Column<float> heights;
  for (std::size_t i = 0; i < cards.count; i += kLanes) {
    // Spare lanes may hold image numbers of another atlas.
    const Ints image = select(first_lanes(static_cast<int>(cards.count - i)), load(&cards.paint.image[i]),
                              splat(cards.paint.image[0]));
    const ImageSize size = ImageSize::of(atlas, image);
    store(size.width, &widths[i]);
    store(size.height, &heights[i]);
  }

  const DepthRange range = DepthRange::of(projection);
  const Doubles focal_x = splat(projection.focal_x);
  const Doubles focal_y = splat(projection.focal_y);
  FoundSprites found;
  for (std::size_t i = 0; i < cards.count; i += kDoubleLanes) {
    const Doubles width = load_widened(&widths[i]);
    const Doubles height = load_widened(&heights[i]);
    // Pixels' centres are at whole numbers, so a sprite's corner is half a pixel before its first column.
    const Doubles x = splat(projection.center_x + 0.5) + focal_x * load(&cards.corner.x[i]);
    const Doubles y = splat(projection.center_y + 0.5) - focal_y * load(&cards.corner.y[i]);
    const Doubles left = round_to(x, 1);
    const Doubles bottom = round_to(y, 1);
    const Doubles error =
        hn::Abs(x - left) + hn::Abs(y - bottom) + hn::Abs(focal_x * load(&cards.across.x[i]) - width) +
        hn::Abs(focal_y * load(&cards.across.y[i])) + hn::Abs(focal_x * load(&cards.upward.x[i])) +
        hn::Abs(focal_y * load(&cards.upward.y[i]) - height) + (width - hn::Floor(width)) +
        (height - hn::Floor(height));
    const Doubles lean = hn::Abs(load(&cards.across.depth[i])) + hn::Abs(load(&cards.upward.depth[i]));
    const Doubles nearness = hn::Neg(hn::PromoteTo(kD, hn::DemoteTo(kNarrowF, load(&cards.corner.depth[i]))));
    const DoubleMask fits =
        hn::And(hn::Min(width, height) > splat(0.0), hn::Max(width, height) <= splat(1.0 * kLongestSprite));
    const DoubleMask in_depth =
        hn::And(nearness > splat(double{range.farthest}), nearness < splat(double{range.nearest}));
    const DoubleMask is_sprite =
        hn::And(hn::And(error < splat(kTolerance), lean == splat(0.0)), hn::And(fits, in_depth));
    const Doubles right = left + width;
    const Doubles top = bottom - height;
    const DoubleMask in_area = hn::And(hn::And(left<splat(1.0 * area.right), right> splat(1.0 * area.left)),
                                       hn::And(top<splat(1.0 * area.bottom), bottom> splat(1.0 * area.top)));
    const DoubleMask drawn = hn::And(is_sprite, in_area);
    store(hn::IfThenElseZero(drawn, left), &boxes.left[i]);
    store(hn::IfThenElseZero(drawn, top), &boxes.top[i]);
    store(hn::IfThenElseZero(drawn, right), &boxes.right[i]);
    store(hn::IfThenElseZero(drawn, bottom), &boxes.bottom[i]);
    found.all |= lane_bits(kD, is_sprite) << i;
    found.in_area |= lane_bits(kD, drawn) << i;
  }
  const std::uint32_t used = (1U << cards.count) - 1;
  return {found.all & used, found.in_area & used};
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace placard::raster {

FindSprites find_sprites_for(Isa isa) { return PLACARD_FOR_ISA(isa, find_sprites); }

void make_cards(const Placements& sprites, const Projection& projection, Cards& cards) {
  cards = {
      .count = sprites.count, .corner = {}, .across = {}, .upward = {}, .paint = sprites.paint, .fade = {}};
  for (std::size_t lane = 0; lane < sprites.count; ++lane) {
    const Box box = sprites.box(lane);
    cards.corner.x[lane] = (box.left - 0.5 - projection.center_x) / projection.focal_x;
    cards.corner.y[lane] = (projection.center_y + 0.5 - box.bottom) / projection.focal_y;
    cards.corner.depth[lane] = -sprites.nearest[lane];
    cards.across.x[lane] = box.width() / projection.focal_x;
    cards.upward.y[lane] = box.height() / projection.focal_y;
  }
}

}  // namespace placard::raster
#endif
