#include "golden/judge/envelope/interval_mesh.h"

namespace placard::envelope {
namespace {

Range span_of(std::initializer_list<float> values) { return {std::min(values), std::max(values)}; }

}  // namespace

double twice_area(const raster::MeshTriangle& triangle) {
  const auto& [a, b, c] = triangle;
  return (double{b[0]} - a[0]) * (double{c[1]} - a[1]) - (double{b[1]} - a[1]) * (double{c[0]} - a[0]);
}

IntervalMesh::Line::Line(const raster::MeshPoint& from, const raster::MeshPoint& to)
    : per_u(double{from[1]} - to[1]),
      per_v(double{to[0]} - from[0]),
      constant(-per_u * from[0] - per_v * from[1]) {}

IntervalMesh::IntervalMesh(const raster::Mesh& mesh) {
  for (std::size_t k = 0; k < mesh.triangles.size(); ++k) {
    auto [a, b, c] = mesh.triangles[k];
    // A flat triangle can be rounded into one that covers a pixel, unless two of its corners are one.
    if (a == b || b == c || c == a) continue;
    if (twice_area(mesh.triangles[k]) < 0) std::swap(b, c);
    triangles_.push_back(
        {span_of({a[0], b[0], c[0]}), span_of({a[1], b[1], c[1]}), {{{a, b}, {b, c}, {c, a}}}, k});
  }
  for (const raster::OutlineEdge& edge : mesh.outline)
    outline_.push_back({span_of({edge.low[0], edge.high[0]}),
                        {edge.low[1], edge.high[1]},
                        {edge.low, edge.high},
                        edge.winding});
}

bool IntervalMesh::is_well_inside(const Range& u, const Range& v) const {
  int winding = 0;
  for (const Edge& edge : outline_) {
    if (!edge.v.overlaps(v)) continue;
    const Range side = edge.upward.over(u, v);
    if (edge.u.overlaps(u) && side.overlaps({0, 0})) return false;
    if (v.middle() > edge.v.low && v.middle() <= edge.v.high && side.middle() < 0) winding += edge.winding;
  }
  return winding > 0;
}

}  // namespace placard::envelope
