#include "billboard/formats/table/csv_rows.h"

#include <algorithm>
#include <utility>

namespace placard::io {

FieldSplitter::FieldSplitter(char separator) : separator_(separator) {
  csv_init(&parser_, CSV_REPALL_NL);
  csv_set_delim(&parser_, separator);
}

FieldSplitter::~FieldSplitter() { csv_free(&parser_); }

bool FieldSplitter::split_simply(std::string_view line) {
  fields_.clear();
  const bool has_quotes = line.find('"') != std::string_view::npos;
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find(separator_, start), line.size());
    std::string_view field = without_blanks(line.substr(start, end - start));
    if (has_quotes && field.starts_with('"')) {
      if (field.find('"', 1) != field.size() - 1) return false;
      field = without_blanks(field.substr(1, field.size() - 2));
    }
    fields_.push_back(field);
    start = end + 1;
  }
  return true;
}

bool FieldSplitter::feed(std::string_view line) {
  if (row_done_ && split_simply(line)) return true;
  if (std::exchange(row_done_, false)) {
    text_.clear();
    ends_.clear();
    row_bytes_ = 0;
  }
  row_bytes_ += line.size() + 1;
  if (row_bytes_ > LineReader::kMaxLineBytes)
    throw InputError("a quote is not closed within the limit of 1 MiB");
  const auto on_field = [](void* text, std::size_t size, void* splitter) {
    auto& self = *static_cast<FieldSplitter*>(splitter);
    if (size > 0) self.text_.append(static_cast<char*>(text), size);
    self.ends_.push_back(self.text_.size());
  };
  const auto on_row = [](int /*ending*/, void* splitter) {
    static_cast<FieldSplitter*>(splitter)->row_done_ = true;
  };
  for (const std::string_view part : {line, std::string_view("\n")}) {
    if (csv_parse(&parser_, part.data(), part.size(), on_field, on_row, this) != part.size())
      throw std::bad_alloc();
  }
  fields_.clear();
  for (std::size_t k = 0; k < ends_.size() && row_done_; ++k) {
    const std::size_t begin = k == 0 ? 0 : ends_[k - 1];
    fields_.push_back(without_blanks(std::string_view(text_).substr(begin, ends_[k] - begin)));
  }
  return row_done_;
}

}  // namespace placard::io
