#include "billboard/io/csv_rows.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace placard::io {
namespace {

constexpr std::size_t kMaxRowBytes = std::size_t{1} << 20;

}  // namespace

LineReader::LineReader(const std::filesystem::path& path)
    : file_(open_to_read(path)), buffer_(kMaxRowBytes, '\0') {
  refill();
  unread_ = without_byte_order_mark(unread_);
}

bool LineReader::refill() {
  const std::size_t kept = unread_.size();
  if (kept == buffer_.size())
    billboard::refuse(fmt::format("line {}", number_ + 1), "is longer than the limit of 1 MiB");
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  const std::size_t added = read_some(file_.get(), std::span(buffer_).subspan(kept));
  unread_ = std::string_view(buffer_).substr(0, kept + added);
  return added > 0;
}

std::optional<std::string_view> LineReader::next() {
  if (unread_.empty() && !refill()) return std::nullopt;
  if (std::exchange(after_return_, false) && unread_.front() == '\n') unread_.remove_prefix(1);
  const auto line_length = [&]() -> std::size_t {
    // A file of CRs alone must not be searched to its end for each line.
    constexpr std::size_t kWindow = 256;
    for (std::size_t at = 0; at < unread_.size(); at += kWindow) {
      const std::string_view window = unread_.substr(at, kWindow);
      const std::size_t feed = window.find('\n');
      const std::size_t end = std::min(feed, window.substr(0, feed).find('\r'));
      if (end != std::string_view::npos) return at + end;
    }
    return unread_.size();
  };
  std::size_t length = line_length();
  while (length == unread_.size() && refill()) length = line_length();
  if (unread_.empty()) return std::nullopt;
  const std::string_view line = unread_.substr(0, length);
  after_return_ = unread_.substr(length).starts_with('\r');
  unread_.remove_prefix(std::min(length + 1, unread_.size()));
  ++number_;
  return line;
}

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
  if (row_bytes_ > kMaxRowBytes) throw InputError("a quote is not closed within the limit of 1 MiB");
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
