#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "placard/image.h"

// A texel as one word, with red in the lowest byte. Compilers vectorize loops over these far better than
// loops over channels.

namespace placard::raster {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::uint32_t kRedAndBlue = 0x00ff00ff;

inline std::uint32_t word_of(const Color& texel) {
  std::uint32_t word = 0;
  std::memcpy(&word, &texel, sizeof word);
  return word;
}

inline void store_word(std::uint32_t word, Color& texel) {
  std::memcpy(static_cast<void*>(&texel), &word, sizeof word);
}

}  // namespace placard::raster
