#include "billboard/formats/table/csv_rows.h"

#include <algorithm>

namespace placard::io {

std::size_t FieldSplitter::closing_quote(std::string_view row, std::size_t from) const {
  for (std::size_t quote = row.find('"', from); quote != std::string_view::npos;
       quote = row.find('"', quote + 1)) {
    std::size_t next = quote + 1;
    if (next < row.size() && row[next] == '"') {
      ++quote;
      continue;
    }
    while (next < row.size() && row[next] != separator_ && (row[next] == ' ' || row[next] == '\t')) ++next;
    if (next == row.size() || row[next] == separator_) return quote;
  }
  return std::string_view::npos;
}

std::string_view FieldSplitter::unescaped(std::string_view text, std::size_t row_size) {
  if (text.find("\"\"") == std::string_view::npos) return text;
  // With room for the whole row, earlier fields never move.
  if (unescaped_.empty()) unescaped_.reserve(row_size);
  const std::size_t start = unescaped_.size();
  unescaped_ += replaced(text, "\"\"", "\"");
  return std::string_view(unescaped_).substr(start);
}

bool FieldSplitter::split(std::string_view row) {
  fields_.clear();
  unescaped_.clear();
  for (std::size_t start = 0, end = 0; start <= row.size(); start = end + 1) {
    end = std::min(row.find(separator_, start), row.size());
    std::string_view field = without_blanks(row.substr(start, end - start));
    if (field.starts_with('"')) {
      const std::size_t first = field.data() - row.data() + 1;
      const std::size_t quote = closing_quote(row, first);
      if (quote == std::string_view::npos) return false;
      field = without_blanks(unescaped(row.substr(first, quote - first), row.size()));
      end = std::min(row.find(separator_, quote), row.size());
    }
    fields_.push_back(field);
  }
  return true;
}

bool FieldSplitter::feed(std::string_view line) {
  if (!inside_quotes_) {
    inside_quotes_ = !split(line);
    if (inside_quotes_) lines_ = line;
  } else {
    lines_.append("\n").append(line);
    if (lines_.size() > LineReader::kMaxLineBytes)
      throw InputError("a quote is not closed within the limit of 1 MiB");
    // The row is split again only once, when a line that closes the open field leaves no other open.
    inside_quotes_ = !split('"' + std::string(line)) || !split(lines_);
  }
  if (inside_quotes_) fields_.clear();
  return !inside_quotes_;
}

}  // namespace placard::io
