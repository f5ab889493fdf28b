#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace placard::cli {

/// Frames from `begin` up to but not including `end`.
struct FrameRange {
  std::size_t begin, end;

  /// Reads "A:B", where either may be left out. With no text, every frame.
  static FrameRange parse(const std::optional<std::string>& text, std::size_t frame_count);
};

/// An output path, which may have a place for the frame's number such as %04d.
class FrameNames {
 public:
  explicit FrameNames(const std::string& pattern);

  [[nodiscard]] bool numbered() const { return digits_.has_value(); }
  [[nodiscard]] std::string operator()(std::size_t frame) const;

 private:
  std::string before_, after_;
  std::optional<int> digits_;
};

}  // namespace placard::cli
