#include "golden/judge/envelope/envelope.h"

#include <atomic>

#include "base/vectors.h"

namespace placard::envelope {
namespace {

using Entry = Envelope::Entry;
using raster::Box;

/// Under an orthographic camera, a billboard sized in pixels that is level with the eye may be drawn or not.
Instance in_front_of_eye(Instance instance, const ModelLayer& layer, const billboard::View& view,
                         const Precision& precision) {
  if (layer.shape.units != Units::kPixels || view.projection.perspective) return instance;
  const Vec3 offset = instance.position - view.eye;
  const double error = precision.float_error * length(offset);
  const double behind = dot(offset, view.back);
  if (behind > 0 && behind < error) instance.position = instance.position - view.back * error;
  return instance;
}

bool same_geometry(const Instance& a, const Instance& b, const billboard::Shape& shape) {
  return a.position == b.position && a.roll == b.roll && a.scale_x == b.scale_x && a.scale_y == b.scale_y &&
         shape.size_of(a.image) == shape.size_of(b.image) &&
         (shape.facing != Facing::kFixed || a.yaw == b.yaw);
}

const Instance& instance_of(const Model& model, BillboardId id) {
  return (*model.layers[id.layer].instances)[id.instance];
}

/// Marks the runs of blended billboards that no rounding can reorder: those at one position, or at one depth
/// along an axis.
void mark_exact_ties(std::span<Entry> blended, const Model& model) {
  const Vec3& back = model.view.back;
  const bool along_axis = std::abs(back.x) + std::abs(back.y) + std::abs(back.z) == 1;
  for (std::size_t first = 0, end = 0; first < blended.size(); first = end) {
    bool exact = true;
    const Vec3& position = instance_of(model, blended[first].id).position;
    for (end = first + 1;
         end < blended.size() && blended[end].blend_order.depth.overlaps(blended[end - 1].blend_order.depth);
         ++end) {
      const Vec3 apart = instance_of(model, blended[end].id).position - position;
      exact = exact && (along_axis ? dot(apart, back) == 0 : apart == Vec3{});
    }
    for (std::size_t k = first; k < end; ++k) blended[k].blend_order.exact = exact;
  }
}

}  // namespace

class Envelope::Tile {
 public:
  Tile(const Tolerances& tolerances, const Trace& trace)
      : tolerances_(tolerances), model_(tolerances.model), trace_(trace) {}

  /// Returns false if no pixel of the tile is wanted.
  bool begin(const Box& area, const PixelSet& pixels) {
    area_ = area;
    wanted_ = {};
    for (int y = area.top; y < area.bottom; ++y) wanted_[y - area.top] = pixels.word(area.left, y);
    for_each_in(area, wanted_, [&](int x, int y) { at(x, y).clear(); });
    return wanted_ != Rows{};
  }

  void draw(std::span<const Entry* const> tested, std::span<const Entry* const> blended) {
    Rows open = wanted_;
    for (const Entry* entry : tested) {
      if (intersection(entry->box, area_).empty()) continue;
      draw_tested(*entry, open);
      if (open == Rows{}) break;
    }
    Color background = model_.background;
    if (model_.conventions.ignore_alpha) background.a = 255;
    const float alpha = static_cast<float>(background.a) / 255;
    const Rgba premultiplied =
        levels_of(background, model_.conventions.linear_color) * Rgba{alpha, alpha, alpha, 1};
    for_each_in(area_, wanted_, [&](int x, int y) { at(x, y).end_tested(premultiplied); });
    for (const Entry* entry : blended) {
      draw_card(*entry, wanted_, [&](Fragment fragment, Outcomes& outcomes) {
        for (int times = fragment.may_fold ? 2 : 1; times > 0; --times, fragment.covers = Chance::kMaybe)
          outcomes.add_blended(fragment, entry->id, model_.layers[entry->id.layer].fill.alpha,
                               entry->blend_order, tolerances_);
      });
    }
  }

  bool finish(const Visit& visit, int worker) {
    bool goes_on = true;
    for_each_in(area_, wanted_, [&](int x, int y) {
      at(x, y).finish(tolerances_);
      goes_on = goes_on && visit(x, y, at(x, y), worker);
    });
    return goes_on;
  }

 private:
  using Rows = std::array<std::uint32_t, kTileSide>;

  Outcomes& at(int x, int y) { return pixels_[(y - area_.top) * kTileSide + x - area_.left]; }

  template <class Visit>
  void for_each_in(const Box& box, const Rows& rows, const Visit& visit) {
    const Box part = intersection(box, area_);
    if (part.empty()) return;
    const std::uint32_t columns = (~0U >> (kTileSide - part.width())) << (part.left - area_.left);
    for (int y = part.top; y < part.bottom; ++y) {
      for (std::uint32_t bits = rows[y - area_.top] & columns; bits != 0; bits &= bits - 1)
        visit(area_.left + std::countr_zero(bits), y);
    }
  }

  void draw_tested(const Entry& entry, Rows& open) {
    // Later entries are no nearer, so a pixel that hides this one is done.
    for_each_in(entry.box, open, [&](int x, int y) {
      if (entry.nearest + tolerances_.depth_error < at(x, y).occluder())
        open[y - area_.top] &= ~(1U << (x - area_.left));
    });
    draw_card(entry, open, [&](const Fragment& fragment, Outcomes& outcomes) {
      // Billboards with the same geometry tie exactly, and the winner of a tie was given first.
      const auto owner = outcomes.certain();
      if (!owner || owner->layer != entry.id.layer ||
          !same_geometry(instance_of(model_, *owner), instance_of(model_, entry.id),
                         model_.layers[owner->layer].shape))
        outcomes.add_tested(fragment, entry.id);
    });
  }

  template <class Add>
  void draw_card(const Entry& entry, const Rows& rows, const Add& add) {
    std::optional<CardBounds> bounds;
    std::optional<IntervalCard> card;
    for_each_in(entry.box, rows, [&](int x, int y) {
      if (!card) set_up(entry.id, bounds, card);
      Outcomes& outcomes = at(x, y);
      std::optional<Fragment> fragment = card->cover(x, y);
      if (!fragment || fragment->nearness.high < outcomes.occluder()) return;
      card->shade(x, y, *fragment, trace_ != nullptr);
      if (trace_) trace_(entry.id, *card, *fragment);
      if (fragment->shows == Chance::kNever) return outcomes.note_discarded(entry.id);
      add(*fragment, outcomes);
    });
  }

  void set_up(BillboardId id, std::optional<CardBounds>& bounds,
              std::optional<IntervalCard>& intervals) const {
    const ModelLayer& layer = model_.layers[id.layer];
    const Instance instance =
        in_front_of_eye(instance_of(model_, id), layer, model_.view, tolerances_.precision);
    golden::for_each_card({&instance, 1}, layer.shape, model_.view,
                          [&](std::size_t /*index*/, const golden::Card& card) {
                            bounds.emplace(card, instance, layer, model_.view, tolerances_.precision);
                          });
    intervals.emplace(*bounds, instance, layer, tolerances_);
  }

  const Tolerances& tolerances_;
  const Model& model_;
  const Trace& trace_;
  Box area_;
  Rows wanted_{};
  std::vector<Outcomes> pixels_ = std::vector<Outcomes>(std::size_t{kTileSide} * kTileSide);
};

Envelope::Envelope(const Model& model, const Precision& precision, const base::Workers& workers)
    : model_(model), workers_(workers) {
  constexpr std::size_t kChunk = 4096;
  std::vector<std::vector<Entry>> found(workers.count());
  std::vector<double> deepest(workers.count(), model.view.projection.near_depth);
  for (std::uint32_t k = 0; k < model.layers.size(); ++k) {
    const ModelLayer& layer = model.layers[k];
    workers.for_each((layer.instances->size() + kChunk - 1) / kChunk, [&](std::size_t chunk, int worker) {
      std::vector<Instance> instances;
      for (std::size_t i = chunk * kChunk; i < std::min((chunk + 1) * kChunk, layer.instances->size()); ++i)
        instances.push_back(in_front_of_eye((*layer.instances)[i], layer, model.view, precision));
      golden::for_each_card(instances, layer.shape, model.view, [&](std::size_t i, const golden::Card& card) {
        const CardBounds bounds(card, instances[i], layer, model.view, precision);
        const double depth = -dot(instances[i].position - model.view.eye, model.view.back);
        deepest[worker] = std::max(deepest[worker], depth + length(card.across) + length(card.upward));
        if (bounds.box.empty()) return;
        found[worker].push_back({bounds.box,
                                 {k, static_cast<std::uint32_t>(chunk * kChunk + i)},
                                 bounds.nearest,
                                 depth,
                                 {Range::around(depth, bounds.position_error), false}});
      });
    });
  }
  for (const std::vector<Entry>& part : found) entries_.insert(entries_.end(), part.begin(), part.end());
  tolerances_.emplace(model, precision, *std::max_element(deepest.begin(), deepest.end()));

  const auto blended = std::partition(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    return !model.layers[entry.id.layer].fill.blended();
  });
  std::sort(entries_.begin(), blended, [&](const Entry& a, const Entry& b) {
    return a.nearest != b.nearest              ? a.nearest > b.nearest
           : model.conventions.later_wins_ties ? b.id < a.id
                                               : a.id < b.id;
  });
  std::sort(blended, entries_.end(), [&](const Entry& a, const Entry& b) {
    return a.depth != b.depth ? a.depth > b.depth : a.id < b.id;
  });
  mark_exact_ties({blended, entries_.end()}, model);
}

bool Envelope::visit(const PixelSet& pixels, const Visit& visit, const Trace& trace) const {
  const raster::Projection& frame = model_.view.projection;
  std::vector<std::optional<Tile>> tiles(workers_.count());
  std::atomic<bool> goes_on = true;
  workers_.for_each((frame.height + kTileSide - 1) / kTileSide, [&](std::size_t row, int worker) {
    if (!tiles[worker]) tiles[worker].emplace(*tolerances_, trace);
    const int top = static_cast<int>(row) * kTileSide;
    const Box band{0, top, frame.width, std::min(top + kTileSide, frame.height)};
    std::optional<std::array<std::vector<const Entry*>, 2>> in_band;
    for (int left = 0; left < frame.width && goes_on; left += kTileSide) {
      if (!tiles[worker]->begin(intersection(band, {left, band.top, left + kTileSide, band.bottom}), pixels))
        continue;
      if (!in_band) {
        in_band.emplace();
        for (const Entry& entry : entries_) {
          if (!intersection(entry.box, band).empty())
            (*in_band)[model_.layers[entry.id.layer].fill.blended() ? 1 : 0].push_back(&entry);
        }
      }
      tiles[worker]->draw((*in_band)[0], (*in_band)[1]);
      if (!tiles[worker]->finish(visit, worker)) goes_on = false;
    }
  });
  return goes_on;
}

}  // namespace placard::envelope
