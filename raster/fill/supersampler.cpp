// Anti-aliasing: a frame is drawn with several samples to a pixel, and each tile is averaged as it is
// finished.

#include <vector>

#include "raster/fill/canvas.h"
#include "raster/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/fill/supersampler.cpp"
#include <hwy/foreach_target.h>

#include "raster/shade/composite-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {
namespace {

/// The mean of each of a vector of squares of samples, the first of which starts at (left, top). Each colour
/// counts by its alpha.
template <int kSamples>
HWY_INLINE Ints mean_of(const ImageView& fine, int left, int top, bool srgb) {
  std::array<Ints, kSamples * kSamples> all;
  for (int row = 0; row < kSamples; ++row) {
    const auto* in = reinterpret_cast<const std::int32_t*>(fine.row(top + row) + left);
    Ints* to = &all[row * kSamples];
    if constexpr (kSamples == 2) hn::LoadInterleaved2(kI, in, to[0], to[1]);
    if constexpr (kSamples == 3) hn::LoadInterleaved3(kI, in, to[0], to[1], to[2]);
    if constexpr (kSamples == 4) hn::LoadInterleaved4(kI, in, to[0], to[1], to[2], to[3]);
  }
  const Ints first = all[0];
  Ints differences = splat(0);
  for (const Ints& sample : all) differences = differences | (sample ^ first);
  if (hn::AllTrue(kI, differences == splat(0))) return first;

  Sample sum{splat(0), splat(0), splat(0), splat(0)};
  for (int k = 0; k < kSamples * kSamples; ++k) {
    const Ints alpha = hn::ShiftRight<24>(all[k]) & splat(255);
    const auto weighted = [&](Ints bytes) HWY_ATTR {
      return (srgb ? light_of(bytes & splat(255)) : bytes & splat(255)) * alpha;
    };
    sum = {sum.r + weighted(all[k]), sum.g + weighted(hn::ShiftRight<8>(all[k])),
           sum.b + weighted(hn::ShiftRight<16>(all[k])), sum.a + alpha};
  }
  const Floats total = hn::Max(to_floats(sum.a), splat(1.0F));
  const auto level = [&](Ints weighted) HWY_ATTR {
    const Floats mean = to_floats(weighted) / total;
    return srgb ? encoded(mean * splat(1.0F / kWhiteLight)) : mean;
  };
  const Ints alpha = round_to_ints(to_floats(sum.a) / splat(1.0F * kSamples * kSamples));
  return select(less(splat(0), sum.a),
                pack_rgb(level(sum.r), level(sum.g), level(sum.b)) | hn::ShiftLeft<24>(alpha), first);
}

template <int kSamples>
void average_by(const ImageView& fine, bool srgb, const ImageView& out) {
  for (int y = 0; y < out.height; ++y) {
    auto* row = reinterpret_cast<std::int32_t*>(out.row(y));
    for (int x = 0; x < out.width; x += kLanes) {
      const Ints mean = mean_of<kSamples>(fine, x * kSamples, y * kSamples, srgb);
      if (x + kLanes <= out.width) {
        store(mean, row + x);
      } else {
        std::array<std::int32_t, kLanes> last;
        store(mean, last.data());
        std::copy_n(last.begin(), out.width - x, row + x);
      }
    }
  }
}

}  // namespace

/// `fine` must have room to be read a vector of squares past its end.
void average(const ImageView& fine, int samples, bool srgb, const ImageView& out) {
  assert(samples >= 2 && samples <= 4);
  std::array{average_by<2>, average_by<3>, average_by<4>}[samples - 2](fine, srgb, out);
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace placard::raster {
namespace {

class Supersampler final : public Painter {
 public:
  Supersampler(std::unique_ptr<Painter> fine, int samples, Isa isa, bool srgb)
      : fine_(std::move(fine)), average_(PLACARD_FOR_ISA(isa, average)), samples_(samples), srgb_(srgb) {}

  void begin(const Box& area, const Projection& projection, Color background) override {
    fine_->begin(area, projection, background);
    plain_ = true;
  }
  void lay(const Backdrop& backdrop, int samples) override {
    fine_->lay(backdrop, samples);
    plain_ = backdrop.color.pixels == nullptr;
  }
  void blend_by(const Blending& blending) override { fine_->blend_by(blending); }
  bool hides(const Box& box, float nearest) override { return fine_->hides(box, nearest); }
  void draw(const Primitives& primitives, const Material& material) override {
    fine_->draw(primitives, material);
  }

  [[nodiscard]] bool takes_sprites() const override { return fine_->takes_sprites(); }
  void draw_sprites(Placements& sprites, const Material& material) override {
    fine_->draw_sprites(sprites, material);
  }

  void read_winners(const Winners& out) override {
    const Winners fine{enlarged(out.depth, depth_), enlarged(out.ids, ids_)};
    fine_->read_winners(fine);
    pick_middles(fine.depth, out.depth);
    pick_middles(fine.ids, out.ids);
  }

  bool finish(const ImageView& out) override {
    const ImageView fine = enlarged(out, colors_);
    const bool drew = fine_->finish(fine);
    const bool varies = drew || !plain_;
    if (varies) average_(fine, samples_, srgb_, out);
    for (int y = 0; y < out.height && !varies; ++y) std::fill_n(out.row(y), out.width, colors_[0]);
    return drew;
  }

 private:
  template <class T>
  PixelView<T> enlarged(const PixelView<T>& view, std::vector<T>& memory) const {
    if (view.pixels == nullptr) return {};
    // Averaging reads whole vectors, and so past the last row's end.
    memory.resize(
        std::max(memory.size(), (std::size_t{1} * view.width * view.height + kBatch) * samples_ * samples_));
    return {memory.data(), view.width * samples_, view.height * samples_, view.width * samples_};
  }

  template <class T>
  void pick_middles(const PixelView<T>& fine, const PixelView<T>& out) const {
    for (int y = 0; y < out.height && out.pixels != nullptr; ++y) {
      for (int x = 0; x < out.width; ++x)
        out.row(y)[x] = fine.row(y * samples_ + samples_ / 2)[x * samples_ + samples_ / 2];
    }
  }

  std::unique_ptr<Painter> fine_;
  void (*average_)(const ImageView& fine, int samples, bool srgb, const ImageView& out);
  int samples_;
  bool srgb_;
  bool plain_ = true;  ///< Whether the background is one colour.
  std::vector<Color> colors_;
  std::vector<float> depth_;
  std::vector<std::int32_t> ids_;
};

}  // namespace

std::unique_ptr<Painter> make_supersampler(std::unique_ptr<Painter> fine, int samples, Isa isa, bool srgb) {
  return samples == 1 ? std::move(fine) : std::make_unique<Supersampler>(std::move(fine), samples, isa, srgb);
}

}  // namespace placard::raster
#endif
