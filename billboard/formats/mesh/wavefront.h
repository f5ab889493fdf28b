#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>

#include "base/checks.h"
#include "base/text.h"

// The syntax that OBJ files and their material libraries share.

namespace placard::io::wavefront {

/// Takes the first word off some text. It is empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  std::size_t end = 0;
  while (end < text.size() && text[end] != ' ' && text[end] != '\t') ++end;
  const std::string_view word = text.substr(0, end);
  text = without_blanks(text.substr(end));
  return word;
}

/// Nothing, unless the whole word is a finite number.
std::optional<double> number_of(std::string_view word);

/// Fills `out` from its start, and returns how many numbers `text` has. Refuses fewer than `least`.
std::size_t read_numbers(std::string_view keyword, std::string_view text, std::size_t least,
                         std::span<double> out);

/// Values run from 0 to 1.
std::uint8_t level_of(double share);

/// A file's statements in turn, without comments, and with continued lines joined.
class Statements {
 public:
  explicit Statements(std::string_view text) : unread_(text) {}

  /// Calls `visit(keyword, rest)` for each, and names its line in any InputError from that.
  template <class Visit>
  void for_each(const Visit& visit) && {
    const auto visit_all = [&] {
      while (advance()) visit(keyword_, rest_);
    };
    locating_errors(visit_all, [&](const InputError& error) { return error.on_line(first_line_); });
  }

 private:
  bool advance();
  std::string_view take_line();

  std::string_view unread_, keyword_, rest_;
  std::string joined_;
  std::size_t lines_ = 0;
  std::size_t first_line_ = 0;
};

}  // namespace placard::io::wavefront
