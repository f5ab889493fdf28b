#include "billboard/formats/table/legend.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/checks.h"
#include "base/text.h"

namespace placard::io {
namespace {

std::string loosely(std::string_view word) {
  // A column of codes comes back from a data frame with decimals.
  if (word.ends_with(".0") || word.ends_with(",0")) word.remove_suffix(2);
  return folded(word);
}

}  // namespace

void check_word_is_utf8(std::string_view word, std::string_view column) {
  if (!is_utf8(word))
    refuse(column, fmt::format(R"({} is not UTF-8; name the table's encoding, as in "encoding": "cp1252")",
                               excerpt(word)));
}

void Legend::add(const std::string& word, std::size_t number) {
  exact_.emplace(word, number);
  folded_.emplace(loosely(word), number);
}

Legend::Seen& Legend::look_up(std::string_view word, std::string_view column) {
  constexpr std::size_t kMostKept = 4096;
  constexpr std::size_t kLongestKept = 256;
  if (const auto seen = seen_.find(word); seen != seen_.end()) return seen->second;
  check_word_is_utf8(word, column);
  const auto [first, end] = folded_.equal_range(loosely(word));
  std::optional<std::size_t> number;
  if (const auto exact = exact_.find(word); exact != exact_.end()) {
    number = exact->second;
  } else if (first != end) {
    number = first->second;
    if (std::any_of(first, end, [&](const auto& other) { return other.second != number; }))
      refuse(column,
             fmt::format("{} fits more than one of the layer's words, which differ only in letter case",
                         excerpt(word)));
  }
  Seen& seen = seen_.size() < kMostKept && word.size() <= kLongestKept ? seen_[std::string(word)] : overflow_;
  seen.number = number;
  return seen;
}

std::optional<std::size_t> Legend::find_listed(std::string_view word, std::string_view column) {
  return look_up(word, column).number;
}

std::size_t Legend::find(std::string_view word, std::string_view column) {
  Seen& seen = look_up(word, column);
  if (seen.number) return *seen.number;
  ++seen.times_fallen;
  if (const auto others = exact_.find("*"); others != exact_.end()) return others->second;
  if (word.empty())
    refuse(column, R"(is empty; give it a word under "defaults", or list "*" for all others)");
  std::vector<std::string_view> known;
  for (const auto& [listed, number] : exact_) known.push_back(listed);
  refuse(column, fmt::format(R"({} is not listed in the layer{} Add it, or "*" for all others)",
                             excerpt(word), suggestion(word, known).value_or(".")));
}

std::string Legend::describe_others() const {
  constexpr std::size_t kMostNamed = 20;
  std::vector<std::pair<std::string_view, std::size_t>> fallen;
  for (const auto& [word, seen] : seen_) {
    if (seen.times_fallen > 0) fallen.emplace_back(word, seen.times_fallen);
  }
  std::stable_sort(fallen.begin(), fallen.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  std::vector<std::string> parts;
  std::size_t unnamed = overflow_.times_fallen;
  for (const auto& [word, count] : fallen) {
    if (parts.size() < kMostNamed) {
      parts.push_back(fmt::format("{} ({})", excerpt(word), count));
    } else {
      unnamed += count;
    }
  }
  if (unnamed > 0) parts.push_back(fmt::format("rarer words ({})", unnamed));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace placard::io
