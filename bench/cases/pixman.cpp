// pixman as a peer. Tinting, testing, projecting and sorting into bands are free; clearing the frame is not.

#include <pixman.h>

#include <bit>

#include "base/workers.h"
#include "bench/cases/blits.h"
#include "bench/cases/cases.h"

namespace placard::cases {
namespace {

using PixmanImage = std::unique_ptr<pixman_image_t, decltype(&pixman_image_unref)>;

/// Shares the view's memory. Each colour channel is treated alike, so their order does not matter.
PixmanImage pixman_image_of(const ImageView& view) {
  return {pixman_image_create_bits(PIXMAN_a8r8g8b8, view.width, view.height,
                                   reinterpret_cast<std::uint32_t*>(view.pixels),
                                   static_cast<int>(view.stride * sizeof(Color))),
          pixman_image_unref};
}

/// Some rows of the frame, with the blits that touch them. Threads may not share pixman's images.
class PixmanBand {
 public:
  PixmanBand(BlitList& list, Image& frame, int top, int bottom)
      : list_(list),
        rows_(frame.view().part({0, top, frame.width(), bottom - top})),
        target_(pixman_image_of(rows_)) {
    for (Image& stamp : list.stamps) stamps_.push_back(pixman_image_of(stamp.view()));
    for (const auto [stamp, x, y] : list.blits) {
      if (y < bottom && y + list.stamps[stamp].height() > top) blits_.push_back({stamp, x, y - top});
    }
  }

  void draw() const {
    pixman_fill(pixman_image_get_data(target_.get()), rows_.width, 32, 0, 0, rows_.width, rows_.height,
                std::bit_cast<std::uint32_t>(list_.background));
    for (const auto [stamp, x, y] : blits_) {
      pixman_image_composite32(list_.adds ? PIXMAN_OP_ADD : PIXMAN_OP_OVER, stamps_[stamp].get(), nullptr,
                               target_.get(), 0, 0, 0, 0, x, y, list_.stamps[stamp].width(),
                               list_.stamps[stamp].height());
    }
  }

 private:
  const BlitList& list_;
  ImageView rows_;
  PixmanImage target_;
  std::vector<PixmanImage> stamps_;
  std::vector<Blit> blits_;
};

FrameTimes time_bands(const Scene& scene, BlitList& list, Image& frame, int threads, int count,
                      double seconds) {
  std::vector<PixmanBand> bands;
  bands.reserve(count);
  for (int k = 0; k < count; ++k)
    bands.emplace_back(list, frame, scene.height * k / count, scene.height * (k + 1) / count);
  const base::Workers workers(threads);
  return time_frames(
      [&](const Camera& /*camera*/) {
        workers.for_each(bands.size(), [&](std::size_t k, int /*worker*/) { bands[k].draw(); });
      },
      scene, seconds);
}

}  // namespace

Timer pixman_timer(int threads, const std::vector<int>& band_counts, double seconds) {
  return [=](const Scene& scene, benchmark::State& state) {
    BlitList list = blits_of(scene);
    Image frame(scene.width, scene.height);
    FrameTimes best;
    for (const int count : band_counts) {
      FrameTimes times = time_bands(scene, list, frame, threads, std::min(count, scene.height),
                                    seconds / static_cast<double>(band_counts.size()));
      if (!best.samples.empty() && best.median() <= times.median()) continue;
      best = std::move(times);
      state.SetLabel("bands: " + std::to_string(count));
    }
    for (Color& pixel : frame.pixels()) pixel = unpremultiplied(pixel);
    count_difference(scene, frame, state);
    return best;
  };
}

}  // namespace placard::cases
