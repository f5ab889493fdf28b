#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <variant>

#include "placard/scene.h"

namespace placard::io {

/// Things in memory, which JSON names as it would their files. This is how Python gives arrays to the
/// readers.
struct Supplies {
  using Item =
      std::variant<std::shared_ptr<const Image>, std::shared_ptr<const Asset>, std::span<const Instance>>;
  std::map<std::string, Item> items;

  template <class T>
  [[nodiscard]] const T* find(const std::filesystem::path& path) const {
    const auto item = items.find(path.filename().string());
    return item == items.end() ? nullptr : std::get_if<T>(&item->second);
  }
};

}  // namespace placard::io
