#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>

namespace placard {

/// Bounds for a scene from someone else.
struct Limits {
  /// Only plain files under it are read, wherever links lead.
  std::optional<std::filesystem::path> folder{};
  std::optional<std::uint64_t> bytes{};  ///< The memory to load and to draw the scene. It sets `max_threads`.
  std::optional<std::uint64_t> pixels{};  ///< The samples in all its frames.
  std::stop_token stop{};                 ///< Once it is asked to stop, loading throws Cancelled.
};

}  // namespace placard
