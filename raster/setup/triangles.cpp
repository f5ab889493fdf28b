// From a mesh's triangles to primitives, which are then filled as a card's are. A vertex goes through the
// same arithmetic in every triangle that has it, so there are no cracks.

#include "raster/setup/triangles.h"

#include "raster/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/setup/triangles.cpp"
#include <hwy/foreach_target.h>

#include "raster/setup/project-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {
namespace {

/// A value at each corner.
template <class T>
using Three = std::array<T, 3>;

struct Projected {
  Three<Triple> clip, points;
  Three<Doubles> depths;

  static HWY_INLINE Projected of(const CornerColumns& corners, std::size_t i, const Pose& pose,
                                 const Projection& projection) {
    Projected out;
    const auto corner = [&](std::size_t k) HWY_ATTR {
      const Triple position{load_widened(&corners[k][0][i]), load_widened(&corners[k][1][i]),
                            load_widened(&corners[k][2][i])};
      const auto times = [&](const std::array<double, 4>& row) HWY_ATTR {
        return dot({splat(row[0]), splat(row[1]), splat(row[2])}, position) + splat(row[3]);
      };
      out.depths[k] = times(pose.depth);
      out.clip[k] = {times(pose.x), times(pose.y), projection.perspective ? out.depths[k] : splat(1.0)};
      out.points[k] = project(out.clip[k]);
    };
    corner(0);
    corner(1);
    corner(2);
    return out;
  }

  [[nodiscard]] HWY_INLINE Extent extent() const {
    const auto& [a, b, c] = points;
    return {least(a.x, b.x, c.x), least(a.y, b.y, c.y), greatest(a.x, b.x, c.x), greatest(a.y, b.y, c.y)};
  }
  [[nodiscard]] HWY_INLINE Doubles least_depth() const { return least(depths[0], depths[1], depths[2]); }
  [[nodiscard]] HWY_INLINE Doubles greatest_depth() const {
    return greatest(depths[0], depths[1], depths[2]);
  }
  [[nodiscard]] HWY_INLINE Three<Triple> snapped() const {
    const Doubles one = splat(1.0);
    return {
        {{points[0].x, points[0].y, one}, {points[1].x, points[1].y, one}, {points[2].x, points[2].y, one}}};
  }
};

/// Edge k lies opposite corner k.
struct Edges {
  Three<Triple> lines;
  Doubles determinant;

  static HWY_INLINE Edges of(const Three<Triple>& points) {
    const Triple first = cross(points[1], points[2]);
    return {{first, cross(points[2], points[0]), cross(points[0], points[1])}, dot(first, points[0])};
  }

  /// Is positive if the triangle's front is seen. The picture's y runs downward, which reverses the winding.
  [[nodiscard]] HWY_INLINE Doubles side(const Pose& pose) const {
    return pose.mirrored ? determinant : hn::Neg(determinant);
  }
  [[nodiscard]] HWY_INLINE DoubleMask drawn(const Pose& pose, bool double_sided) const {
    return (double_sided ? hn::Abs(determinant) : side(pose)) > splat(0.0);
  }
};

/// What the planes need of the corners, besides their positions.
struct TexelColumns {
  Three<Column<float>> s, t;
};

/// Fills the bounds, edges and planes. `sides` receives 1 where the front is seen, and otherwise -1.
HWY_INLINE void find_planes(const Projected& triangle, const TexelColumns& texels, const Pose& pose,
                            const Projection& projection, bool double_sided, Primitives& primitives,
                            Column<float>& sides, std::size_t i) {
  const auto& [a, b, c] = triangle.points;
  store(projection.perspective ? greatest(a.z, b.z, c.z) : hn::Neg(triangle.least_depth()),
        &primitives.nearest[i]);
  store(projection.perspective ? least(a.z, b.z, c.z) : hn::Neg(triangle.greatest_depth()),
        &primitives.farthest[i]);
  Extent extent = triangle.extent();
  const DoubleMask whole = extent.whole(triangle.least_depth(), projection);
  extent.store_span(whole, &primitives.span[i]);
  Three<Triple> points = triangle.snapped();
  // These factors correct for perspective: they take a corner's weight on the screen to its barycentric
  // weight over w.
  Three<Doubles> factors{a.z, b.z, c.z};
  if (HWY_UNLIKELY(!hn::AllTrue(kD, whole))) {
    Three<Triple> standing;
    extent =
        clip_corners(Three<Triple>(triangle.clip), Three<Doubles>(triangle.depths), projection, standing);
    points = standing;
    factors = {hn::IfThenElse(snaps(triangle.clip[0], a), a.z, splat(1.0)),
               hn::IfThenElse(snaps(triangle.clip[1], b), b.z, splat(1.0)),
               hn::IfThenElse(snaps(triangle.clip[2], c), c.z, splat(1.0))};
  }
  const Edges edges = Edges::of(points);
  const Doubles facing = hn::CopySign(splat(1.0), edges.determinant);
  store(hn::CopySign(splat(1.0), edges.side(pose)), &sides[i]);
  store_edge(edges.lines[0] * facing, primitives.edges[0], i);
  store_edge(edges.lines[1] * facing, primitives.edges[1], i);
  store_edge(edges.lines[2] * facing, primitives.edges[2], i);
  store_edge(edges.lines[2] * facing, primitives.edges[3], i);
  Extent bounds = extent.pixels({0, 0, projection.width, projection.height});

  const Triple first = rebased(edges.lines[0], bounds) * factors[0];
  const Triple u = rebased(edges.lines[1], bounds) * factors[1];
  const Triple v = rebased(edges.lines[2], bounds) * factors[2];
  const Triple q = first + u + v;
  const Doubles inverse = splat(1.0) / edges.determinant;
  store_linear(
      projection.perspective
          ? q * inverse
          : (first * triangle.depths[0] + u * triangle.depths[1] + v * triangle.depths[2]) * hn::Neg(inverse),
      primitives.nearness, i);
  const Doubles scale = facing / bounds.range_of(q);
  const Triple scaled_u = u * scale;
  const Triple scaled_v = v * scale;
  const Triple scaled_q = q * scale;
  const auto texel_plane = [&](const Three<Column<float>>& at) HWY_ATTR {
    const Doubles origin = load_widened(&at[0][i]);
    return scaled_u * (load_widened(&at[1][i]) - origin) + scaled_v * (load_widened(&at[2][i]) - origin) +
           scaled_q * origin;
  };
  store_linear(texel_plane(texels.s), primitives.s, i);
  store_linear(texel_plane(texels.t), primitives.t, i);
  store_linear(scaled_u, primitives.u, i);
  store_linear(scaled_v, primitives.v, i);
  store_linear(scaled_q, primitives.q, i);
  bounds.right = hn::IfThenElseZero(edges.drawn(pose, double_sided), bounds.right);
  bounds.store_bounds(primitives, i);
}

HWY_INLINE void store_across(Floats first, Floats second, Floats third, Linear<Column<float>>& out,
                             std::size_t i) {
  store(second - first, &out.per_x[i]);
  store(third - first, &out.per_y[i]);
  store(first, &out.constant[i]);
}

HWY_INLINE Floats lambert_of(const Words& normal, const Pose& pose) {
  const Floats x = floats_of(normal.w0) * splat(pose.normal_scale[0]);
  const Floats y = floats_of(normal.w1) * splat(pose.normal_scale[1]);
  const Floats z = floats_of(normal.w2) * splat(pose.normal_scale[2]);
  return (x * splat(pose.toward_light[0]) + y * splat(pose.toward_light[1]) +
          z * splat(pose.toward_light[2])) /
         hn::Max(hn::Sqrt(x * x + y * y + z * z), splat(0x1p-60F));
}

/// Reads the triangles of lanes `i` onward into columns.
HWY_INLINE void gather(const Triangle* mesh, const Pose& pose, CornerColumns& corners, TexelColumns& texels,
                       Primitives& primitives, std::size_t i) {
  const auto line = [&](std::size_t corner, std::array<float, 4> Corner::*member) HWY_ATTR {
    return load_words(reinterpret_cast<const Triangle*>(&((*mesh)[corner].*member)), &primitives.triangle[i]);
  };
  Three<Floats> lambert;
  for (std::size_t k = 0; k < 3; ++k) {
    const Words position = line(k, &Corner::position_s);
    store(floats_of(position.w0), &corners[k][0][i]);
    store(floats_of(position.w1), &corners[k][1][i]);
    store(floats_of(position.w2), &corners[k][2][i]);
    store(floats_of(position.w3), &texels.s[k][i]);
    const Words normal = line(k, &Corner::normal_t);
    store(floats_of(normal.w3), &texels.t[k][i]);
    lambert[k] = lambert_of(normal, pose);
  }
  store_across(lambert[0], lambert[1], lambert[2], primitives.lambert, i);

  const Three<Words> colors{line(0, &Corner::color), line(1, &Corner::color), line(2, &Corner::color)};
  const auto channel = [&](Ints Words::*word, float tint, Linear<Column<float>>& out) HWY_ATTR {
    store_across(floats_of(colors[0].*word) * splat(tint), floats_of(colors[1].*word) * splat(tint),
                 floats_of(colors[2].*word) * splat(tint), out, i);
  };
  channel(&Words::w0, pose.color[0], primitives.color[0]);
  channel(&Words::w1, pose.color[1], primitives.color[1]);
  channel(&Words::w2, pose.color[2], primitives.color[2]);
  channel(&Words::w3, 1, primitives.color[3]);

  const auto limits = [&](const Three<Column<float>>& at, Column<float>& low, Column<float>& high) HWY_ATTR {
    store(least(load(&at[0][i]), load(&at[1][i]), load(&at[2][i])), &low[i]);
    store(greatest(load(&at[0][i]), load(&at[1][i]), load(&at[2][i])), &high[i]);
  };
  limits(texels.s, primitives.s_low, primitives.s_high);
  limits(texels.t, primitives.t_low, primitives.t_high);
  store(splat(0), &primitives.first_level[i]);
  store(splat(0), &primitives.paint.image[i]);
  store(splat(pose.tint | kWhiteTint), &primitives.paint.tint[i]);
  store(splat(pose.order), &primitives.paint.order[i]);
}

}  // namespace

std::uint32_t cull_triangles(const CornerColumns& corners, std::size_t count, const Pose& pose,
                             const Projection& projection, bool double_sided, const Box& area) {
  assert(count <= kBatch);
  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < count; i += kDoubleLanes) {
    const Projected triangle = Projected::of(corners, i, pose, projection);
    const Extent extent = triangle.extent();
    const Extent box = extent.pixels(area);
    const Edges edges = Edges::of(triangle.snapped());
    DoubleMask may_cover =
        hn::And(hn::And(box.left < box.right, box.top < box.bottom), edges.drawn(pose, double_sided));
    // Most of a distant mesh's triangles have one pixel centre in their box, and miss it.
    const Doubles facing = hn::CopySign(splat(1.0), edges.determinant);
    const auto margin = [&](const Triple& edge)
                            HWY_ATTR { return (edge.x * box.left + edge.y * box.top + edge.z) * facing; };
    const DoubleMask single =
        hn::And((box.right - box.left) * (box.bottom - box.top) == splat(1.0),
                hn::Max(extent.right - extent.left, extent.bottom - extent.top) < splat(4.0));
    may_cover = hn::AndNot(hn::And(single, least(margin(edges.lines[0]), margin(edges.lines[1]),
                                                 margin(edges.lines[2])) < splat(0.0)),
                           may_cover);
    const DoubleMask whole = extent.whole(triangle.least_depth(), projection);
    const DoubleMask reaches_view = triangle.greatest_depth() >= splat(projection.near_depth);
    kept |= lane_bits(kD, hn::Or(hn::And(whole, may_cover), hn::AndNot(whole, reaches_view))) << i;
  }
  return kept & ((1U << count) - 1);
}

void set_up_triangles(const Triangle* mesh, const Pose& pose, const Projection& projection,
                      const Material& material, Primitives& primitives) {
  const std::size_t lanes = (primitives.count + kLanes - 1) / kLanes * kLanes;
  for (std::size_t lane = primitives.count; lane < lanes; ++lane)
    primitives.triangle[lane] = primitives.triangle[0];
  CornerColumns corners;
  TexelColumns texels;
  Column<float> sides;
  for (std::size_t i = 0; i < lanes; i += kLanes) gather(mesh, pose, corners, texels, primitives, i);
  for (std::size_t i = 0; i < lanes; i += kDoubleLanes)
    find_planes(Projected::of(corners, i, pose, projection), texels, pose, projection, material.double_sided,
                primitives, sides, i);
  const LodRule rule = LodRule::of(material);
  for (std::size_t i = 0; i < lanes; i += kLanes) {
    for (Column<float>* column :
         {&primitives.lambert.per_x, &primitives.lambert.per_y, &primitives.lambert.constant})
      store(load(&(*column)[i]) * load(&sides[i]), &(*column)[i]);
    drop_degenerate(primitives, i);
    find_detail(rule, primitives, i);
  }
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace placard::raster {
TriangleKernels triangle_kernels_for(Isa isa) {
  return {PLACARD_FOR_ISA(isa, cull_triangles), PLACARD_FOR_ISA(isa, set_up_triangles)};
}
}  // namespace placard::raster
#endif
