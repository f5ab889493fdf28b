#include <fmt/core.h>

#include "cli/frame_names.h"
#include "placard/error.h"
#include "placard/text.h"

#include <charconv>
#include <string_view>

namespace placard::cli {

FrameRange FrameRange::parse(const std::optional<std::string>& text, std::size_t frame_count) {
  if (!text) return {0, frame_count};
  const std::string_view range = *text;
  const std::size_t colon = range.find(':');
  const auto number = [&](std::string_view digits, std::size_t value) {
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (colon == std::string_view::npos ||
        (!digits.empty() && (error != std::errc() || end != digits.data() + digits.size()))) {
      refuse("--frames", fmt::format("{} is not a range A:B, such as 0:24", excerpt(range)));
    }
    return value;
  };
  const FrameRange frames{number(range.substr(0, colon), 0), number(range.substr(colon + 1), frame_count)};
  if (frames.begin >= frames.end || frames.end > frame_count) {
    refuse("--frames",
           fmt::format("{} is empty or outside the scene's frames, which are 0:{}", range, frame_count));
  }
  return frames;
}

FrameNames::FrameNames(const std::string& pattern) : before_(pattern) {
  for (std::size_t percent = pattern.find('%'); percent != std::string::npos;
       percent = pattern.find('%', percent + 1)) {
    const std::size_t end = pattern.find_first_not_of("0123456789", percent + 1);
    const std::size_t length = end - percent - 1;
    // Anything else, such as "50%.png" or "a%20day.png", is part of the name.
    if (end == std::string::npos || pattern[end] != 'd' || length > 3 ||
        (length > 1 && pattern[percent + 1] != '0'))
      continue;
    if (digits_) refuse(pattern, "has more than one place for the frame's number");
    digits_ = length > 0 ? std::stoi(pattern.substr(percent + 1, length)) : 0;
    before_ = pattern.substr(0, percent);
    after_ = pattern.substr(end + 1);
  }
}

std::string FrameNames::operator()(std::size_t frame) const {
  return digits_ ? fmt::format("{}{:0{}}{}", before_, frame, *digits_, after_) : before_;
}

}  // namespace placard::cli
