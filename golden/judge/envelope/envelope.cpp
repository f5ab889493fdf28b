#include "golden/judge/envelope/envelope.h"

#include <atomic>

#include "golden/judge/envelope/interval_triangle.h"

namespace placard::envelope {
namespace {

using raster::Box;
using Entries = std::span<const Entry* const>;

class Tile {
 public:
  Tile(const Tolerances& tolerances, const Envelope::Trace& trace)
      : tolerances_(tolerances), model_(tolerances.model), trace_(trace) {}

  /// Returns false if no pixel of the tile is wanted.
  bool begin(const Box& area, const PixelSet& pixels) {
    area_ = area;
    wanted_ = {};
    for (int y = area.top; y < area.bottom; ++y) wanted_[y - area.top] = pixels.word(area.left, y);
    const Image* backdrop = model_.scene->background_image.get();
    const Rgba plain = cleared_to(model_.background);
    for_each_in(area, wanted_, [&](int x, int y) {
      at(x, y).clear(backdrop != nullptr ? cleared_to(backdrop->at(x, y)) : plain, tolerances_.pattern);
    });
    return wanted_ != Rows{};
  }

  /// Takes the entries of the tile's band, for each pass.
  void draw(const std::array<std::vector<const Entry*>, 4>& passes) {
    draw_tested(passes[0]);
    draw_blended(passes[1]);
    if (passes[2].empty() && passes[3].empty()) return;
    for_each_in(area_, wanted_, [&](int x, int y) { at(x, y).clear_depth(); });
    draw_tested(passes[2]);
    draw_blended(passes[3]);
  }

  bool finish(const Envelope::Visit& visit, int worker) {
    bool goes_on = true;
    for_each_in(area_, wanted_, [&](int x, int y) {
      at(x, y).finish(tolerances_);
      goes_on = goes_on && visit(x, y, at(x, y), worker);
    });
    return goes_on;
  }

 private:
  using Rows = std::array<std::uint32_t, kTileSide>;

  [[nodiscard]] std::size_t index_of(int x, int y) const {
    return (y - area_.top) * kTileSide + x - area_.left;
  }
  Outcomes& at(int x, int y) { return pixels_[index_of(x, y)]; }
  void remove(Rows& rows, int x, int y) const { rows[y - area_.top] &= ~(1U << (x - area_.left)); }

  [[nodiscard]] Rgba cleared_to(Color color) const {
    const Color background = model_.state.background_of(color);
    const float alpha = static_cast<float>(background.a) / 255;
    return levels_of(background, model_.state.blends_light()) * Rgba{alpha, alpha, alpha, 1};
  }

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

  void draw_tested(Entries entries) {
    Rows open = wanted_;
    for (const Entry* entry : entries) {
      if (intersection(entry->box, area_).empty()) continue;
      // Later entries are no nearer, so a pixel that hides this one is done.
      for_each_in(entry->box, open, [&](int x, int y) {
        if (entry->nearest + tolerances_.depth_error < at(x, y).occluder()) remove(open, x, y);
      });
      if (open == Rows{}) break;
      draw_entry(*entry, open, [&](const Fragment& fragment, int x, int y) {
        at(x, y).add_tested(fragment, entry->id, model_);
      });
    }
    for_each_in(area_, wanted_, [&](int x, int y) { at(x, y).end_tested(); });
  }

  void draw_blended(Entries in_band) {
    std::vector<const Entry*> entries;
    std::copy_if(in_band.begin(), in_band.end(), std::back_inserter(entries),
                 [&](const Entry* entry) { return !intersection(entry->box, area_).empty(); });
    const bool looks_ahead = model_.state.tested_also_blends && !trace_;
    if (looks_ahead) find_unhidden(entries);
    for (std::size_t k = 0; k < entries.size(); ++k) {
      const Entry& entry = *entries[k];
      const ModelLayer& layer = model_.layers[entry.id.layer];
      const Blend blend{entry.id, layer.fill.alpha, entry.blend_order,
                        model_.state.writes_depth(layer.fill.alpha) && !layer.mistakes.writes_no_depth};
      const bool replaces = !model_.state.blends(layer.fill.alpha);
      const auto add = [&](Fragment fragment, int x, int y) {
        if (replaces) fragment.color = opaque(fragment.color);
        for (int times = fragment.may_fold ? 2 : 1; times > 0; --times, fragment.must_cover = 0)
          at(x, y).add_blended(fragment, blend, tolerances_);
      };
      if (!looks_ahead || layer.fill.blended()) draw_entry(entry, looks_ahead ? open_rows_[k] : wanted_, add);
      for (; looks_ahead && !ahead_.empty() && ahead_.back().entry == k; ahead_.pop_back())
        add(ahead_.back().fragment, ahead_.back().x, ahead_.back().y);
    }
  }

  /// A forest that is blended from far to near is mostly hidden in the end. So its fragments are found from
  /// near to far, until those of a pixel let through too little to matter.
  void find_unhidden(Entries entries) {
    struct Cover {
      float transmittance = 1;
      double farthest = kInfinity;  ///< Of the fragments that count. Anything as near could hide them.
    };
    // A dark level of sRGB is very little light.
    const float least_transmittance = model_.state.blends_light() ? 0x1p-14F : 0x1p-10F;
    std::vector<double> nearest_so_far{-kInfinity};
    for (const Entry* entry : entries)
      nearest_so_far.push_back(std::max(nearest_so_far.back(), entry->nearest + tolerances_.depth_error));
    std::array<Cover, std::size_t{kTileSide} * kTileSide> covers{};
    open_rows_.assign(entries.size(), {});
    Rows open = wanted_;
    for (std::size_t k = entries.size(); k-- > 0 && open != Rows{};) {
      const Entry& entry = *entries[k];
      const AlphaMode mode = model_.layers[entry.id.layer].fill.alpha;
      for_each_in(entry.box, open, [&](int x, int y) {
        const Cover& cover = covers[index_of(x, y)];
        if (cover.transmittance > least_transmittance || cover.farthest <= nearest_so_far[k + 1]) return;
        at(x, y).skip_blended(nearest_so_far[k + 1]);
        remove(open, x, y);
      });
      open_rows_[k] = open;
      if (!model_.state.writes_depth(mode)) continue;
      draw_entry(entry, open, [&](const Fragment& fragment, int x, int y) {
        Cover& cover = covers[index_of(x, y)];
        if (fragment.nearness.high >= cover.farthest) cover = {};
        if (mode != AlphaMode::kTest) return;
        ahead_.push_back({fragment, k, x, y});
        if (fragment.must_cover != tolerances_.pattern.all || fragment.shows != Chance::kCertain ||
            fragment.nearness.low <= at(x, y).occluder() || cover.transmittance <= least_transmittance)
          return;
        cover = {cover.transmittance * (1 - fragment.color.low[3] / 255), fragment.nearness.low};
      });
    }
  }

  template <class Add>
  void draw_entry(const Entry& entry, const Rows& rows, const Add& add) {
    // A primitive is set up only if it meets a pixel.
    std::optional<IntervalCard> card;
    std::optional<IntervalTriangle> triangle;
    for_each_in(entry.box, rows, [&](int x, int y) {
      if (entry.part == Entry::kNoPart && !card)
        card.emplace(entry.id, card_of(entry.id, tolerances_), tolerances_);
      if (entry.part != Entry::kNoPart && !triangle)
        triangle.emplace(entry.part, entry.id.instance, entry.first_index, tolerances_);
      std::optional<Fragment> fragment = card ? card->cover(x, y) : triangle->cover(x, y);
      if (!fragment || fragment->nearness.high < at(x, y).occluder()) return;
      card ? card->shade(*fragment, trace_ != nullptr) : triangle->shade(*fragment);
      if (fragment->may_cover == 0) return;
      if (trace_) trace_(entry, card ? &*card : nullptr, *fragment);
      if (fragment->shows == Chance::kNever) return at(x, y).note_discarded(entry.id);
      add(*fragment, x, y);
    });
  }

  const Tolerances& tolerances_;
  const Model& model_;
  const Envelope::Trace& trace_;
  Box area_;
  Rows wanted_{};
  /// What `find_unhidden` leaves: each entry's open pixels, and the tested layers' fragments from the last
  /// drawn.
  struct FoundAhead {
    Fragment fragment;
    std::size_t entry;
    int x, y;
  };
  std::vector<Rows> open_rows_;
  std::vector<FoundAhead> ahead_;
  std::vector<Outcomes> pixels_ = std::vector<Outcomes>(std::size_t{kTileSide} * kTileSide);
};

}  // namespace

Envelope::Envelope(const Model& model, const Precision& precision, const base::Workers& workers)
    : workers_(workers), tolerances_(model, precision), entries_(entries_of(tolerances_, workers)) {}

bool Envelope::visit(const PixelSet& pixels, const Visit& visit, const Trace& trace) const {
  const raster::Projection& frame = tolerances_.model.view.projection;
  std::vector<std::optional<Tile>> tiles(workers_.count());
  std::atomic<bool> goes_on = true;
  workers_.for_each((frame.height + kTileSide - 1) / kTileSide, [&](std::size_t row, int worker) {
    if (!tiles[worker]) tiles[worker].emplace(tolerances_, trace);
    const int top = static_cast<int>(row) * kTileSide;
    const Box band{0, top, frame.width, std::min(top + kTileSide, frame.height)};
    std::optional<std::array<std::vector<const Entry*>, 4>> in_band;
    for (int left = 0; left < frame.width && goes_on; left += kTileSide) {
      if (!tiles[worker]->begin(intersection(band, {left, band.top, left + kTileSide, band.bottom}), pixels))
        continue;
      if (!in_band) {
        in_band.emplace();
        for (const Entry& entry : entries_) {
          if (!intersection(entry.box, band).empty()) (*in_band)[entry.pass].push_back(&entry);
        }
      }
      tiles[worker]->draw(*in_band);
      if (!tiles[worker]->finish(visit, worker)) goes_on = false;
    }
  });
  return goes_on;
}

}  // namespace placard::envelope
