#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct inflate_state;  // NOLINT(readability-identifier-naming): ISA-L names it

namespace placard::io {

/// Gives a PNG again, piece by piece, with its pixel data inflated and put in stored blocks. stb would
/// inflate to any size, whatever the header says, and is several times slower at it than ISA-L.
class StoredPngStream {
 public:
  /// The bytes must outlive it. It refuses pixel data that inflates to more than `limit`.
  StoredPngStream(std::string_view png, std::uint64_t limit);
  ~StoredPngStream();
  StoredPngStream(const StoredPngStream&) = delete;
  StoredPngStream& operator=(const StoredPngStream&) = delete;

  /// The next piece lasts until the next call. It is empty at the end, and after a fault.
  std::string_view next();

  /// What went wrong, or null.
  [[nodiscard]] const char* fault() const { return fault_; }

 private:
  enum class Stage { kHeader, kPixels, kEnd, kDone };

  /// Gives the inflater the body of the next IDAT chunk, or returns false if there is none.
  bool feed_inflater();
  std::string_view next_block();
  std::string_view fail(const char* fault);

  std::string_view header_, chunks_;
  std::uint64_t room_;
  std::size_t zlib_header_size_ = 2;  ///< Apple's variant of PNG has no zlib header.
  std::size_t left_to_skip_ = 0;
  std::unique_ptr<inflate_state> inflater_;
  std::string piece_;
  Stage stage_ = Stage::kHeader;
  const char* fault_ = nullptr;
};

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

inline std::int64_t big_endian(std::string_view bytes) {
  std::int64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

}  // namespace placard::io
