#include "base/text.h"

#include <utf8proc.h>
#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>
#include <vector>

namespace placard::io {
namespace {

/// Letters added, dropped or changed, and pairs swapped.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

std::optional<std::string> mapped_by_unicode(std::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                   static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  return size < 0 ? std::nullopt : std::optional(std::string(mapped, mapped + size));
}

}  // namespace

std::string folded(std::string_view text) {
  return mapped_by_unicode(
             text, UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE)
      .value_or(lower_case(text));
}

bool is_utf8(std::string_view text) { return mapped_by_unicode(text, 0).has_value(); }

std::optional<std::string> suggestion(std::string_view word, std::span<const std::string_view> known) {
  constexpr std::size_t kLongest = 64;
  const std::string typed = folded(word.substr(0, kLongest));
  std::optional<std::string> best;
  std::size_t least = kLongest + 1;
  for (const std::string_view candidate : known) {
    const std::string meant = folded(candidate.substr(0, kLongest));
    const std::size_t distance = edit_distance(typed, meant);
    const bool abbreviates =
        std::min(typed.size(), meant.size()) >= 3 && (meant.starts_with(typed) || typed.starts_with(meant));
    if (distance >= least || (!abbreviates && 3 * distance > std::max(typed.size(), meant.size()))) continue;
    least = distance;
    best = fmt::format("; did you mean {}?", excerpt(candidate));
  }
  return best;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  // Replacing in place would move the rest of the text once for each match.
  std::string result;
  std::size_t start = 0;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from, start)) {
    result.append(text, start, at - start).append(to);
    start = at + from.size();
  }
  return result.append(text, start);
}

std::string without_controls(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return nlohmann::json::parse(
      nlohmann::json(shown).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace placard::io

namespace placard {

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lowered;
}

std::string printable(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return io::without_controls(text.substr(0, kLongest)) + (text.size() > kLongest ? "..." : "");
}

std::string excerpt(std::string_view text) { return fmt::format("\"{}\"", printable(text)); }

}  // namespace placard
