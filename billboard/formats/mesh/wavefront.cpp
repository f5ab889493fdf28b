#include "billboard/formats/mesh/wavefront.h"

#include <charconv>
#include <cmath>

namespace placard::io::wavefront {
namespace {

/// Modelling programs number their names as in `Material #2`.
std::string_view without_comment(std::string_view keyword, std::string_view rest) {
  const bool takes_name = keyword.size() > 2;
  for (std::size_t at = rest.find('#'); at != std::string_view::npos; at = rest.find('#', at + 1)) {
    const bool in_name = at == 0 || (rest[at - 1] != ' ' && rest[at - 1] != '\t') ||
                         rest.substr(at + 1, 1).find_first_of("0123456789") == 0;
    if (!takes_name || !in_name) return without_blanks(rest.substr(0, at));
  }
  return rest;
}

}  // namespace

std::optional<double> number_of(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::size_t read_numbers(std::string_view keyword, std::string_view text, std::size_t least,
                         std::span<double> out) {
  std::size_t count = 0;
  bool all_numbers = true;
  for (std::string_view rest = text; !rest.empty() && all_numbers; ++count) {
    const std::optional<double> value = number_of(take_word(rest));
    all_numbers = value.has_value();
    if (value && count < out.size()) out[count] = *value;
  }
  if (!all_numbers || count < least)
    throw InputError(
        fmt::format("`{}` needs at least {} finite numbers, with a point as the decimal mark, but has {}",
                    keyword, least, excerpt(text)));
  return count;
}

std::uint8_t level_of(double share) {
  return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
}

std::string_view Statements::take_line() {
  const std::size_t end =
      std::find_if(unread_.begin(), unread_.end(), [](char c) { return c == '\n' || c == '\r'; }) -
      unread_.begin();
  const std::string_view line = without_blanks(unread_.substr(0, end));
  unread_.remove_prefix(std::min(end + (unread_.substr(end, 2) == "\r\n" ? 2 : 1), unread_.size()));
  ++lines_;
  return line;
}

bool Statements::advance() {
  if (unread_.empty()) return false;
  rest_ = take_line();
  first_line_ = lines_;
  // A comment may end in a folder's name.
  if (rest_.ends_with('\\') && rest_.find('#') == std::string_view::npos) {
    for (joined_ = rest_; joined_.ends_with('\\'); joined_.append(take_line())) joined_.back() = ' ';
    rest_ = without_blanks(joined_);
  }
  keyword_ = take_word(rest_);
  rest_ = without_comment(keyword_, rest_);
  return true;
}

}  // namespace placard::io::wavefront
