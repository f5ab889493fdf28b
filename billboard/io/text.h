#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>

namespace placard::io {

inline std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lowered;
}

/// The start of some text from a file, with nothing in it that a terminal would act on.
inline std::string printable(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown(text.substr(0, kLongest));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return text.size() > kLongest ? shown + "..." : shown;
}

inline std::string excerpt(std::string_view text) { return fmt::format("\"{}\"", printable(text)); }

}  // namespace placard::io
