// The fast fill. It computes what reference_painter.cpp does,
// and differs only in what it can prove it may skip.

#include "raster/fill/canvas.h"
#include "raster/setup/cards.h"
#include "raster/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/fill/tile_painter.cpp"
#include <hwy/foreach_target.h>

#include "raster/fill/block_fill-inl.h"
#include "raster/fill/speck_fill-inl.h"
#include "raster/fill/stamp_fill-inl.h"
#include "raster/fill/tile_output-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {
namespace {

class TilePainter final : public Painter {
 public:
  TilePainter(SetUp set_up, bool srgb, bool stamps) : set_up_(set_up), uses_stamps_(stamps) {
    tile_.srgb = srgb;
  }

  void begin(const Box& area, const Projection& projection, Color background) override {
    range_ = DepthRange::of(projection);
    projection_ = projection;
    tile_.perspective = projection.perspective;
    tile_.begin(area, background);
    stamps_.begin_tile();
  }

  void lay(const Backdrop& backdrop, int samples) override {
    tile_.backdrop = backdrop;
    tile_.samples = samples;
    // The backdrop's depths may hide whole branches before anything is drawn.
    if (backdrop.depth.pixels != nullptr) tile_.prepare_depth();
  }

  void blend_by(const Blending& blending) override { tile_.blending = blending; }

  bool hides(const Box& box, float nearest) override { return tile_.hides(box, splat(nearest)); }

  void draw(const Primitives& primitives, const Material& material) override {
    assert(!material.triangles || material.shading);
    prepare(primitives, material, &primitives.triangle);
    fill(primitives, material, uses_stamps_ ? stamps_.choose(primitives, material, range_) : 0);
  }

  [[nodiscard]] bool takes_sprites() const override { return uses_stamps_; }

  void draw_sprites(Placements& sprites, const Material& material) override {
    for (std::size_t i = 0; i < sprites.count; i += kLanes) {
      const ImageSize size = ImageSize::of(*material.atlas, load(&sprites.paint.image[i]));
      store(load(&sprites.left[i]) + truncate(size.width), &sprites.right[i]);
      store(load(&sprites.top[i]) + truncate(size.height), &sprites.bottom[i]);
    }
    prepare(sprites, material, nullptr);
    if (stamps_.choose_all(sprites, material))
      return stamps_.draw(sprites, material, (1U << sprites.count) - 1);
    make_cards(sprites, projection_, cards_);
    set_up_(cards_, projection_, material, primitives_);
    const std::uint32_t stamped = stamps_.choose(primitives_, material, range_);
    stamps_.learn(sprites, primitives_, material, stamped);
    fill(primitives_, material, stamped);
  }

  void read_winners(const Winners& out) override {
    drain_specks();
    tile_.prepare_depth();
    for (int y = 0; y < tile_.area.height(); ++y) {
      for (int x = 0; x < tile_.area.width(); ++x) {
        const int pixel = pixel_index(x, y);
        write_winner(out, x, y, tile_.nearness[pixel], tile_.order[pixel], tile_.perspective);
      }
    }
  }

  bool finish(const ImageView& out) override {
    drain_specks();
    material_ = nullptr;
    output_.write(out, projection_.height);
    return tile_.drew;
  }

 private:
  /// The bits below the lowest that is set.
  static std::uint32_t bits_before(std::uint32_t bits) { return ~bits & (bits - 1); }

  HWY_INLINE void prepare(const Placements& batch, const Material& material,
                          const Column<std::int32_t>* triangles) {
    assert(batch.count <= kBatch && material.atlas != nullptr);
    if (&material != material_) drain_specks();
    material_ = &material;
    material.blended() ? tile_.prepare_blending() : tile_.prepare_depth();
    writer_.begin(batch, material, triangles);
  }

  /// `stamped` has a bit for each primitive that has a stamp.
  void fill(const Primitives& primitives, const Material& material, std::uint32_t stamped) {
    if (std::popcount(stamped) == static_cast<int>(primitives.count))
      return stamps_.draw(primitives, material, stamped);
    DrawCall call(primitives, material, range_, tile_.area);
    std::uint32_t others = 0;
    for (std::size_t first = 0; first < primitives.count; first += kLanes)
      others |= specks_.draw(call, first, stamped >> first) << first;
    // The two fills take turns, since blended primitives must stay in order.
    while ((stamped | others) != 0) {
      const std::uint32_t own = stamped & bits_before(others);
      if (own != 0) stamps_.draw(primitives, material, own);
      stamped &= ~own;
      blocks_.draw(call, others & bits_before(stamped));
      others &= ~bits_before(stamped);
    }
  }

  void drain_specks() {
    if (material_ != nullptr) specks_.drain(*material_);
  }

  TileBuffers tile_;
  TileOutput output_{tile_};
  PatchWriter writer_{tile_};
  BlockFill blocks_{tile_, writer_};
  StampFill stamps_{tile_, writer_};
  SpeckFill specks_{tile_};

  DepthRange range_;
  Projection projection_;
  SetUp set_up_;
  bool uses_stamps_;
  /// For sprites that have no stamp yet.
  Cards cards_{};
  Primitives primitives_{};
  const Material* material_ = nullptr;
};

}  // namespace

std::unique_ptr<Painter> make_painter(SetUp set_up, bool srgb, bool stamps) {
  return std::make_unique<TilePainter>(set_up, srgb, stamps);
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace placard::raster {
std::unique_ptr<Painter> make_tile_painter(Isa isa, bool srgb, bool stamps) {
  return PLACARD_FOR_ISA(isa, make_painter)(set_up_for(isa), srgb, stamps);
}
}  // namespace placard::raster
#endif
