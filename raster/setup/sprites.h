#pragma once

#include "placard/isa.h"
#include "raster/setup/primitives.h"
#include "raster/texture/material.h"

// A sprite is a card that puts each texel of its image on one pixel, under an orthographic camera. Its planes
// are then whole and half numbers, whatever noise its corners have, so its box and depth say all that set-up
// would.

namespace placard::raster {

/// No sprite is longer than this on either side.
inline constexpr int kLongestSprite = 96;

inline bool may_have_sprites(const Projection& projection, const Material& material) {
  // An image that overhangs its texture may be read at 0, where single precision does not absorb the noise.
  // A centre far off the frame would add more noise than it does.
  const bool centred = std::max(std::abs(projection.center_x), std::abs(projection.center_y)) < 0x1p17;
  return !projection.perspective && centred && !material.shaded() && !material.atlas->overhangs();
}

struct FoundSprites {
  std::uint32_t all = 0;  ///< A bit for each card that is a sprite.
  std::uint32_t in_area = 0;
};

/// Fills the boxes of the sprites that touch `area`, which may reach outside the frame. Call it only where
/// `may_have_sprites`.
using FindSprites = FoundSprites (*)(const Cards& cards, const Projection& projection, const Atlas& atlas,
                                     const Box& area, BoxColumns& boxes);
FindSprites find_sprites_for(Isa isa);

/// Makes cards that draw what the sprites do.
void make_cards(const Placements& sprites, const Projection& projection, Cards& cards);

}  // namespace placard::raster
