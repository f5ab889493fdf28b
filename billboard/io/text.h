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

inline std::string upper_case(std::string_view text) {
  std::string raised(text);
  for (char& c : raised) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return raised;
}

/// In any letter case.
inline bool contains(std::string_view text, std::string_view part) {
  return lower_case(text).find(lower_case(part)) != std::string::npos;
}

/// With nothing in it that a terminal would act on.
inline std::string without_controls(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return shown;
}

/// The start of some text from a file.
inline std::string printable(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return without_controls(text.substr(0, kLongest)) + (text.size() > kLongest ? "..." : "");
}

inline std::string excerpt(std::string_view text) { return fmt::format("\"{}\"", printable(text)); }

}  // namespace placard::io
