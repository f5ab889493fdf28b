#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct inflate_state;  // NOLINT(readability-identifier-naming): ISA-L names it

namespace placard::io {

/// Inflates a PNG's pixel data, piece by piece.
class PngInflater {
 public:
  /// The bytes must outlive it.
  explicit PngInflater(std::string_view png);
  ~PngInflater();
  PngInflater(const PngInflater&) = delete;
  PngInflater& operator=(const PngInflater&) = delete;

  /// All that comes before the pixel data.
  [[nodiscard]] std::string_view header() const { return header_; }
  /// Apple's variant of PNG has none.
  [[nodiscard]] bool has_zlib_header() const { return has_zlib_header_; }

  /// Fills `out`, unless the data ends first, and returns how many bytes it wrote.
  std::size_t inflate(std::span<std::uint8_t> out);
  [[nodiscard]] bool is_finished() const;
  /// Steps over the chunks that are left, and returns whether IEND closes them.
  bool reaches_end();

  /// What went wrong, or null.
  [[nodiscard]] const char* fault() const { return fault_; }

 private:
  /// Gives ISA-L the body of the next IDAT chunk, or returns false if there is none.
  bool feed();

  std::string_view header_, chunks_;
  bool has_zlib_header_ = true;
  std::size_t left_to_skip_ = 0;
  std::unique_ptr<inflate_state> state_;
  const char* fault_ = nullptr;
};

/// Gives a PNG again, piece by piece, with its pixel data inflated and put in stored blocks. stb would
/// inflate to any size, whatever the header says, and is several times slower at it than ISA-L.
class StoredPngStream {
 public:
  /// The bytes must outlive it. It refuses pixel data that inflates to more than `limit`.
  StoredPngStream(std::string_view png, std::uint64_t limit) : inflater_(png), room_(limit) {}

  /// The next piece lasts until the next call. It is empty at the end, and after a fault.
  std::string_view next();

  /// What went wrong, or null.
  [[nodiscard]] const char* fault() const { return fault_; }

 private:
  enum class Stage { kHeader, kPixels, kEnd, kDone };

  std::string_view next_block();
  std::string_view fail(const char* fault);

  PngInflater inflater_;
  std::uint64_t room_;
  std::string piece_;
  Stage stage_ = Stage::kHeader;
  const char* fault_ = nullptr;
};

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

/// Returns the name of the first of some chunks, or nothing if it is cut short.
std::string_view chunk_name(std::string_view chunks);
/// Takes off the first chunk, and returns as much of its body as there is.
std::string_view take_chunk(std::string_view& chunks);

inline std::int64_t big_endian(std::string_view bytes) {
  std::int64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

}  // namespace placard::io
