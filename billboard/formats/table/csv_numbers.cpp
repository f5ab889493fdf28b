#include "billboard/formats/table/csv_numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <vector>

#include "base/checks.h"
#include "base/text.h"

namespace placard::io {
namespace {

std::optional<double> parse(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<double> parse_with_comma(std::string_view text) {
  std::array<char, 32> copy{};
  if (text.size() > copy.size()) return std::nullopt;
  std::replace_copy(text.begin(), text.end(), copy.begin(), ',', '.');
  return parse({copy.data(), text.size()});
}

/// Whether `text` is a whole number in groups of three, such as "-12,345,678".
bool is_grouped(std::string_view text, char mark) {
  if (text.starts_with('-')) text.remove_prefix(1);
  if (text.size() < 5 || text.size() % 4 == 0 || text.front() == '0') return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_digit = text[i] >= '0' && text[i] <= '9';
    if ((text.size() - i) % 4 == 0 ? text[i] != mark : !is_digit) return false;
  }
  return true;
}

}  // namespace

bool marks_missing(std::string_view cell) {
  const std::string word = lower_case(cell.substr(0, 12));
  return word.empty() || word == "na" || word == "n/a" || word == "#n/a" || word == "<na>" ||
         word == "null" || word == "none" || word == "\\n" || word == "point empty";
}

std::optional<std::array<double, 2>> read_point(std::string_view cell) {
  // An address or a word may come before the brackets, and a height after the pair.
  const std::size_t open = cell.find_last_of("([");
  const bool may_have_height = open != std::string_view::npos;
  if (may_have_height) cell = cell.substr(open + 1, cell.find_first_of(")]", open) - open - 1);
  // Commas part the numbers only where nothing else does, or where the decimal mark is a point.
  const bool commas_part =
      cell.find('.') != std::string_view::npos || cell.find_first_of("; ") == std::string_view::npos;
  std::vector<double> numbers;
  while (!cell.empty()) {
    std::string_view word = cell.substr(0, cell.find_first_of(commas_part ? "; ," : "; "));
    cell.remove_prefix(std::min(word.size() + 1, cell.size()));
    if (word.ends_with(',')) word.remove_suffix(1);
    if (word.starts_with('+')) word.remove_prefix(1);
    if (word.empty()) continue;
    const std::optional<double> number = parse_with_comma(word);
    if (!number || !std::isfinite(*number)) return std::nullopt;
    numbers.push_back(*number);
  }
  if (numbers.size() != 2 && !(may_have_height && numbers.size() == 3)) return std::nullopt;
  return std::array{numbers[0], numbers[1]};
}

void NumberReader::note_decimal_mark(std::string_view text, std::size_t at, std::size_t line) {
  Use& use = text[at] == '.' ? point_ : comma_;
  if (use.proven) return;
  if (use.line == 0) use = {line, std::string(text), false, use.grouping_line};
  use.proven = !is_grouped(text, text[at]);
}

std::optional<double> NumberReader::read(std::string_view text, std::size_t line) {
  if (text.empty()) return std::nullopt;
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::optional<double> value = parse(text);
  if (value && (point_.proven || text.find('.') == std::string_view::npos)) return *value;
  if (!value && comma_.proven) value = parse_with_comma(text);
  if (value && comma_.proven && text.find('.') == std::string_view::npos) return *value;

  // Spreadsheets in several languages write a true minus sign, and group digits with no-break spaces.
  std::string ascii(text);
  for (const auto& [typeset, plain] :
       {std::pair<std::string_view, std::string_view>("\u2212", "-"), {"\u00a0", " "}, {"\u202f", " "}})
    ascii = replaced(ascii, typeset, plain);
  text = ascii;

  const std::size_t last_mark = text.find_last_of(".,");
  const bool has_decimals = last_mark != std::string_view::npos && text.find(text[last_mark]) == last_mark;
  if (!value) {
    const std::string_view whole = has_decimals ? text.substr(0, last_mark) : text;
    plain_ = whole;
    for (const char mark : {'.', ',', ' ', '\''}) {
      if (!is_grouped(whole, mark)) continue;
      std::erase(plain_, mark);
      if (mark == '.' || mark == ',') (mark == '.' ? point_ : comma_).grouping_line = line;
    }
    if (has_decimals) plain_.append(".").append(text.substr(last_mark + 1));
    value = parse(plain_);
  }
  if (value && has_decimals) note_decimal_mark(text, last_mark, line);
  return value;
}

void NumberReader::finish() const {
  if (point_.line != 0 && comma_.line != 0) {
    refuse_line(
        comma_.line,
        fmt::format(
            "{} has a comma, but {} on line {} has a point; use one decimal mark, and no thousands separator",
            excerpt(comma_.text), excerpt(point_.text), point_.line));
  }
  for (const Use* use : {&point_, &comma_}) {
    if (use->line == 0 || use->grouping_line == 0) continue;
    refuse_line(use->line,
                fmt::format("the mark in {} would stand for decimals, but on line {} it stands for "
                            "thousands; use no thousands separator",
                            excerpt(use->text), use->grouping_line));
  }
  // Semicolons are how spreadsheets say that the comma is the decimal mark.
  const Use& unexpected = separator_ == ';' ? point_ : comma_;
  if (unexpected.line != 0 && !unexpected.proven) {
    refuse_line(unexpected.line,
                fmt::format("the mark in {} could stand for decimals or thousands; use a decimal {}, "
                            "and no thousands separator",
                            excerpt(unexpected.text), separator_ == ';' ? "comma" : "point"));
  }
}

}  // namespace placard::io
