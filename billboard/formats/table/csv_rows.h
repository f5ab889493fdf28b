#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/io/text_lines.h"

namespace placard::io {

/// Splits lines into fields. As in RFC 4180, a field in quotes may hold separators, line breaks and doubled
/// quotes. Any other quote is part of the text.
class FieldSplitter {
 public:
  explicit FieldSplitter(char separator) : separator_(separator) {}

  /// Returns false if the line ends inside quotes, so that its row goes on in the next.
  bool feed(std::string_view line);

  [[nodiscard]] std::size_t size() const { return fields_.size(); }
  /// A field has no surrounding spaces. It lasts as long as the line does, and until the next `feed`.
  [[nodiscard]] std::string_view operator[](std::size_t field) const { return fields_[field]; }
  [[nodiscard]] std::vector<std::string_view>::const_iterator begin() const { return fields_.begin(); }
  [[nodiscard]] std::vector<std::string_view>::const_iterator end() const { return fields_.end(); }

 private:
  /// Finds the quote that closes a field whose text starts at `from`, or npos.
  [[nodiscard]] std::size_t closing_quote(std::string_view row, std::size_t from) const;
  bool split(std::string_view row);
  std::string_view unescaped(std::string_view text, std::size_t row_size);

  char separator_;
  std::vector<std::string_view> fields_;
  std::string lines_;      ///< The lines of a row that has several.
  std::string unescaped_;  ///< The text of fields that had doubled quotes.
  bool inside_quotes_ = false;
};

}  // namespace placard::io
