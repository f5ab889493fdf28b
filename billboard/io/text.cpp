#include "billboard/io/text.h"

#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>
#include <vector>

namespace placard::io {
namespace {

/// Levenshtein's.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known) {
  const std::string lowered = lower_case(word.substr(0, 64));
  // A shared beginning counts in a word's favour, so that abbreviations find it.
  const auto remoteness = [&](std::string_view candidate) {
    const auto shared =
        std::mismatch(lowered.begin(), lowered.end(), candidate.begin(), candidate.end()).first -
        lowered.begin();
    return static_cast<std::ptrdiff_t>(edit_distance(lowered, candidate)) - shared;
  };
  return *std::min_element(known.begin(), known.end(),
                           [&](auto a, auto b) { return remoteness(a) < remoteness(b); });
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string without_controls(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return nlohmann::json::parse(
      nlohmann::json(shown).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace placard::io
