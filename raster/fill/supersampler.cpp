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

/// The mean of the squares of samples that start at these indices. Each colour counts by its alpha.
HWY_INLINE Ints mean_of(const ImageView& fine, int top, Ints lefts, int samples, bool srgb) {
  const auto sample_at = [&](int row, int column) HWY_ATTR {
    return hn::GatherIndex(kI, reinterpret_cast<const std::int32_t*>(fine.row(top + row)) + column, lefts);
  };
  const Ints first = sample_at(0, 0);
  std::array<Ints, 16> all;
  Ints differences = splat(0);
  for (int k = 0; k < samples * samples; ++k) {
    all[k] = k == 0 ? first : sample_at(k / samples, k % samples);
    differences = differences | (all[k] ^ first);
  }
  if (hn::AllTrue(kI, differences == splat(0))) return first;

  Sample sum{splat(0), splat(0), splat(0), splat(0)};
  for (int k = 0; k < samples * samples; ++k) {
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
  const Ints alpha = round_to_ints(to_floats(sum.a) / splat(static_cast<float>(samples * samples)));
  return select(less(splat(0), sum.a),
                pack_rgb(level(sum.r), level(sum.g), level(sum.b)) | hn::ShiftLeft<24>(alpha), first);
}

}  // namespace

void average(const ImageView& fine, int samples, bool srgb, const ImageView& out) {
  for (int y = 0; y < out.height; ++y) {
    for (int x = 0; x < out.width; x += kLanes) {
      const Ints lefts = hn::Min(hn::Iota(kI, 0) + splat(x), splat(out.width - 1)) * splat(samples);
      std::array<std::int32_t, kLanes> pixels;
      store(mean_of(fine, y * samples, lefts, samples, srgb), pixels.data());
      std::memcpy(static_cast<void*>(out.row(y) + x), pixels.data(),
                  std::min(kLanes, out.width - x) * sizeof(Color));
    }
  }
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
    memory.resize(std::max(memory.size(), std::size_t{1} * view.width * view.height * samples_ * samples_));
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
