#pragma once

#include <map>
#include <optional>

#include "billboard/scene/validate.h"

namespace placard::io {

/// Finds a sheet's frames by name.
class FrameIndex {
 public:
  /// Makes the index of a mesh, which has no images and ignores an instance's.
  FrameIndex() = default;
  /// The asset must outlive it.
  explicit FrameIndex(const Asset& asset);

  [[nodiscard]] std::size_t image_count() const { return image_count_; }
  [[nodiscard]] bool has_names() const { return !exact_.empty(); }
  /// The name as it is or, where that leaves no doubt, in another letter case or without its extension.
  [[nodiscard]] std::optional<int> find(std::string_view name) const;
  /// Says why a name was not found.
  [[nodiscard]] std::string complaint(std::string_view name) const;

 private:
  std::size_t image_count_ = billboard::kMaxImages;
  std::multimap<std::string, int, std::less<>> exact_, loose_;
};

}  // namespace placard::io
