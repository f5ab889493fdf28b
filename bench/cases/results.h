#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace placard {

/// What runs of placard-benchmarks on one set wrote. A row such as forest/llvmpipe has its fastest time.
class Results {
 public:
  explicit Results(std::span<const std::filesystem::path> paths);

  [[nodiscard]] const std::string& set() const { return set_; }
  /// Each scene that Placard drew, with the label of that row.
  [[nodiscard]] const std::map<std::string, std::string>& labels() const { return labels_; }
  /// A line for each row that failed, and for each picture that is unlike Placard's.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// A peer may be missing, or unable to draw a scene.
  [[nodiscard]] bool has(std::string_view scene, std::string_view variant) const;
  [[nodiscard]] double time(std::string_view scene, std::string_view variant) const;
  /// The time as text, which is empty if there is none.
  [[nodiscard]] std::string cell(std::string_view scene, std::string_view variant) const;

 private:
  void read(const std::filesystem::path& path);
  void keep_fastest(const std::string& row, double milliseconds);

  std::string set_;
  std::map<std::string, double> milliseconds_;
  std::map<std::string, std::string> labels_;
  std::vector<std::string> warnings_;
};

}  // namespace placard
