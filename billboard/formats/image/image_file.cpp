#include "billboard/formats/image/image_file.h"

#include <isa-l/crc.h>

#include <array>

#include "base/io/bytes.h"
#include "base/io/signatures.h"
#include "billboard/formats/image/orientation.h"
#include "billboard/formats/image/png_stream.h"
#include "billboard/formats/image/stb.h"
#include "billboard/formats/image/tiff.h"
#include "placard/files.h"
#include "placard/outputs.h"
#include "placard/writers.h"

namespace placard {
namespace {

using io::big_endian;
using io::kPngSignature;
constexpr std::size_t kMaxImageFileBytes = std::size_t{2047} << 20;
constexpr std::string_view kJpegSignature = "\xff\xd8\xff";

/// stb gives no reason when it will not read the header of a very large PNG.
void check_png_size(std::string_view bytes) {
  constexpr std::size_t kWidthAt = 16;
  if (bytes.size() < kWidthAt + 8 || bytes.substr(kWidthAt - 4, 4) != "IHDR") return;
  check_image_size(big_endian(bytes.substr(kWidthAt, 4)), big_endian(bytes.substr(kWidthAt + 4, 4)));
}

/// Calls `visit(marker, body)` for each segment before a JPEG's first scan, and returns where that starts.
template <class Visit>
std::size_t for_each_jpeg_segment(std::string_view bytes, const Visit& visit) {
  std::size_t at = 2;
  while (at + 4 <= bytes.size() && bytes[at] == '\xff' && bytes[at + 1] != '\xda') {
    const std::size_t size = bytes[at + 1] == '\xff' ? 1 : 2 + big_endian(bytes.substr(at + 2, 2));
    if (size > 4) visit(bytes[at + 1], bytes.substr(at + 4, size - 4));
    at += size;
  }
  return at;
}

int jpeg_orientation(std::string_view bytes) {
  std::optional<int> orientation;
  for_each_jpeg_segment(bytes, [&](char marker, std::string_view body) {
    if (marker == '\xe1' && !orientation) orientation = io::exif_orientation(body);
  });
  return orientation.value_or(1);
}

/// Newer versions of stb fill in the rest of a truncated JPEG without a word.
void check_jpeg_ends(std::string_view bytes) {
  // A thumbnail has an end marker of its own, so the segments before the first scan are stepped over.
  const std::size_t at = for_each_jpeg_segment(bytes, [](char /*marker*/, std::string_view /*body*/) {});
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
  return in_file(path, [&] {
    const std::string bytes = io::read_file(path, kMaxImageFileBytes);
    if (bytes.empty()) throw InputError("is empty");
    io::check_not_lfs_pointer(bytes);
    const auto signature = io::signature_of(bytes);
    if (signature && signature->name == "a TIFF image") return io::read_tiff(path);
    // TGA alone has no mark of its own.
    if (io::extension_of(path) == ".tga" &&
        !(signature && signature->family == io::Signature::Family::kPicture))
      return io::decode(bytes);
    if (intact && bytes.starts_with(kPngSignature)) check_png_chunks(bytes);
    return io::upright(io::decode_image(bytes),
                       bytes.starts_with(kJpegSignature) ? jpeg_orientation(bytes) : 1);
  });
}

void check_image_name(const std::filesystem::path& path) {
  const std::string extension = io::extension_of(path);
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg")
    refuse_file(path, "an image's name must end in .png, .jpg or .jpeg");
}

}  // namespace

Image io::decode_image(std::string_view bytes) {
  if (bytes.starts_with(kPngSignature)) {
    check_png_size(bytes);
  } else if (bytes.starts_with(kJpegSignature)) {
    check_jpeg_ends(bytes);
  } else if (!bytes.starts_with("BM") && !bytes.starts_with("8BPS")) {
    refuse_by_format(bytes, "a texture or picture in that format is not read, so save it as PNG");
    throw InputError("is not a PNG, JPEG, TIFF, TGA, BMP or PSD image; save it as PNG");
  }
  return decode(bytes);
}

Image load_intact_image(const std::filesystem::path& path) { return load(path, true); }

bool is_jpeg(const std::filesystem::path& path) {
  std::array<char, kJpegSignature.size()> start{};
  return std::filesystem::is_regular_file(path) && io::read_some(io::open_to_read(path).get(), start) > 0 &&
         std::string_view(start.data(), start.size()) == kJpegSignature;
}

void claim_image(Outputs& outputs, const std::filesystem::path& path) {
  check_image_name(path);
  outputs.claim(path, picture_kind());
}

void write_image(Outputs& outputs, const std::filesystem::path& path, const PixelView<const Color>& picture) {
  check_image_name(path);
  outputs.write(path, picture_kind(),
                io::extension_of(path) == ".png" ? encode_png(picture) : encode_jpeg(picture));
}

Image load_image(const std::filesystem::path& path) { return load(path, false); }

void save_image(const Image& image, const std::filesystem::path& path) {
  Outputs outputs;
  write_image(outputs, path, image.view());
  outputs.commit();
}

}  // namespace placard
