#include "billboard/io/image_file.h"

#include <isa-l/crc.h>

#include <array>

#include "billboard/io/bytes.h"
#include "billboard/io/stb.h"
#include "billboard/io/tiff.h"
#include "placard/files.h"

namespace placard {
namespace {

constexpr std::size_t kMaxImageFileBytes = std::size_t{2047} << 20;
constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";
constexpr std::string_view kJpegSignature = "\xff\xd8\xff";

std::int64_t big_endian(std::string_view bytes) {
  std::int64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

/// stb gives no reason when it will not read the header of a very large PNG.
void check_png_size(std::string_view bytes) {
  constexpr std::size_t kWidthAt = 16;
  if (bytes.size() < kWidthAt + 8 || bytes.substr(kWidthAt - 4, 4) != "IHDR") return;
  check_image_size(big_endian(bytes.substr(kWidthAt, 4)), big_endian(bytes.substr(kWidthAt + 4, 4)));
}

/// Newer versions of stb fill in the rest of a truncated JPEG without a word.
void check_jpeg_ends(std::string_view bytes) {
  // A thumbnail has an end marker of its own, so the segments before the first scan are stepped over.
  std::size_t at = 2;
  while (at + 4 <= bytes.size() && bytes[at] == '\xff' && bytes[at + 1] != '\xda') {
    at += bytes[at + 1] == '\xff' ? 1 : 2 + big_endian(bytes.substr(at + 2, 2));
  }
  if (bytes.find("\xff\xd9", at) == std::string_view::npos)
    throw InputError("is truncated: the JPEG has no end marker");
}

/// stb reads no checksum, and stops at the last chunk's name.
void check_png_chunks(std::string_view bytes) {
  for (bytes.remove_prefix(kPngSignature.size());;) {
    const auto length = static_cast<std::size_t>(big_endian(bytes.substr(0, 4)));
    if (bytes.size() < length + 12) throw InputError("is truncated: a chunk of the PNG is cut short");
    if (crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(&bytes[4]), length + 4) !=
        big_endian(bytes.substr(length + 8, 4)))
      throw InputError("is damaged: a checksum in the PNG is wrong");
    if (bytes.substr(4, 4) == "IEND") return;
    bytes.remove_prefix(length + 12);
  }
}

Image load(const std::filesystem::path& path, bool intact) {
  return io::in_file(path, [&] {
    const std::string bytes = io::read_file(path, kMaxImageFileBytes);
    if (bytes.empty()) throw InputError("is empty");
    io::check_not_lfs_pointer(bytes);
    if (bytes.starts_with("II*") || bytes.starts_with(std::string_view("MM\0*", 4)))
      return io::read_tiff(path);
    if (!bytes.starts_with(kPngSignature) && !bytes.starts_with(kJpegSignature))
      throw InputError("is not a PNG, JPEG or TIFF image; save it as PNG");
    if (intact && bytes.starts_with(kPngSignature)) check_png_chunks(bytes);
    return io::decode_image(bytes);
  });
}

}  // namespace

Image io::decode_image(std::string_view bytes) {
  if (bytes.starts_with(kPngSignature)) {
    check_png_size(bytes);
  } else if (bytes.starts_with(kJpegSignature)) {
    check_jpeg_ends(bytes);
  } else {
    throw InputError("is not a PNG or JPEG image; save it as PNG");
  }
  return decode(bytes);
}

Image io::load_intact_image(const std::filesystem::path& path) { return load(path, true); }

bool io::is_jpeg(const std::filesystem::path& path) {
  std::array<char, kJpegSignature.size()> start{};
  return std::filesystem::is_regular_file(path) && read_some(open_to_read(path).get(), start) > 0 &&
         std::string_view(start.data(), start.size()) == kJpegSignature;
}

void io::check_image_path(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg") {
    billboard::refuse(path.string(), "an image's name must end in .png, .jpg or .jpeg");
  }
  check_output_path(path);
}

Image load_image(const std::filesystem::path& path) { return load(path, false); }

void save_image(const Image& image, const std::filesystem::path& path) {
  io::check_image_path(path);
  save_file(io::extension_of(path) == ".png" ? encode_png(image.view()) : encode_jpeg(image.view()), path);
}

}  // namespace placard
