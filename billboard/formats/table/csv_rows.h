#pragma once

#include <csv.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/io/text_lines.h"

namespace placard::io {

/// Splits lines into fields. Those that need their quotes undone go through libcsv, which takes several times
/// as long.
class FieldSplitter {
 public:
  explicit FieldSplitter(char separator);
  ~FieldSplitter();
  FieldSplitter(const FieldSplitter&) = delete;
  FieldSplitter& operator=(const FieldSplitter&) = delete;

  /// Returns false if the line ends inside quotes, so that its row goes on in the next.
  bool feed(std::string_view line);

  [[nodiscard]] std::size_t size() const { return fields_.size(); }
  /// Without surrounding spaces. It lasts as long as the line does.
  [[nodiscard]] std::string_view operator[](std::size_t field) const { return fields_[field]; }
  [[nodiscard]] std::vector<std::string_view>::const_iterator begin() const { return fields_.begin(); }
  [[nodiscard]] std::vector<std::string_view>::const_iterator end() const { return fields_.end(); }

 private:
  bool split_simply(std::string_view line);

  char separator_;
  std::vector<std::string_view> fields_;
  csv_parser parser_{};
  std::string text_;
  std::vector<std::size_t> ends_;
  std::size_t row_bytes_ = 0;
  bool row_done_ = true;
};

}  // namespace placard::io
