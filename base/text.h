#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "placard/text.h"

namespace placard::io {

inline std::string upper_case(std::string_view text) {
  std::string raised(text);
  for (char& c : raised) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return raised;
}

/// Letter case is ignored.
inline bool contains(std::string_view text, std::string_view part) {
  return lower_case(text).find(lower_case(part)) != std::string::npos;
}

inline std::string_view without_blanks(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
  while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
  return text;
}

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// A path written on Windows must open elsewhere.
inline std::string with_slashes(const std::string& path) { return replaced(path, "\\", "/"); }

/// The form in which people's words are matched: in one letter case, and with accents composed. Text that is
/// not UTF-8 has only its ASCII letters lowered.
std::string folded(std::string_view text);

bool is_utf8(std::string_view text);

/// As in `; did you mean "roll"?`, if one of `known` is near enough to `word` to have been meant.
std::optional<std::string> suggestion(std::string_view word, std::span<const std::string_view> known);

/// As valid UTF-8, with nothing in it that a terminal would act on.
std::string without_controls(std::string_view text);

}  // namespace placard::io
