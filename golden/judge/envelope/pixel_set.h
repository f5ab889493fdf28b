#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "raster/setup/box.h"

namespace placard::envelope {

/// The envelope works in square tiles of this side, so that a row of one is a word of a PixelSet.
inline constexpr int kTileSide = 32;

/// Some of a frame's pixels. Threads may change different rows at once.
class PixelSet {
 public:
  PixelSet(int width, int height)
      : columns_((width + kTileSide - 1) / kTileSide), words_(static_cast<std::size_t>(columns_) * height) {}

  void add(int x, int y) { words_[index(x, y)] |= 1U << x % kTileSide; }
  void remove(int x, int y) { words_[index(x, y)] &= ~(1U << x % kTileSide); }
  /// The box must lie in the frame.
  void add(const raster::Box& box) {
    for (int left = box.left; left < box.right; left += kTileSide - left % kTileSide) {
      const std::uint32_t bits = ~0U >> (kTileSide - std::min(box.right - left, kTileSide))
                                            << left % kTileSide;
      for (int y = box.top; y < box.bottom; ++y) words_[index(left, y)] |= bits;
    }
  }
  /// Adds the pixels of a row for which `holds(x)`.
  template <class Holds>
  void add_where(int y, int width, const Holds& holds) {
    for (int left = 0; left < width; left += kTileSide) {
      std::uint32_t bits = 0;
      for (int k = 0; k < std::min(kTileSide, width - left); ++k) bits |= (holds(left + k) ? 1U : 0U) << k;
      words_[index(left, y)] |= bits;
    }
  }
  PixelSet& operator|=(const PixelSet& other) {
    std::transform(words_.begin(), words_.end(), other.words_.begin(), words_.begin(), std::bit_or());
    return *this;
  }
  PixelSet& operator&=(const PixelSet& other) {
    std::transform(words_.begin(), words_.end(), other.words_.begin(), words_.begin(), std::bit_and());
    return *this;
  }
  [[nodiscard]] bool has(int x, int y) const { return (word(x, y) >> x % kTileSide & 1) != 0; }
  /// The row of a tile that holds this pixel.
  [[nodiscard]] std::uint32_t word(int x, int y) const { return words_[index(x, y)]; }
  [[nodiscard]] std::uint64_t size() const {
    return std::accumulate(words_.begin(), words_.end(), std::uint64_t{0},
                           [](std::uint64_t sum, std::uint32_t word) { return sum + std::popcount(word); });
  }

  /// Calls `visit(x, y)` for each, row by row.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t k = 0; k < words_.size(); ++k) {
      for (std::uint32_t bits = words_[k]; bits != 0; bits &= bits - 1)
        visit(static_cast<int>(k % columns_) * kTileSide + std::countr_zero(bits),
              static_cast<int>(k / columns_));
    }
  }

 private:
  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * columns_ + x / kTileSide;
  }

  int columns_;
  std::vector<std::uint32_t> words_;
};

}  // namespace placard::envelope
