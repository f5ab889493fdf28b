#include "billboard/formats/mesh/wavefront.h"

#include <charconv>
#include <cmath>

namespace placard::io::wavefront {
namespace {

/// Modelling programs number their names as in `Material #2`.
std::string_view without_comment(std::string_view keyword, std::string_view rest) {
  const bool takes_name = keyword.size() > 2;
  for (std::size_t at = rest.find('#'); at != std::string_view::npos; at = rest.find('#', at + 1)) {
    const bool in_name =
        at == 0 || !is_blank(rest[at - 1]) || rest.substr(at + 1, 1).find_first_of("0123456789") == 0;
    if (!takes_name || !in_name) return without_blanks(rest.substr(0, at));
  }
  return rest;
}

/// Takes the first word off some text if the whole of it is a finite number, and returns whether it is.
inline bool take_number(std::string_view& text, double& value) {
  const char* end = text.data() + text.size();
  const auto [after, error] = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc() || !is_between_words({after, end}) || !std::isfinite(value)) return false;
  text = without_blanks({after, end});
  return true;
}

}  // namespace

std::optional<double> number_of(std::string_view word) {
  double value = 0;
  return take_number(word, value) ? std::optional(value) : std::nullopt;
}

std::size_t read_numbers(std::string_view keyword, std::string_view text, std::size_t least,
                         std::span<double> out) {
  std::size_t count = 0;
  std::string_view rest = text;
  for (double value = 0; !rest.empty() && take_number(rest, value); ++count) {
    if (count < out.size()) out[count] = value;
  }
  if (!rest.empty() || count < least)
    throw InputError(
        fmt::format("`{}` needs at least {} finite numbers, with a point as the decimal mark, but has {}",
                    keyword, least, excerpt(text)));
  return count;
}

std::uint8_t level_of(double share) {
  return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
}

Statements::Statements(std::string_view text)
    : text_(text), next_feed_(text.find('\n')), next_return_(text.find('\r')), next_hash_(text.find('#')) {}

inline std::string_view Statements::take_line() {
  const std::size_t start = at_;
  if (next_feed_ < start) next_feed_ = text_.find('\n', start);
  if (next_return_ < start) next_return_ = text_.find('\r', start);
  if (next_hash_ < start) next_hash_ = text_.find('#', start);
  const std::size_t end = std::min(std::min(next_feed_, next_return_), text_.size());
  at_ = std::min(end + (next_feed_ == end + 1 ? 2 : 1), text_.size());
  ++lines_;
  return without_blanks({text_.data() + start, end - start});
}

bool Statements::advance() {
  if (at_ == text_.size()) return false;
  std::string_view line = take_line();
  first_line_ = lines_;
  bool may_have_comment = next_hash_ < at_;
  // A comment may end in a folder's name.
  if (line.ends_with('\\') && !may_have_comment) {
    for (joined_ = line; joined_.ends_with('\\'); joined_.append(take_line())) joined_.back() = ' ';
    line = without_blanks(joined_);
    may_have_comment = true;
  }
  keyword_ = take_word(line);
  rest_ = may_have_comment ? without_comment(keyword_, line) : line;
  return true;
}

}  // namespace placard::io::wavefront
