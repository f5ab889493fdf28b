#pragma once

#include <cstdint>
#include <unordered_map>
#include <utility>

#include "base/large_vector.h"

namespace placard::io::wavefront {

/// What makes one vertex of a part.
struct CornerKey {
  static constexpr std::int32_t kNone = -1;

  std::int32_t position = kNone, uv = kNone, normal = kNone;
  std::int32_t smoothing_group = 0;  ///< 0 for a corner that has a normal, or that is flat.
  std::int32_t part = 0;

  bool operator==(const CornerKey&) const = default;
};

struct HashCornerKey {
  std::size_t operator()(const CornerKey& key) const noexcept {
    // The position goes in as it is, since neighbouring faces use neighbouring ones.
    std::size_t hash = 0;
    for (const std::int32_t index : {key.uv, key.normal, key.smoothing_group, key.part})
      hash = hash * 1000003 + index;
    return hash * 1000003 + key.position;
  }
};

/// A value for each distinct corner. Most positions have only one, so each position's first is found by the
/// position's number, and only the others by their hash.
template <class Value>
class CornerMap {
 public:
  explicit CornerMap(std::size_t positions) : positions_(positions) {}

  /// Returns the key's value, and whether that is the `fresh` one, which is added if there was none.
  std::pair<Value&, bool> find_or_add(const CornerKey& key, const Value& fresh = {}) {
    // A map that is never used takes no memory.
    if (firsts_.empty()) firsts_.resize(positions_);
    Entry& first = firsts_[key.position];
    const bool is_new = first.key.position == CornerKey::kNone;
    if (is_new) first = {key, fresh};
    if (is_new || first.key == key) return {first.value, is_new};
    const auto [other, is_added] = others_.try_emplace(key, fresh);
    return {other->second, is_added};
  }

  /// Calls `visit(key, value)` for each, in no particular order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [key, value] : firsts_) {
      if (key.position != CornerKey::kNone) visit(key, value);
    }
    for (const auto& [key, value] : others_) visit(key, value);
  }

 private:
  struct Entry {
    CornerKey key;
    Value value;
  };

  std::size_t positions_;
  base::LargeVector<Entry> firsts_;
  std::unordered_map<CornerKey, Value, HashCornerKey> others_;
};

}  // namespace placard::io::wavefront
