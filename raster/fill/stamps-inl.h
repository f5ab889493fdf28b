// Stamps: the remembered samples of sprites that recur. Two upright cards whose boxes, texture planes and
// level of detail are equal have the same sample at each Offset, wherever they lie. Markers and particles on
// whole pixels are mostly so, and then are sampled once, and drawn with plain loads.

#if defined(PLACARD_RASTER_STAMPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_STAMPS_INL_H
#undef PLACARD_RASTER_STAMPS_INL_H
#else
#define PLACARD_RASTER_STAMPS_INL_H
#endif

#include <hwy/aligned_allocator.h>

#include <unordered_map>
#include <vector>

#include "raster/fill/blocks-inl.h"
#include "raster/setup/sprites.h"
#include "raster/shade/composite-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// One block of a sprite, in a word. In a stamp, the block is counted from the sprite's first and the lane is
/// 0, so that one addition places it in a tile.
struct StampBlock {
  static constexpr int kLaneShift = 12;
  static constexpr int kSourceShift = 17;
  static_assert(kTileBlocks <= 1 << kLaneShift && kBatch <= 1 << (kSourceShift - kLaneShift));

  std::uint32_t word;

  static StampBlock of(int column, int row, int source) {
    return {static_cast<std::uint32_t>(row * kBlockStride + column + (source / kBlockSide << kSourceShift))};
  }
  [[nodiscard]] std::size_t block() const { return word % (1 << kLaneShift); }
  [[nodiscard]] std::size_t lane() const { return (word >> kLaneShift) % kBatch; }
  /// Where its samples start among the stamp's.
  [[nodiscard]] std::size_t source() const { return std::size_t{word >> kSourceShift} * kBlockSide; }
};

/// A sprite can start at any pixel of a block. That pixel's number is its phase.
struct Stamp {
  /// The blocks in which a sprite shows, as a run of `Stamps::blocks`.
  struct Blocks {
    std::int32_t first = 0;
    std::int32_t count = 0;
  };
  std::array<Blocks, kBlockPixels> phases;
  /// Whether every sample is one texel, and so is stored as a Color's bytes. That is a quarter of the loads.
  bool packed = false;
  const std::int32_t* samples = nullptr;
};

class Stamps {
 public:
  /// No stamp is longer than this on either side, or has more blocks than this.
  static constexpr int kLongestSide = kLongestSprite;
  static constexpr int kMostBlocks = (kLongestSide / kBlockSide + 1) * (kLongestSide / kBlockSide + 1);

  /// Call it between tiles.
  void forget_if_full() {
    // Starting again pays only if the stamps that found no room would have been used often.
    if (refusals_ < 64 * entries_.size() + 64) return;
    entries_.clear();
    of_sprites_.clear();
    blocks_.clear();
    last_ = nullptr;
    refusals_ = used_ = packed_used_ = 0;
  }

  /// Gives a stamp to each primitive among `candidates` that has one, and returns their bits. The candidates
  /// must be on the grid and parallel to the screen, and `material` must not be shaded.
  HWY_INLINE std::uint32_t find(const Primitives& primitives, const Material& material,
                                std::uint32_t candidates, std::array<const Stamp*, kBatch>& found) {
    std::array<Column<std::int32_t>, kKeyWords> keys;
    for (std::size_t i = 0; i < primitives.count; i += kLanes) {
      const ManyPrimitives read{i};
      // Adding zero makes -0 and +0 one key.
      const auto bits = [&](const Column<float>& column)
                            HWY_ATTR { return bits_of(read(column) + splat(0.0F)); };
      const Ints size = hn::ShiftLeft<8>(read(primitives.right) - read(primitives.left)) +
                        (read(primitives.bottom) - read(primitives.top));
      std::size_t word = 0;
      for (const Ints& value :
           {read(primitives.paint.image), hn::ShiftLeft<16>(read(primitives.lod)) + size,
            bits(primitives.s.per_x), bits(primitives.s.per_y), bits(primitives.s.constant),
            bits(primitives.t.per_x), bits(primitives.t.per_y), bits(primitives.t.constant)})
        store(value, &keys[word++][i]);
    }
    const auto matching = [&](const Key& key) HWY_ATTR {
      std::uint32_t lanes = 0;
      for (std::size_t i = 0; i < primitives.count; i += kLanes) {
        Ints differences = splat(0);
        for (std::size_t word = 0; word < kKeyWords; ++word)
          differences = differences | (load(&keys[word][i]) ^ splat(key.words[word]));
        lanes |= lane_bits(kI, differences == splat(0)) << i;
      }
      return lanes;
    };

    std::uint32_t stamped = 0;
    if (last_ != nullptr && last_->first.material == &material) {
      stamped = matching(last_->first) & candidates;
      found.fill(&last_->second);
    }
    for (std::uint32_t rest = candidates & ~stamped; rest != 0; rest &= rest - 1) {
      const std::size_t lane = std::countr_zero(rest);
      Key key{&material, {}};
      for (std::size_t word = 0; word < kKeyWords; ++word) key.words[word] = keys[word][lane];
      const Entry* entry = entry_for(key, primitives, lane);
      if (entry == nullptr) continue;
      last_ = entry;
      found[lane] = &entry->second;
      stamped |= 1U << lane;
    }
    return stamped;
  }

  /// For each of a material's images, the stamp of its sprites. It is null until the caller fills it in.
  std::vector<const Stamp*>& of_sprites(const Material& material) {
    return of_sprites_.try_emplace(&material, material.atlas->image_count()).first->second;
  }

  /// The words of every stamp's StampBlocks.
  [[nodiscard]] const std::int32_t* blocks() const { return blocks_.data(); }

  /// Outside its sprite, a stamp's alpha is 0. If that would pass the alpha test, it is negative instead.
  template <bool kPacked>
  static HWY_INLINE Sample sample_at(const std::int32_t* first) {
    if (!kPacked)
      return {load(first), load(first + kChannelStride), load(first + 2 * kChannelStride),
              load(first + 3 * kChannelStride)};
    const Ints texels = load(first);
    const Ints mask = splat(kFullSample);
    return {hn::ShiftLeft<kWeightBits>(texels) & mask, hn::ShiftLeft<kWeightBits - 8>(texels) & mask,
            hn::ShiftRight<16 - kWeightBits>(texels) & mask, hn::ShiftRight<24 - kWeightBits>(texels) & mask};
  }

 private:
  static constexpr std::size_t kKeyWords = 8;
  static constexpr int kWeightBits = std::countr_zero(unsigned{kWeightSum});
  /// The samples that there is room for, both in four channels and packed.
  static constexpr std::size_t kCapacity = 320 << 10;
  static constexpr std::size_t kMostStamps = 512;
  // The lists of blocks take a quarter as many words as the samples of both kinds, and may have twice the
  // room.
  static_assert((6 * kCapacity + kMostStamps * 1024) * sizeof(std::int32_t) <= kStampBytes);
  /// The excess keeps a sample's channels in different cache sets.
  static constexpr std::size_t kChannelStride = kCapacity + 272;
  /// A stamp costs about as much as drawing its sprite this many times.
  static constexpr int kSightingsNeeded = 6;

  struct Key {
    const Material* material;
    std::array<std::int32_t, kKeyWords> words;

    bool operator==(const Key& other) const = default;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const noexcept {
      std::uint64_t hash = std::hash<const Material*>()(key.material);
      for (const std::int32_t word : key.words) hash = std::rotl(hash, 7) + static_cast<std::uint32_t>(word);
      return hash * 0x9e3779b97f4a7c15 >> 32;
    }
  };
  using Entry = std::pair<const Key, Stamp>;

  /// How often a key with this hash has been seen.
  struct Sighting {
    std::size_t hash = 0;
    int count = 0;
  };

  HWY_INLINE const Entry* entry_for(const Key& key, const Primitives& primitives, std::size_t lane) {
    if (const auto entry = entries_.find(key); entry != entries_.end()) return &*entry;
    const std::size_t hash = Hash()(key);
    Sighting& sighting = sightings_[hash % sightings_.size()];
    sighting = {hash, sighting.hash == hash ? std::min(sighting.count + 1, kSightingsNeeded) : 1};
    return sighting.count == kSightingsNeeded ? add(key, primitives, lane) : nullptr;
  }

  /// Samples lie in columns as wide as a block, with three spare rows at each end, so that any four rows are
  /// one load. Each of the four phases in x has columns of its own.
  HWY_NOINLINE const Entry* add(const Key& key, const Primitives& primitives, std::size_t lane) {
    constexpr int kSpare = kBlockSide - 1;
    const Box box = primitives.box(lane);
    const int columns = blocks_of({0, 0, box.width() + kSpare, 0}).right;
    const int column_size = blocks_of({0, 0, 0, box.height() + 2 * kSpare}).bottom * kBlockPixels;
    const std::size_t size = std::size_t{kBlockSide} * columns * column_size;
    if (std::max(used_, packed_used_) + size > kCapacity || entries_.size() == kMostStamps) {
      ++refusals_;
      return nullptr;
    }
    if (!channels_) channels_ = hwy::AllocateAligned<std::int32_t>(5 * kChannelStride);
    const auto column_start = [&](int phase_x, int column) {
      return (phase_x * columns + column) * column_size;
    };
    for (int phase_x = 0; phase_x < kBlockSide; ++phase_x) {
      for (int column = 0; column < columns; ++column) {
        for (int k = 0; k < column_size; k += kLanes) {
          const Offset within = position_in_block(k % kBlockPixels);
          const Offset offset{within.x + to_floats(splat(column * kBlockSide - phase_x)),
                              within.y + to_floats(splat(k / kBlockPixels * kBlockSide - kSpare))};
          store_sample(sample_of(primitives, lane, *key.material, offset),
                       used_ + column_start(phase_x, column) + k);
        }
      }
    }

    Stamp stamp;
    stamp.packed = pack(size);
    stamp.samples = &channels_[stamp.packed ? 4 * kChannelStride + packed_used_ : used_];
    for (int phase = 0; phase < kBlockPixels; ++phase) {
      const int phase_y = phase / kBlockSide;
      const auto first = static_cast<std::int32_t>(blocks_.size());
      for (int row = 0; row * kBlockSide < box.height() + phase_y; ++row) {
        for (int column = 0; column < columns; ++column) {
          const int block =
              column_start(phase % kBlockSide, column) + (row * kBlockSide + kSpare - phase_y) * kBlockSide;
          if (may_show(used_ + block, *key.material))
            blocks_.push_back(static_cast<std::int32_t>(StampBlock::of(column, row, block).word));
        }
      }
      stamp.phases[phase] = {first, static_cast<std::int32_t>(blocks_.size()) - first};
      // A run is read in whole vectors, and at least one.
      blocks_.resize(blocks_.size() / kLanes * kLanes + kLanes);
    }
    (stamp.packed ? packed_used_ : used_) += size;
    return &*entries_.emplace(key, stamp).first;
  }

  /// Packs the newest samples, and returns whether that lost nothing.
  HWY_INLINE bool pack(std::size_t count) {
    Ints lost = splat(0);
    for (std::size_t k = 0; k < count; k += kLanes) {
      const Sample sample = sample_at<false>(&channels_[used_ + k]);
      lost = lost | hn::AndNot(splat(kFullSample), sample.r | sample.g | sample.b | sample.a);
      store(hn::ShiftRight<kWeightBits>(sample.r) | hn::ShiftRight<kWeightBits - 8>(sample.g) |
                hn::ShiftLeft<16 - kWeightBits>(sample.b) | hn::ShiftLeft<24 - kWeightBits>(sample.a),
            &channels_[4 * kChannelStride + packed_used_ + k]);
    }
    return hn::AllTrue(kI, lost == splat(0));
  }

  /// A tint can only lower alpha, so a block that shows nothing untinted never will.
  [[nodiscard]] HWY_INLINE bool may_show(std::size_t first, const Material& material) const {
    Mask shows = first_lanes(0);
    for (int k = 0; k < kBlockPixels; k += kLanes)
      shows = hn::Or(shows, Tint::of(splat(-1)).alpha(sample_at<false>(&channels_[first + k])) >=
                                splat(material.least_alpha()));
    return any(shows);
  }

  static HWY_INLINE Sample sample_of(const Primitives& primitives, std::size_t lane, const Material& material,
                                     Offset offset) {
    const OnePrimitive read{lane};
    const Box box = primitives.box(lane);
    const TexturePoint point = Surface::of(primitives, read).at(offset);
    Mask covered =
        hn::And(hn::Min(offset.x, offset.y) >= splat(0.0F),
                hn::And(offset.x < to_floats(splat(box.width())), offset.y < to_floats(splat(box.height()))));
    if (primitives.deepest_lod[lane] < cutout_lod_limit(material)) {
      covered =
          hn::And(covered, inside(material.cutout->of(primitives.paint.image[lane]).outline,
                                  uv_of(*material.atlas, read(primitives.paint.image), point.s, point.t)));
    }
    const Sampler sampler(material);
    Lookup lookup;
    sampler.find(level_address(read(primitives.first_level), read(primitives.lod)), point.s, point.t, lookup);
    Sample sample = sampler.read(lookup);
    sample.a = select(covered, sample.a, splat(material.least_alpha() > 0 ? 0 : -1));
    return sample;
  }

  HWY_INLINE void store_sample(const Sample& sample, std::size_t at) {
    store(sample.r, &channels_[at]);
    store(sample.g, &channels_[at + kChannelStride]);
    store(sample.b, &channels_[at + 2 * kChannelStride]);
    store(sample.a, &channels_[at + 3 * kChannelStride]);
  }

  std::unordered_map<Key, Stamp, Hash> entries_;
  std::unordered_map<const Material*, std::vector<const Stamp*>> of_sprites_;
  const Entry* last_ = nullptr;
  std::array<Sighting, 1024> sightings_{};
  std::vector<std::int32_t> blocks_;
  // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would touch every page at once
  hwy::AlignedFreeUniquePtr<std::int32_t[]> channels_;
  std::size_t used_ = 0;
  std::size_t packed_used_ = 0;
  std::size_t refusals_ = 0;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
