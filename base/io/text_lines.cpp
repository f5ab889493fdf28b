#include "base/io/text_lines.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <utility>

namespace placard::io {

TextStream::TextStream(const std::filesystem::path& path, const std::string& encoding)
    : file_(open_to_read(path)) {
  if (encoding.empty()) return;
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (std::bit_cast<std::intptr_t>(converter) == -1)
    refuse("encoding", fmt::format("{} is not one that `iconv -l` lists, such as cp1252", excerpt(encoding)));
  converter_.reset(converter);
}

std::size_t TextStream::read(std::span<char> buffer) {
  if (!converter_) return read_some(file_.get(), buffer);
  const std::size_t kept = undecoded_.size();
  undecoded_.resize(std::max(kept, buffer.size() + 16));
  undecoded_.resize(kept + read_some(file_.get(), std::span(undecoded_).subspan(kept)));
  char* from = undecoded_.data();
  char* to = buffer.data();
  std::size_t unread = undecoded_.size();
  std::size_t room = buffer.size();
  const bool stopped = iconv(converter_.get(), &from, &unread, &to, &room) == static_cast<std::size_t>(-1);
  met_bad_bytes_ = stopped && errno != E2BIG && room == buffer.size();
  undecoded_.erase(0, undecoded_.size() - unread);
  return buffer.size() - room;
}

LineReader::LineReader(const std::filesystem::path& path, const std::string& encoding)
    : stream_(path, encoding), buffer_(kMaxLineBytes, '\0') {
  refill();
  start_ = unread_.substr(0, 1024);
  unread_ = without_byte_order_mark(unread_);
}

bool LineReader::refill() {
  const std::size_t kept = unread_.size();
  // A character takes up to four bytes.
  if (kept + 4 > buffer_.size()) refuse_line(number_ + 1, "is longer than the limit of 1 MiB");
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  const std::size_t added = stream_.read(std::span(buffer_).subspan(kept));
  if (stream_.met_bad_bytes())
    refuse_line(number_ + 1, R"(has bytes that are not of the table's "encoding")");
  unread_ = std::string_view(buffer_).substr(0, kept + added);
  return added > 0;
}

std::optional<std::string_view> LineReader::next() {
  if (std::exchange(repeats_, false)) {
    ++number_;
    return line_;
  }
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
  line_ = unread_.substr(0, length);
  after_return_ = unread_.substr(length).starts_with('\r');
  unread_.remove_prefix(std::min(length + 1, unread_.size()));
  ++number_;
  return line_;
}

std::size_t count_line_endings(const std::filesystem::path& path, const std::string& encoding) {
  if (!std::filesystem::is_regular_file(path)) return 0;
  TextStream stream(path, encoding);
  // The first byte is the last of the chunk before.
  std::string chunk(std::size_t{1} << 16, '\0');
  std::size_t count = 0;
  while (const std::size_t size = stream.read(std::span(chunk).subspan(1))) {
    const char* text = chunk.data();
    std::uint32_t endings = 0;
    for (std::size_t k = 0; k < size; ++k) {
      const char before = text[k];
      endings += text[k + 1] == '\r' || (text[k + 1] == '\n' && before != '\r') ? 1 : 0;
    }
    count += endings;
    chunk[0] = chunk[size];
  }
  return count;
}

}  // namespace placard::io
