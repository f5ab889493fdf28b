// The vector types, and the few operations that Highway 1.0 lacks or leaves to differ between targets.
// Like every -inl.h file, this is compiled once for each instruction set.

#if defined(PLACARD_RASTER_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_LANES_INL_H
#undef PLACARD_RASTER_LANES_INL_H
#else
#define PLACARD_RASTER_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <cstring>

static_assert(std::endian::native == std::endian::little, "Colours are read as words with red lowest");

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kF;
inline constexpr hn::ScalableTag<std::int32_t> kI;
inline constexpr hn::ScalableTag<double> kD;
/// As many floats and integers as a vector has doubles.
inline constexpr hn::Rebind<float, hn::ScalableTag<double>> kNarrowF;
inline constexpr hn::Rebind<std::int32_t, hn::ScalableTag<double>> kNarrowI;

using Floats = hn::Vec<hn::ScalableTag<float>>;
using Ints = hn::Vec<hn::ScalableTag<std::int32_t>>;
using Doubles = hn::Vec<hn::ScalableTag<double>>;
using Mask = hn::Mask<hn::ScalableTag<float>>;
using DoubleMask = hn::Mask<hn::ScalableTag<double>>;

inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kF));
inline constexpr int kDoubleLanes = static_cast<int>(hn::MaxLanes(kD));

HWY_INLINE Floats splat(float value) { return hn::Set(kF, value); }
HWY_INLINE Ints splat(std::int32_t value) { return hn::Set(kI, value); }
HWY_INLINE Doubles splat(double value) { return hn::Set(kD, value); }

HWY_INLINE Floats load(const float* from) { return hn::LoadU(kF, from); }
HWY_INLINE Ints load(const std::int32_t* from) { return hn::LoadU(kI, from); }
HWY_INLINE Doubles load(const double* from) { return hn::LoadU(kD, from); }
HWY_INLINE Doubles load_widened(const float* from) { return hn::PromoteTo(kD, hn::LoadU(kNarrowF, from)); }
HWY_INLINE Doubles load_widened(const std::int32_t* from) {
  return hn::PromoteTo(kD, hn::LoadU(kNarrowI, from));
}

HWY_INLINE Ints load_widened(const std::uint8_t* from) {
  return hn::PromoteTo(kI, hn::LoadU(hn::Rebind<std::uint8_t, hn::ScalableTag<std::int32_t>>(), from));
}

HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, kF, to); }
HWY_INLINE void store(Ints value, std::int32_t* to) { hn::StoreU(value, kI, to); }
HWY_INLINE void store(Doubles value, double* to) { hn::StoreU(value, kD, to); }
HWY_INLINE void store(Doubles value, float* to) { hn::StoreU(hn::DemoteTo(kNarrowF, value), kNarrowF, to); }
/// The values must be whole numbers that fit.
HWY_INLINE void store(Doubles value, std::int32_t* to) {
  hn::StoreU(hn::DemoteTo(kNarrowI, value), kNarrowI, to);
}

HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(kF, mask); }
HWY_INLINE Floats to_floats(Ints value) { return hn::ConvertTo(kF, value); }
HWY_INLINE Ints bits_of(Floats value) { return hn::BitCast(kI, value); }
HWY_INLINE Floats floats_of(Ints bits) { return hn::BitCast(kF, bits); }
HWY_INLINE Ints select(Mask mask, Ints yes, Ints no) {
  return bits_of(hn::IfThenElse(mask, floats_of(yes), floats_of(no)));
}
HWY_INLINE Mask less(Ints a, Ints b) { return hn::RebindMask(kF, a < b); }

/// Bit k is set if lane k is. Highway 1.0 gives these bits only through memory, which stalls.
template <class D>
HWY_INLINE std::uint32_t lane_bits([[maybe_unused]] D d, hn::Mask<D> mask) {
#if HWY_TARGET == HWY_AVX3
  return mask.raw;
#elif HWY_TARGET == HWY_AVX2
  if constexpr (sizeof(hn::TFromD<D>) == 8)
    return _mm256_movemask_pd(hn::BitCast(kD, hn::VecFromMask(d, mask)).raw);
  return _mm256_movemask_ps(hn::BitCast(kF, hn::VecFromMask(d, mask)).raw);
#elif HWY_TARGET == HWY_SSE4
  if constexpr (sizeof(hn::TFromD<D>) == 8)
    return _mm_movemask_pd(hn::BitCast(kD, hn::VecFromMask(d, mask)).raw);
  return _mm_movemask_ps(hn::BitCast(kF, hn::VecFromMask(d, mask)).raw);
#else
  static_assert(hn::MaxLanes(D()) <= 8);
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(d, mask, bytes.data());
  return bytes[0];
#endif
}

/// The reverse of `lane_bits`.
HWY_INLINE Mask lanes_of_bits(std::uint32_t bits) {
#if HWY_TARGET == HWY_AVX3
  return Mask{static_cast<__mmask16>(bits)};
#else
  static constexpr std::array<std::int32_t, 8> kBits{1, 2, 4, 8, 16, 32, 64, 128};
  return less(splat(0), splat(static_cast<std::int32_t>(bits)) & load(kBits.data()));
#endif
}

/// Calls `visit` with the number of each set bit, from the lowest.
template <class Word, class Visit>
HWY_INLINE void for_each_bit(Word bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Lanes 0 to count - 1.
HWY_INLINE Mask first_lanes(int count) { return less(hn::Iota(kI, 0), splat(count)); }

/// Rounds towards zero. The values must fit, which saves three operations over Highway's own conversion.
HWY_INLINE Ints truncate(Floats value) {
#if HWY_TARGET == HWY_AVX3
  return Ints{_mm512_cvttps_epi32(value.raw)};
#elif HWY_TARGET == HWY_AVX2
  return Ints{_mm256_cvttps_epi32(value.raw)};
#else
  return hn::ConvertTo(kI, value);
#endif
}

template <class V>
HWY_INLINE V clamp(V value, V low, V high) {
  return hn::Min(hn::Max(value, low), high);
}

/// Rounds to nearest, with ties to even, for 0 <= value < 2^23. Adding 2^23 leaves no bits for a fraction.
HWY_INLINE Ints round_to_ints(Floats value) {
  return bits_of(value + splat(0x1p23F)) - bits_of(splat(0x1p23F));
}

/// Rounds to the nearest multiple of `step`, a power of two, with ties to even. It needs |value| < 2^51 *
/// step.
HWY_INLINE Doubles round_to(Doubles value, double step) {
  const Doubles shift = splat(0x1.8p52 * step);
  return (value + shift) - shift;
}

/// low(a) * low(b) + high(a) * high(b) over each lane's 16-bit halves, which must be below 2^15.
HWY_INLINE Ints dot_halves(Ints a, Ints b) {
#if HWY_TARGET == HWY_AVX3
  return Ints{_mm512_madd_epi16(a.raw, b.raw)};
#elif HWY_TARGET == HWY_AVX2
  return Ints{_mm256_madd_epi16(a.raw, b.raw)};
#elif HWY_TARGET == HWY_SSE4
  return Ints{_mm_madd_epi16(a.raw, b.raw)};
#elif HWY_TARGET == HWY_NEON
  const int16x8_t x = vreinterpretq_s16_s32(a.raw);
  const int16x8_t y = vreinterpretq_s16_s32(b.raw);
  return Ints{vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y))};
#else
  const Ints low = splat(0xffff);
  return (a & low) * (b & low) + hn::ShiftRight<16>(a) * hn::ShiftRight<16>(b);
#endif
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Ints odd_bytes(Ints value) { return hn::ShiftRight<8>(value) & splat(0x00ff00ff); }
HWY_INLINE Ints join_halves(Ints low, Ints high) {
  return (low & splat(0xffff)) | hn::AndNot(splat(0xffff), high);
}
HWY_INLINE Ints scale_halves(Ints value, Ints fraction) {
  const Ints byte = fraction & splat(255);
  return join_halves(hn::ShiftRight<8>((value & splat(0xffff)) * byte),
                     hn::ShiftLeft<8>(hn::ShiftRight<16>(value) * byte));
}

#else

inline constexpr hn::ScalableTag<std::uint16_t> kHalves;

/// Bytes 1 and 3 of each lane as its 16-bit halves.
HWY_INLINE Ints odd_bytes(Ints value) {
  return hn::BitCast(kI, hn::ShiftRight<8>(hn::BitCast(kHalves, value)));
}

/// The low half of `low` and the high half of `high`.
HWY_INLINE Ints join_halves(Ints low, Ints high) {
  return hn::BitCast(kI, hn::OddEven(hn::BitCast(kHalves, high), hn::BitCast(kHalves, low)));
}

/// Each half of `value` times the lowest byte of `fraction`, over 256, rounded down.
HWY_INLINE Ints scale_halves(Ints value, Ints fraction) {
  alignas(16) static constexpr std::array<std::int32_t, 4> kLowestByteTwice{0x00800080, 0x04800480,
                                                                            0x08800880, 0x0c800c80};
  const Ints factors = hn::TableLookupBytesOr0(fraction, hn::LoadDup128(kI, kLowestByteTwice.data()));
  return hn::BitCast(kI, hn::MulHigh(hn::BitCast(kHalves, value), hn::BitCast(kHalves, factors)));
}

#endif

/// Bytes 0 and 2 of each lane as its 16-bit halves.
HWY_INLINE Ints even_bytes(Ints value) { return value & splat(0x00ff00ff); }

/// An array with room after it for a vector that starts at its last element.
template <class T, std::size_t kCount>
struct alignas(64) Padded : std::array<T, kCount + 16> {};

/// Fills out the last vector of a Padded list of `count`.
template <class T>
HWY_INLINE void repeat_last(T* list, int count) {
  assert(count > 0);
  store(splat(list[count - 1]), list + count);
}

/// Four words for each lane.
struct Words {
  Ints w0, w1, w2, w3;
};

#if HWY_TARGET != HWY_SCALAR
/// Swaps rows and columns within each 128-bit block.
HWY_INLINE Words transposed(const Words& in) {
  const hn::ScalableTag<std::int64_t> wide;
  const auto low01 = hn::BitCast(wide, hn::InterleaveLower(kI, in.w0, in.w1));
  const auto low23 = hn::BitCast(wide, hn::InterleaveLower(kI, in.w2, in.w3));
  const auto high01 = hn::BitCast(wide, hn::InterleaveUpper(kI, in.w0, in.w1));
  const auto high23 = hn::BitCast(wide, hn::InterleaveUpper(kI, in.w2, in.w3));
  return {hn::BitCast(kI, hn::InterleaveLower(wide, low01, low23)),
          hn::BitCast(kI, hn::InterleaveUpper(wide, low01, low23)),
          hn::BitCast(kI, hn::InterleaveLower(wide, high01, high23)),
          hn::BitCast(kI, hn::InterleaveUpper(wide, high01, high23))};
}

/// Block k is the 16 bytes at table[index[4 * k]].
template <class D, class Record>
HWY_INLINE hn::Vec<D> load_blocks(D d, const Record* table, const std::int32_t* index) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(d, reinterpret_cast<const std::int32_t*>(table + *index));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, table, index + hn::MaxLanes(half)),
                       load_blocks(half, table, index));
  }
}
#endif

/// The 16 bytes at table[index[lane]]. One wide load a lane beats four gathers.
template <class Record>
HWY_INLINE Words load_words(const Record* table, const std::int32_t* index) {
#if HWY_TARGET == HWY_SCALAR
  std::array<std::int32_t, 4> words{};
  std::memcpy(words.data(), table + *index, sizeof words);
  return {splat(words[0]), splat(words[1]), splat(words[2]), splat(words[3])};
#else
  return transposed({load_blocks(kI, table, index), load_blocks(kI, table, index + 1),
                     load_blocks(kI, table, index + 2), load_blocks(kI, table, index + 3)});
#endif
}

/// Replaces each index by the table's byte, or by the bits of its float. Plain loads beat the gather
/// instruction, on some processors by far.
template <class T>
HWY_INLINE void look_up(const T* table, std::int32_t* indices, int count) {
  for (std::int32_t* vector = indices; vector < indices + count; vector += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) {
      std::int32_t bits = 0;
      std::memcpy(&bits, &table[static_cast<unsigned>(vector[lane])], sizeof(T));
      vector[lane] = bits;
    }
  }
}

HWY_INLINE bool all_equal(Ints value) { return hn::AllTrue(kI, value == splat(hn::GetLane(value))); }

template <class Record>
HWY_INLINE Words splat_words(const Record& record) {
  static_assert(sizeof(Record) == 16);
  const auto word = [&](std::size_t k) HWY_ATTR {
    std::int32_t value = 0;
    std::memcpy(&value, reinterpret_cast<const char*>(&record) + k * sizeof value, sizeof value);
    return splat(value);
  };
  return {word(0), word(1), word(2), word(3)};
}

/// Reading lanes back from memory is quicker than extracting each, which a compiler would otherwise do.
HWY_INLINE void store_indices(Ints index, std::array<std::int32_t, kLanes>& indices) {
  store(index, indices.data());
  asm("" : "+m"(indices));
}

/// Does what `load_words` does, and is quicker when all lanes have one index.
template <class Record>
HWY_INLINE Words load_records(const Record* table, Ints index) {
  if (HWY_LIKELY(all_equal(index))) return splat_words(table[hn::GetLane(index)]);
  std::array<std::int32_t, kLanes> indices;
  store_indices(index, indices);
  return load_words(table, indices.data());
}

/// Returns the numbers of the set bits in the first lanes. The other lanes hold any valid number.
HWY_INLINE Ints chosen_lanes(std::uint32_t bits) {
#if HWY_TARGET == HWY_AVX3
  return Ints{_mm512_maskz_compress_epi32(bits, hn::Iota(kI, 0).raw)};
#else
  // Under GCC, Highway 1.0's Compress copies its whole table to the stack on every call.
  static constexpr auto kTable = [] {
    std::array<std::array<std::uint8_t, kLanes>, 1 << kLanes> table{};
    for (unsigned row = 0; row < table.size(); ++row) {
      for (unsigned rest = row, k = 0; rest != 0; rest &= rest - 1) table[row][k++] = std::countr_zero(rest);
    }
    return table;
  }();
  return load_widened(kTable[bits].data());
#endif
}

/// Moves the lanes that a mask chooses to the front, with one shuffle pattern for any number of vectors.
class Packer {
 public:
  explicit HWY_INLINE Packer(std::uint32_t bits) : lanes_(chosen_lanes(bits)), count_(std::popcount(bits)) {}
  explicit HWY_INLINE Packer(Mask keep) : Packer(lane_bits(kF, keep)) {}

  /// The numbers of the chosen lanes.
  [[nodiscard]] HWY_INLINE Ints lanes() const { return lanes_; }
  [[nodiscard]] HWY_INLINE int count() const { return count_; }
  [[nodiscard]] HWY_INLINE Ints operator()(Ints value) const {
    return hn::TableLookupLanes(value, hn::IndicesFromVec(kI, lanes_));
  }
  [[nodiscard]] HWY_INLINE Floats operator()(Floats value) const {
    return hn::BitCast(kF, (*this)(bits_of(value)));
  }

 private:
  Ints lanes_;
  int count_;
};

/// Three vectors: one point or direction for each lane.
struct Triple {
  Doubles x, y, z;
};

HWY_INLINE Triple operator+(const Triple& a, const Triple& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Triple operator-(const Triple& a, const Triple& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Triple operator*(const Triple& a, Doubles factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}
HWY_INLINE Doubles dot(const Triple& a, const Triple& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Triple cross(const Triple& a, const Triple& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Triple select(DoubleMask mask, const Triple& yes, const Triple& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
