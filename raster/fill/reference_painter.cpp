// The fill rules as a plain loop over pixels. Vectors have one lane here.

#define HWY_COMPILE_ONLY_SCALAR

#include <bit>
#include <vector>

#include "raster/fill/canvas.h"
#include "raster/fill/deferred_fragments-inl.h"
#include "raster/setup/fragment-inl.h"

namespace placard::raster {
namespace {

using namespace HWY_NAMESPACE;

class ReferencePainter final : public Painter {
 public:
  explicit ReferencePainter(bool srgb) : srgb_(srgb) {}

  void begin(const Box& area, const Projection& projection, Color background) override {
    area_ = area;
    range_ = DepthRange::of(projection);
    pixels_.assign(static_cast<std::size_t>(area.width()) * area.height(),
                   {splat(std::bit_cast<std::int32_t>(background))});
    drew_ = false;
  }

  void lay(const Backdrop& backdrop, int samples) override {
    for (int y = 0; y < area_.height(); ++y) {
      for (int x = 0; x < area_.width(); ++x) {
        Pixel& pixel = at(area_.left + x, area_.top + y);
        if (backdrop.color.pixels != nullptr)
          pixel.color = splat(std::bit_cast<std::int32_t>(backdrop.color.row(y / samples)[x / samples]));
        if (backdrop.depth.pixels != nullptr)
          pixel.nearness = nearness_of(backdrop.depth.row(y / samples)[x / samples], range_.perspective);
      }
    }
  }

  void blend_by(const Blending& blending) override {
    blending_ = blending;
    deferred_.assign(blending.defers_triangles ? pixels_.size() : 0, {});
  }

  bool hides(const Box& /*box*/, float /*nearest*/) override { return false; }

  void draw(const Primitives& primitives, const Material& material) override {
    for (std::size_t lane = 0; lane < primitives.count; ++lane) {
      const Box box = intersection(primitives.box(lane), area_);
      for (int y = box.top; y < box.bottom && !box.empty(); ++y) {
        const Span<Doubles> row{splat(1.0 * box.left), splat(1.0 * box.right)};
        const Span<Doubles> span = covered_span(primitives.edges, OnePrimitive{lane}, splat(1.0 * y), row);
        for (int x = static_cast<int>(hn::GetLane(span.begin)); x < hn::GetLane(span.end); ++x) {
          draw_fragment(primitives, lane, material, x, y);
        }
      }
    }
  }

  void read_winners(const Winners& out) override {
    for (int y = 0; y < area_.height(); ++y) {
      for (int x = 0; x < area_.width(); ++x) {
        const Pixel& pixel = at(area_.left + x, area_.top + y);
        write_winner(out, x, y, pixel.nearness, pixel.order, range_.perspective);
      }
    }
  }

  bool finish(const ImageView& out) override {
    for (std::size_t k = 0; k < deferred_.size(); ++k)
      deferred_[k].release_all(blending_.least_transmittance, pixels_[k].accumulator);
    for (int y = 0; y < out.height; ++y) {
      for (int x = 0; x < out.width; ++x) {
        const Pixel& pixel = at(area_.left + x, area_.top + y);
        out.row(y)[x] = std::bit_cast<Color>(hn::GetLane(pixel.accumulator.over(pixel.color, srgb_)));
      }
    }
    return drew_;
  }

 private:
  struct Pixel {
    Ints color;
    float nearness = kNothingDrawn;
    std::int32_t order = Winners::kNoInstance;
    std::int32_t triangle = 0;
    Accumulator accumulator = Accumulator::clear();

    DepthArrays<true> depth() { return {&nearness, &order, &triangle}; }
  };

  Pixel& at(int x, int y) {
    return pixels_[static_cast<std::size_t>(y - area_.top) * area_.width() + x - area_.left];
  }

  void draw_fragment(const Primitives& primitives, std::size_t lane, const Material& material, int x, int y) {
    const OnePrimitive read{lane};
    const Offset offset{to_floats(splat(x - primitives.left[lane])),
                        to_floats(splat(y - primitives.top[lane]))};
    const Floats nearness = DepthPlane::of(primitives, read).at(offset);
    Pixel& pixel = at(x, y);
    if (!any(range_.contains(nearness))) return;
    const Depth<> depth{nearness, read(primitives.paint.order),
                        material.triangles ? read(primitives.triangle) : splat(0)};
    if (!any(pixel.depth().test(0, depth))) return;

    const TexturePoint point = Surface::of(primitives, read).at(offset);
    if (primitives.deepest_lod[lane] < cutout_lod_limit(material) &&
        !any(inside(material.cutout->of(primitives.paint.image[lane]).outline,
                    uv_of(*material.atlas, read(primitives.paint.image), point.s, point.t)))) {
      return;
    }

    const Sample sample = PlainFragments{primitives, read, material, offset, point, nearness}.sample(
        shader_, range_.perspective);
    const Tint tint = Tint::of(read(primitives.paint.tint));
    if (hn::GetLane(tint.alpha(sample)) < material.least_alpha()) return;
    drew_ = true;

    if (!material.blended()) {
      pixel.color = tint.opaque(sample);
      pixel.depth().write(0, first_lanes(1), depth);
    } else {
      blend(sample, tint, nearness, material, pixel);
    }
  }

  void blend(const Sample& sample, const Tint& tint, Floats nearness, const Material& material,
             Pixel& pixel) {
    const Floats hiding = BlendedFragment::hiding_of(material.alpha);
    const auto fragment = BlendedFragment::of(sample, tint, tint.alpha(sample), hiding);
    if (blending_.defers_triangles) {
      DeferredFragments& deferred = deferred_[&pixel - pixels_.data()];
      if (material.triangles) {
        deferred.insert(fragment, nearness);
        pixel.depth().write(0, DeferredFragments::hides_all(tint.alpha(sample), hiding),
                            {nearness, splat(DeferredFragments::kLastOrder), splat(0)});
        return;
      }
      deferred.release(first_lanes(1), nearness, blending_.least_transmittance, pixel.accumulator);
    }
    if (!any(pixel.accumulator.saturated(blending_.least_transmittance)))
      pixel.accumulator.blend_under(fragment);
  }

  Box area_;
  Blending blending_;
  DepthRange range_;
  std::vector<Pixel> pixels_;
  std::vector<DeferredFragments> deferred_;
  Shader shader_;
  bool srgb_;
  bool drew_ = false;
};

}  // namespace

std::unique_ptr<Painter> make_reference_painter(bool srgb) {
  return std::make_unique<ReferencePainter>(srgb);
}

}  // namespace placard::raster
