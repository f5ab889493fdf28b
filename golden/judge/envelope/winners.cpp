#include <utility>

#include "golden/judge/envelope/winners.h"

namespace placard::envelope {

PixelSet unsettled_by_winners(const Envelope& envelope, const PixelSet& pixels,
                              std::span<const std::int32_t> winners, const Image& picture,
                              const base::Workers& workers) {
  const Tolerances& tolerances = envelope.tolerances();
  const Model& model = tolerances.model;
  std::vector<std::int64_t> first_numbers{0};
  for (const ModelLayer& layer : model.layers)
    first_numbers.push_back(first_numbers.back() + static_cast<std::int64_t>(layer.source->instances.size()));
  if (std::any_of(model.parts.begin(), model.parts.end(),
                  [](const ModelPart& part) { return part.fill.blended(); }))
    return pixels;
  PixelSet under_blended(picture.width(), picture.height());
  for (const Entry& entry : envelope.entries()) {
    if (entry.blended()) under_blended.add(entry.box);
  }

  PixelSet left = pixels;
  const std::size_t width = picture.width();
  workers.for_each((picture.height() + kTileSide - 1) / kTileSide, [&](std::size_t band, int /*worker*/) {
    // A card is set up once for a band, and kept in the slot that its number picks.
    struct Slot {
      std::int32_t number = -1;
      std::optional<IntervalCard> card;
    };
    std::vector<Slot> slots(512);
    const int top = static_cast<int>(band) * kTileSide;
    for (int start = 0; start < picture.width(); start += kTileSide) {
      for (int y = top; y < std::min(top + kTileSide, picture.height()); ++y) {
        for (std::uint32_t bits = pixels.word(start, y) & ~under_blended.word(start, y); bits != 0;
             bits &= bits - 1) {
          const int x = start + std::countr_zero(bits);
          const std::int32_t number = winners[y * width + x];
          if (number < 0) continue;
          Slot& slot = slots[number % slots.size()];
          if (std::exchange(slot.number, number) != number) {
            const auto layer = std::upper_bound(first_numbers.begin(), first_numbers.end(), number) -
                               first_numbers.begin() - 1;
            const BillboardId id{static_cast<std::uint32_t>(layer),
                                 static_cast<std::uint32_t>(number - first_numbers[layer])};
            slot.card.reset();
            if (!model.layers[layer].source->mesh) slot.card.emplace(id, card_of(id, tolerances), tolerances);
          }
          if (!slot.card) continue;
          const Outcome outcome{opaque(slot.card->color_at(x, y)), {}};
          if (excess(stored(outcome, tolerances), picture.at(x, y), model.state.ignore_alpha) <= 0)
            left.remove(x, y);
        }
      }
    }
  });
  return left;
}

}  // namespace placard::envelope
