// The one place where stb's code is compiled.

#include "billboard/formats/image/stb.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <cstdint>
#include <cstdlib>
#include <vector>

#include "base/system/pages.h"

namespace {

/// A zlib stream from ISA-L, which is many times faster than stb's own. stb frees it.
unsigned char* deflate_fast(unsigned char* data, int size, int* compressed_size, int /*quality*/) {
  std::vector<std::uint8_t> workspace(ISAL_DEF_LVL2_DEFAULT);
  const std::uint32_t capacity = size + size / 64 + 1024;
  auto* out = static_cast<unsigned char*>(std::malloc(capacity));
  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 2;
  stream.level_buf = workspace.data();
  stream.level_buf_size = workspace.size();
  stream.gzip_flag = IGZIP_ZLIB;
  stream.end_of_stream = 1;
  stream.next_in = data;
  stream.avail_in = size;
  stream.next_out = out;
  stream.avail_out = capacity;
  if (out == nullptr || isal_deflate_stateless(&stream) != COMP_OK) {
    std::free(out);
    return nullptr;
  }
  *compressed_size = static_cast<int>(stream.total_out);
  return out;
}

void* allocate_for_stb(std::size_t size) {
  void* memory = std::malloc(size);
  placard::base::prefer_huge_pages(memory, size);
  return memory;
}

}  // namespace

// Static, so that a program with its own copy of stb neither clashes with this one nor shares its flags.
#define STB_IMAGE_STATIC
#define STB_IMAGE_WRITE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_PSD
#define STBI_MALLOC allocate_for_stb
#define STBI_REALLOC std::realloc
#define STBI_FREE std::free
#define STBI_NO_STDIO
#define STBI_NO_SIMD
#define STBI_FAILURE_USERMSG
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS deflate_fast
#define STBIW_CRC32(buffer, size) crc32_gzip_refl(0, buffer, size)
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <optional>

#include "base/checks.h"
#include "base/io/confinement.h"
#include "billboard/formats/image/png_stream.h"
#include "billboard/formats/image/rgba_png.h"
#include "placard/files.h"

namespace placard {
namespace {

struct FreePixels {
  void operator()(void* pixels) const { stbi_image_free(pixels); }
};

[[noreturn]] void throw_damaged(const char* reason) {
  throw InputError(std::string("is damaged or truncated (the decoder says: ") +
                   (reason != nullptr ? reason : "") + ")");
}

/// Feeds stb, which takes whatever lies past the end of a TGA, BMP or PSD file for zeros.
struct Feed {
  std::string_view rest;
  io::StoredPngStream* more = nullptr;  ///< For a PNG, what follows `rest`.
  const char* read_ahead_buffer = nullptr;
  bool ran_out = false;

  /// Takes up to `size` bytes, and copies them to `out` unless that is null.
  int take(char* out, int size) {
    int taken = 0;
    while (taken < size && !is_at_end()) {
      const std::string_view part = rest.substr(0, size - taken);
      if (out != nullptr) part.copy(out + taken, part.size());
      rest.remove_prefix(part.size());
      taken += static_cast<int>(part.size());
    }
    return taken;
  }

  bool is_at_end() {
    if (rest.empty() && more != nullptr) rest = more->next();
    return rest.empty();
  }

  static int read(void* self, char* out, int size) {
    Feed& feed = *static_cast<Feed*>(self);
    // stb's first read fills its own buffer, and only reads into that may ask for more than it needs.
    if (feed.read_ahead_buffer == nullptr) feed.read_ahead_buffer = out;
    const int count = feed.take(out, size);
    feed.ran_out = feed.ran_out || count < (out == feed.read_ahead_buffer ? 1 : size);
    return count;
  }
  static void skip(void* self, int count) { static_cast<Feed*>(self)->take(nullptr, count); }
  static int at_end(void* self) { return static_cast<Feed*>(self)->is_at_end() ? 1 : 0; }
};

void append(void* bytes, void* data, int size) {
  static_cast<std::string*>(bytes)->append(static_cast<char*>(data), size);
}

/// The picture's pixels in rows with no gaps: its own, or those of `copy`.
const Color* packed(const PixelView<const Color>& picture, Image& copy) {
  check_image_size(picture.width, picture.height);
  if (picture.stride == picture.width) return picture.pixels;
  copy = Image(picture);
  return copy.pixels().data();
}

}  // namespace

Image io::decode(std::string_view bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(data, size, &width, &height, nullptr) == 0)
    throw InputError("is damaged or truncated: its header cannot be read");
  // A BMP that is stored from the top gives a negative height.
  check_image_size(width, std::abs(std::int64_t{height}));
  height = std::abs(height);
  const bool deep = stbi_is_16_bit_from_memory(data, size) != 0;
  // There is room to spare for interlacing, and a JPEG is decoded in whole squares.
  const std::uint32_t largest_inflation = (deep ? 8U : 4U) * (width + 32U) * (height + 32U);
  spend(4.0 * largest_inflation + 2.0 * size, "the image");
  std::optional<StoredPngStream> png;
  if (bytes.starts_with(kPngSignature)) {
    if (auto image = decode_rgba_png(bytes, width, height)) return std::move(*image);
    png.emplace(bytes, largest_inflation);
  }
  Feed feed = png ? Feed{{}, &*png} : Feed{bytes};
  const stbi_io_callbacks callbacks{Feed::read, Feed::skip, Feed::at_end};
  const std::unique_ptr<void, FreePixels> pixels(
      deep ? static_cast<void*>(stbi_load_16_from_callbacks(&callbacks, &feed, &width, &height, nullptr, 4))
           : static_cast<void*>(stbi_load_from_callbacks(&callbacks, &feed, &width, &height, nullptr, 4)));
  if (png && png->fault() != nullptr) throw_damaged(png->fault());
  if (!pixels) throw_damaged(stbi_failure_reason());
  if (feed.ran_out) throw InputError("is truncated: it ends before its last pixel");
  Image image(width, height);
  auto* out = reinterpret_cast<std::uint8_t*>(image.pixels().data());
  const std::size_t count = image.pixels().size_bytes();
  if (deep) {
    // stb's own conversion to 8 bits truncates.
    const auto* channels = static_cast<const stbi_us*>(pixels.get());
    std::transform(channels, channels + count, out, [](stbi_us value) { return (value + 128) / 257; });
  } else {
    std::memcpy(out, pixels.get(), count);
  }
  return image;
}

std::string encode_png(const PixelView<const Color>& picture) {
  // Trying every filter on every row takes three times as long and compresses no better.
  [[maybe_unused]] static const int up_filter = stbi_write_force_png_filter = 2;
  Image copy;
  std::string bytes;
  if (stbi_write_png_to_func(append, &bytes, picture.width, picture.height, 4, packed(picture, copy), 0) == 0)
    throw std::bad_alloc();
  return bytes;
}

std::string encode_jpeg(const PixelView<const Color>& picture, int quality) {
  check_range("quality", quality, 1, 100);
  Image copy;
  std::string bytes;
  if (stbi_write_jpg_to_func(append, &bytes, picture.width, picture.height, 4, packed(picture, copy),
                             quality) == 0)
    throw std::bad_alloc();
  return bytes;
}

}  // namespace placard
