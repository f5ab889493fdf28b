#pragma once

#include <tiny_gltf.h>

#include <map>

#include "base/checks.h"
#include "billboard/formats/mesh/readers.h"

namespace placard::io {

/// A glTF file's arrays and images. tinygltf parses them, but checks few of their references.
class GltfData {
 public:
  GltfData(const std::filesystem::path& path, std::string_view bytes);

  /// An accessor's elements, each of `width` numbers. A shorter one is filled out with ones or, for
  /// a morph target's offsets, with zeros.
  [[nodiscard]] std::vector<double> numbers(int accessor, std::size_t width, bool are_offsets = false) const;
  std::shared_ptr<const Image> image(int index);

  tinygltf::Model model;

 private:
  [[nodiscard]] std::string_view view_bytes(int view) const;
  [[nodiscard]] std::vector<double> elements(int view, std::size_t offset, std::size_t count,
                                             int component_type, int components, bool normalized) const;

  std::map<int, std::shared_ptr<const Image>> images_;
};

template <class T>
const T& item_of(const std::vector<T>& list, int index, std::string_view name) {
  if (index < 0 || index >= std::ssize(list))
    throw InputError(fmt::format("refers to {}[{}], but the file has {}", name, index, list.size()));
  return list[index];
}

/// Runs `work`, naming an item of one of the file's lists in any InputError from it.
template <class Work>
decltype(auto) in_item(std::string_view list, std::size_t index, const Work& work) {
  return base::with_place([&] { return fmt::format("{}[{}]: ", list, index); }, work);
}

}  // namespace placard::io
