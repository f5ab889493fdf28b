// The fill rules as a plain loop over pixels. Vectors have one lane here.

#define HWY_COMPILE_ONLY_SCALAR

#include <bit>
#include <vector>

#include "raster/canvas.h"
#include "raster/composite-inl.h"
#include "raster/fragment-inl.h"

namespace placard::raster {
namespace {

using namespace HWY_NAMESPACE;  // NOLINT(*-using-namespace)

class ReferencePainter final : public Painter {
 public:
  void begin(const Box& area, const Projection& projection) override {
    area_ = area;
    range_ = DepthRange::of(projection);
    pixels_.assign(static_cast<std::size_t>(area.width()) * area.height(), {});
    drew_ = false;
  }

  bool hides(const Box& /*box*/, float /*nearest*/) override { return false; }

  void draw(const Quads& quads, const Material& material) override {
    for (std::size_t lane = 0; lane < quads.count; ++lane) {
      const Box box = intersection(quads.bounds(lane), area_);
      for (int y = box.top; y < box.bottom && !box.empty(); ++y) {
        const Span span = covered_span(quads, OneQuad{lane}, splat(1.0 * y),
                                       {splat(1.0 * box.left), splat(1.0 * box.right)});
        for (int x = static_cast<int>(hn::GetLane(span.begin)); x < hn::GetLane(span.end); ++x) {
          draw_fragment(quads, lane, material, x, y);
        }
      }
    }
  }

  bool finish(Color background, const ImageView& out) override {
    for (int y = 0; y < out.height; ++y) {
      for (int x = 0; x < out.width; ++x) {
        const Pixel& pixel = at(area_.left + x, area_.top + y);
        const std::int32_t backdrop =
            pixel.nearness == kNothingDrawn ? std::bit_cast<std::int32_t>(background) : pixel.color;
        out.row(y)[x] =
            std::bit_cast<Color>(hn::GetLane(unveil(&pixel.veil, splat(pixel.alpha), splat(backdrop))));
      }
    }
    return drew_;
  }

 private:
  struct Pixel {
    float nearness = kNothingDrawn;
    std::int32_t order = 0;
    std::int32_t color = 0;
    float alpha = 0;
    Veil veil = kClearVeil;
  };

  Pixel& at(int x, int y) {
    return pixels_[static_cast<std::size_t>(y - area_.top) * area_.width() + x - area_.left];
  }

  void draw_fragment(const Quads& quads, std::size_t lane, const Material& material, int x, int y) {
    const OneQuad read{lane};
    const Offset offset{to_floats(splat(x - quads.left[lane])), to_floats(splat(y - quads.top[lane]))};
    const Floats nearness = DepthPlane::of(quads, read).at(offset);
    Pixel& pixel = at(x, y);
    if (!any(range_.contains(nearness))) return;
    if (!in_front(hn::GetLane(nearness), quads.paint.order[lane], pixel.nearness, pixel.order)) return;

    const Surface surface =
        Surface::of(quads, read, ImageLanes::of(material.atlas->images()[quads.paint.image[lane]]));
    const ImagePoint point = surface.at(offset);
    if (any(uses_cutout(quads, read, surface, material)) &&
        !any(inside(material.cutout->outline, surface.u(point), surface.v(point)))) {
      return;
    }

    const Ints lod = LodRule::of(material).at(surface.squared_step(point));
    const Tinted color = tinted(
        sample(material, surface.s(point), surface.t(point), level_address(surface.image.first_level, lod)),
        read(quads.paint.tint));
    if (!any(shows(color, material))) return;
    drew_ = true;

    if (!material.blended()) {
      pixel.nearness = hn::GetLane(nearness);
      pixel.order = quads.paint.order[lane];
      pixel.color = hn::GetLane(opaque_color(color));
    } else if (pixel.veil.transmittance() >= kLeastTransmittance) {
      const auto [r, g, b, dimming, alpha] = glaze(color, material.alpha);
      add_behind(pixel.veil,
                 std::array{hn::GetLane(r), hn::GetLane(g), hn::GetLane(b), hn::GetLane(dimming)}.data());
      pixel.alpha = add_alpha(pixel.alpha, hn::GetLane(alpha));
    }
  }

  Box area_;
  DepthRange range_;
  std::vector<Pixel> pixels_;
  bool drew_ = false;
};

}  // namespace

std::unique_ptr<Painter> make_reference_painter() { return std::make_unique<ReferencePainter>(); }

}  // namespace placard::raster
