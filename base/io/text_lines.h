#pragma once

#include <iconv.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/io/bytes.h"

namespace placard::io {

/// A text file's bytes as UTF-8. A file that is said to be that already is passed on unchecked.
class TextStream {
 public:
  /// `encoding` is one of iconv's names, or empty for UTF-8.
  TextStream(const std::filesystem::path& path, const std::string& encoding);

  /// Returns how much of `buffer` it filled, which is 0 at the end and at bytes that the encoding does not
  /// have.
  std::size_t read(std::span<char> buffer);
  [[nodiscard]] bool met_bad_bytes() const { return met_bad_bytes_; }

 private:
  File file_;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  std::string undecoded_;
  bool met_bad_bytes_ = false;
};

/// A file's lines, one at a time, whichever of LF, CRLF and CR ends them.
class LineReader {
 public:
  static constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;

  explicit LineReader(const std::filesystem::path& path, const std::string& encoding = "");

  /// Returns the next line without its ending. It lasts until the next call.
  std::optional<std::string_view> next();
  /// Has `next` return its last line once more.
  void step_back() {
    repeats_ = true;
    --number_;
  }
  /// The number of the last line returned, from 1.
  [[nodiscard]] std::size_t number() const { return number_; }
  /// The file's first few bytes, for telling its format.
  [[nodiscard]] std::string_view start() const { return start_; }

 private:
  bool refill();

  TextStream stream_;
  std::string buffer_, start_;
  std::string_view unread_, line_;
  std::size_t number_ = 0;
  bool after_return_ = false;
  bool repeats_ = false;
};

/// Counting lines is far quicker than reading them. A pipe, which can be read only once, gives 0.
std::size_t count_line_endings(const std::filesystem::path& path, const std::string& encoding);

}  // namespace placard::io
