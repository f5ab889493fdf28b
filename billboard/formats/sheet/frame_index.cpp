#include "billboard/formats/sheet/frame_index.h"

#include "base/io/bytes.h"

namespace placard::io {

FrameIndex::FrameIndex(const Asset& asset) : image_count_(asset.images.size()) {
  for (int k = 0; k < std::ssize(asset.frames); ++k) {
    const std::string lowered = folded(asset.frames[k]);
    exact_.emplace(asset.frames[k], k);
    loose_.emplace(lowered, k);
    const std::string stem = std::filesystem::path(lowered).replace_extension().generic_string();
    if (stem != lowered) loose_.emplace(stem, k);
  }
}

std::optional<int> FrameIndex::find(std::string_view name) const {
  if (exact_.count(name) == 1) return exact_.find(name)->second;
  const std::string lowered = folded(name);
  return loose_.count(lowered) == 1 ? std::optional(loose_.find(lowered)->second) : std::nullopt;
}

std::string FrameIndex::complaint(std::string_view name) const {
  if (!has_names())
    return fmt::format("is {}, but only a sprite sheet's images have names; give a number", excerpt(name));
  if (loose_.contains(folded(name)))
    return fmt::format("{} fits more than one frame; give the whole name, or a number", excerpt(name));
  std::vector<std::string_view> names;
  for (const auto& [known, index] : exact_) names.push_back(known);
  return fmt::format("no frame is named {}{}", excerpt(name), suggestion(name, names).value_or(""));
}

}  // namespace placard::io
