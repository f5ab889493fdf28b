// Exact fragment counts. They need every fragment, so they are a pass of their own and cost drawing nothing.

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "raster/fill/canvas.h"
#include "raster/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/fill/tile_counter.cpp"
#include <hwy/foreach_target.h>

#include "raster/setup/fragment-inl.h"
#include "raster/shade/composite-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {
namespace {

std::vector<Outline> outline_each(const std::vector<MeshTriangle>& triangles) {
  std::vector<Outline> outlines;
  outlines.reserve(triangles.size());
  for (const MeshTriangle& triangle : triangles) outlines.push_back(outline_of({&triangle, 1}));
  return outlines;
}

class TileCounter final : public Counter {
 public:
  void begin(const Box& area, const Projection& projection, Color /*background*/) override {
    assert(area.width() <= kTileWidth && area.height() <= kTileHeight);
    area_ = area;
    range_ = DepthRange::of(projection);
    overdraw_ = {};
    std::fill_n(nearness_.begin(), area.height() * kRowLength, kNothingDrawn);
  }

  void tally_in(const PixelView<std::uint32_t>& overdraw, int samples) override {
    overdraw_ = overdraw;
    samples_ = samples;
  }

  bool hides(const Box& /*box*/, float /*nearest*/) override { return false; }

  void draw(const Primitives& primitives, const Material& material) override {
    for (std::size_t lane = 0; lane < primitives.count; ++lane) {
      const Box box = intersection(primitives.box(lane), area_);
      if (!box.empty()) count_primitive(primitives, lane, box, material);
    }
  }

  [[nodiscard]] FragmentCounts counts() const override { return counts_; }

 private:
  /// Pixels are taken in strips of two rows and this many columns, so a triangle's blocks fit one bit mask.
  static constexpr int kStrip = 16;
  /// A strip may start before the tile and end after it.
  static constexpr int kRowLength = kTileWidth + 2 * kStrip;

  const std::vector<Outline>& triangles_of(const Mesh& mesh) {
    auto [entry, added] = mesh_triangles_.try_emplace(&mesh);
    if (added) entry->second = outline_each(mesh.triangles);
    return entry->second;
  }

  /// Gives tested fragments that pass to the depth buffer, and returns those that were in front.
  HWY_INLINE Mask test_depth(int x, int y, Floats nearness, Ints order, Mask writes) {
    const int pixel = (y - area_.top) * kRowLength + x - area_.left + kStrip;
    const DepthArrays<false> depths{nearness_.data(), order_.data()};
    const Depth<> fragment{nearness, order, splat(0)};
    const Mask passes = depths.test(pixel, fragment);
    depths.write(pixel, hn::And(passes, writes), fragment);
    return passes;
  }

  void count_primitive(const Primitives& primitives, std::size_t lane, const Box& box,
                       const Material& material) {
    const OnePrimitive read{lane};
    const DepthPlane depth = DepthPlane::of(primitives, read);
    const Surface surface = Surface::of(primitives, read);
    const Tint tint = Tint::of(read(primitives.paint.tint));
    const bool cut = primitives.deepest_lod[lane] < cutout_lod_limit(material);
    const auto& triangles = cut ? triangles_of(material.cutout->of(primitives.paint.image[lane]))
                            : material.triangles ? one_triangle_
                                                 : quad_triangles_;
    find_row_spans(primitives, lane, box.top, box.height(), span_begin_.data(), span_end_.data());

    // Adds to `touched_` the strip's columns in which each triangle has a pixel.
    const auto count_lanes = [&](int x, int y, int column) HWY_ATTR {
      const Ints xs = hn::Iota(kI, 0) + splat(x);
      const Offset offset{to_floats(xs - read(primitives.left)), to_floats(splat(y) - read(primitives.top))};
      const Mask in_span =
          hn::And(offset.x >= splat(span_begin_[y - box.top]), offset.x < splat(span_end_[y - box.top]));
      const Mask covered = hn::And(hn::And(in_span, less(xs, splat(box.right))),
                                   hn::AndNot(less(xs, splat(box.left)), range_.contains(depth.at(offset))));
      if (!any(covered)) return;
      const TexturePoint point = surface.at(offset);
      const UvLanes uv = uv_of(*material.atlas, read(primitives.paint.image), point.s, point.t);
      Mask in_mesh = hn::FirstN(kF, 0);
      for (std::size_t k = 0; k < triangles.size(); ++k) {
        const Mask in_triangle = material.triangles ? covered : hn::And(covered, inside(triangles[k], uv));
        touched_[k] |= lane_bits(kF, in_triangle) << column;
        in_mesh = hn::Or(in_mesh, in_triangle);
      }
      const Sample sample =
          PlainFragments{primitives, read, material, offset, point, depth.at(offset)}.sample(
              shader_, range_.perspective);
      const Mask shows = tint.alpha(sample) >= splat(material.least_alpha());
      counts_.fragments += hn::CountTrue(kF, in_mesh);
      counts_.alpha_passed += hn::CountTrue(kF, hn::And(in_mesh, shows));
      const Mask writes = material.blended() ? first_lanes(0) : hn::And(in_mesh, shows);
      counts_.after_depth += hn::CountTrue(
          kF, hn::And(in_mesh, test_depth(x, y, depth.at(offset), read(primitives.paint.order), writes)));
      if (overdraw_.pixels == nullptr) return;
      for_each_bit(lane_bits(kF, in_mesh), [&](int column) HWY_ATTR {
        ++overdraw_.row((y - area_.top) / samples_)[(x - area_.left + column) / samples_];
      });
    };

    for (int top = box.top & ~1; top < box.bottom; top += 2) {
      for (int left = box.left & ~1; left < box.right; left += kStrip) {
        touched_.assign(triangles.size(), 0);
        for (int y = std::max(top, box.top); y < std::min(top + 2, box.bottom); ++y) {
          for (int x = left; x < std::min(left + kStrip, box.right); x += kLanes) count_lanes(x, y, x - left);
        }
        for (const std::uint32_t columns : touched_) {
          counts_.shaded_lanes += std::uint64_t{4} * std::popcount((columns | columns >> 1) & 0x5555);
        }
      }
    }
  }

  Padded<float, kTileHeight> span_begin_{}, span_end_{};
  Padded<float, std::size_t{kTileHeight} * kRowLength> nearness_{};
  Padded<std::int32_t, std::size_t{kTileHeight} * kRowLength> order_{};
  Shader shader_;
  Box area_;
  DepthRange range_;

  FragmentCounts counts_;
  PixelView<std::uint32_t> overdraw_;
  int samples_ = 1;
  std::vector<std::uint32_t> touched_;
  std::vector<Outline> quad_triangles_ =
      outline_each({{{{0, 0}, {1, 0}, {1, 1}}}, {{{0, 0}, {1, 1}, {0, 1}}}});
  std::vector<Outline> one_triangle_{1};
  std::unordered_map<const Mesh*, std::vector<Outline>> mesh_triangles_;
};

}  // namespace

std::unique_ptr<Counter> make_counter() { return std::make_unique<TileCounter>(); }

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace placard::raster {
std::unique_ptr<Counter> make_tile_counter(Isa isa) { return PLACARD_FOR_ISA(isa, make_counter)(); }
}  // namespace placard::raster
#endif
