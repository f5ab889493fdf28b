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

inline bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Whether some text starts with a gap between words, or is at its end.
inline bool is_between_words(std::string_view text) { return text.empty() || is_blank(text.front()); }

/// Takes the first word off some text. It is empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  std::size_t end = 0;
  while (end < text.size() && !is_blank(text[end])) ++end;
  const std::string_view word(text.data(), end);
  text = without_blanks({text.data() + end, text.size() - end});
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
  explicit Statements(std::string_view text);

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

  std::string_view text_, keyword_, rest_;
  std::size_t at_ = 0;
  /// Where the next of each of these characters is. A search is made only once the last find is passed, so a
  /// character that the file lacks is looked for once.
  std::size_t next_feed_, next_return_, next_hash_;
  std::string joined_;
  std::size_t lines_ = 0;
  std::size_t first_line_ = 0;
};

}  // namespace placard::io::wavefront
