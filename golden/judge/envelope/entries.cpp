#include "golden/judge/envelope/entries.h"

#include "base/vectors.h"
#include "golden/judge/envelope/interval_triangle.h"
#include "golden/shared/clip.h"

namespace placard::envelope {
namespace {

constexpr std::size_t kChunk = 4096;

/// What one thread found.
struct alignas(64) Found {
  std::vector<Entry> entries;
  double deepest = 0;
};

/// Under an orthographic camera, a billboard sized in pixels that is level with the eye may be drawn or not.
Instance in_front_of_eye(Instance instance, const ModelLayer& layer, const Tolerances& tolerances) {
  const billboard::View& view = tolerances.model.view;
  if (layer.shape.units != Units::kPixels || view.projection.perspective) return instance;
  const Vec3 offset = instance.position - view.eye;
  const double error = tolerances.precision.float_error * length(offset);
  const double behind = dot(offset, view.back);
  if (behind > 0 && behind < error) instance.position = instance.position - view.back * error;
  return instance;
}

void add_billboards(std::uint32_t index, std::size_t first, const Tolerances& tolerances, Found& found) {
  const Model& model = tolerances.model;
  const ModelLayer& layer = model.layers[index];
  std::vector<Instance> instances;
  for (std::size_t i = first; i < std::min(first + kChunk, layer.instances->size()); ++i)
    instances.push_back(in_front_of_eye((*layer.instances)[i], layer, tolerances));
  const bool blends = model.state.blends(layer.fill.alpha) || layer.mistakes.writes_no_depth;
  golden::for_each_card(instances, layer.shape, model.view, [&](std::size_t i, golden::Card card) {
    if (layer.mistakes.place) card = layer.mistakes.place(instances[i], layer.shape, model.view);
    const Vec3 offset = instances[i].position - model.view.eye;
    const double depth = -dot(offset, model.view.back);
    const double size = length(card.across) + length(card.upward);
    found.deepest = std::max(found.deepest, depth + size);
    if (layer.shape.draws_as_mesh(instances[i], offset, model.view.projection)) return;
    const CardBounds bounds(card, instances[i], layer, tolerances);
    if (bounds.box.empty()) return;
    const bool by_centre = model.state.sort_point == SortPoint::kCentre;
    const double key = model.state.sort_key(by_centre ? card.centre() : golden::in_view(offset, model.view)) *
                       (model.sorts_near_to_far ? -1 : 1);
    double key_error = by_centre ? bounds.corner_error : bounds.position_error;
    // An engine may sort by a centre before it is snapped or after, which changes its distance but not its
    // depth.
    if (layer.snaps && by_centre && model.state.sort == SortKey::kDistance)
      key_error += golden::longest_snap(card.corner.z, model.view.projection);
    found.entries.push_back({.box = bounds.box,
                             .id = {index, static_cast<std::uint32_t>(first + i)},
                             .nearest = layer.mistakes.skips_depth_test ? kInfinity : bounds.nearest,
                             .pass = (layer.on_top ? 2U : 0U) + (blends ? 1 : 0),
                             .key = key,
                             .blend_order = {Range::around(key, key_error), false}});
  });
}

void add_triangles(std::uint32_t index, std::uint32_t number, const Tolerances& tolerances, Found& found) {
  const Model& model = tolerances.model;
  const ModelPart& part = model.parts[index];
  const ModelLayer& layer = model.layers[part.layer];
  const Instance& instance = layer.source->instances[number];
  const billboard::Shape& shape = part.shape;
  const auto middle =
      billboard::ModelTransform::of(instance, {0, shape.bottom + shape.height / 2, 0}, shape, model.view);
  // The ball is twice the mesh's size, which leaves room for any error.
  const double radius = length({shape.width * instance.scale_x, shape.height * instance.scale_y, 0});
  if (!middle || golden::Frustum(model.view).sides_excluding(middle->offset, radius) != 0) return;
  found.deepest = std::max(found.deepest, radius / 2 - dot(middle->offset, model.view.back));
  const PosedPart pose(part, instance, model);
  for (std::uint32_t first = 0; first < part.source->indices.size(); first += 3) {
    const CardBounds bounds = pose.bounds_of(pose.card_of(first), tolerances);
    if (bounds.box.empty()) continue;
    found.entries.push_back(
        {bounds.box, {part.layer, number}, bounds.nearest, layer.on_top ? 2U : 0U, index, first});
  }
}

/// Marks the runs of blended billboards that no rounding can reorder: those at one position, or at one depth
/// because they lie apart only along axes at right angles to the view.
void mark_exact_ties(std::span<Entry> blended, const Model& model) {
  const Vec3& back = model.view.back;
  const auto ties = [&](BillboardId a, BillboardId b) {
    if (model.state.sort == SortKey::kNone) return true;
    if (model.state.sort_point == SortPoint::kCentre) return model.tie_exactly(a, b);
    const Vec3 apart = model.instance(a).position - model.instance(b).position;
    if (model.state.sort == SortKey::kDistance) return apart == Vec3{};
    return apart.x * back.x == 0 && apart.y * back.y == 0 && apart.z * back.z == 0;
  };
  for (std::size_t first = 0, end = 0; first < blended.size(); first = end) {
    bool exact = true;
    for (end = first + 1;
         end < blended.size() && blended[end].blend_order.key.overlaps(blended[end - 1].blend_order.key);
         ++end)
      exact = exact && ties(blended[first].id, blended[end].id);
    for (std::size_t k = first; k < end; ++k) blended[k].blend_order.exact = exact;
  }
}

}  // namespace

std::vector<Entry> entries_of(Tolerances& tolerances, const base::Workers& workers) {
  const Model& model = tolerances.model;
  std::vector<Found> found(workers.count());
  for (std::uint32_t k = 0; k < model.layers.size(); ++k) {
    workers.for_each(
        (model.layers[k].instances->size() + kChunk - 1) / kChunk,
        [&](std::size_t chunk, int worker) { add_billboards(k, chunk * kChunk, tolerances, found[worker]); });
  }
  for (std::uint32_t k = 0; k < model.parts.size(); ++k) {
    workers.for_each(
        model.layers[model.parts[k].layer].source->instances.size(),
        [&](std::size_t number, int worker) { add_triangles(k, number, tolerances, found[worker]); });
  }
  std::vector<Entry> entries;
  double deepest = model.view.projection.near_depth;
  for (const Found& part : found) {
    entries.insert(entries.end(), part.entries.begin(), part.entries.end());
    deepest = std::max(deepest, part.deepest);
  }
  tolerances.fit_depth_range(deepest);

  std::sort(entries.begin(), entries.end(), [&](const Entry& a, const Entry& b) {
    if (a.pass != b.pass) return a.pass < b.pass;
    if (a.blended()) return a.key != b.key ? a.key > b.key : a.id < b.id;
    if (a.nearest != b.nearest) return a.nearest > b.nearest;
    const auto place = [](const Entry& entry) { return std::tie(entry.id, entry.part, entry.first_index); };
    return model.state.later_wins_ties ? place(b) < place(a) : place(a) < place(b);
  });
  for (const std::uint32_t pass : {1U, 3U}) {
    const auto start = [&](std::uint32_t of) {
      return std::partition_point(entries.begin(), entries.end(),
                                  [&](const Entry& entry) { return entry.pass < of; });
    };
    mark_exact_ties({start(pass), start(pass + 1)}, model);
  }
  return entries;
}

golden::Card card_of(BillboardId id, const Tolerances& tolerances) {
  const ModelLayer& layer = tolerances.model.layers[id.layer];
  const Instance instance = in_front_of_eye(tolerances.model.instance(id), layer, tolerances);
  const billboard::View& view = tolerances.model.view;
  return layer.mistakes.place ? layer.mistakes.place(instance, layer.shape, view)
                              : golden::card_of(instance, layer.shape, view);
}

}  // namespace placard::envelope
