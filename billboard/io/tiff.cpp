#include "billboard/io/tiff.h"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>

#include "billboard/io/confinement.h"
#include "billboard/io/text.h"
#include "placard/error.h"

namespace placard::io {
namespace {

int keep_message(TIFF* /*file*/, void* message, const char* /*module*/, const char* format,
                 va_list arguments) {
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  if (message != nullptr) *static_cast<std::string*>(message) = without_controls(text.data());
  return 1;
}

}  // namespace

Image read_tiff(const std::filesystem::path& path) {
  std::string complaint;
  const auto refuse = [&] {
    throw InputError(
        fmt::format("is a damaged or unusual TIFF; save it as PNG (the decoder says: {})", complaint));
  };
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, &complaint);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, nullptr);
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(
      TIFFOpenExt(path_to_read(path).c_str(), "r", options.get()), TIFFClose);
  if (!file) refuse();

  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint16_t extra_count = 0;
  const std::uint16_t* extra_kinds = nullptr;
  TIFFGetField(file.get(), TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(file.get(), TIFFTAG_IMAGELENGTH, &height);
  TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &extra_count, &extra_kinds);
  check_image_size(width, height);
  // A strip or a tile is decoded whole, and the file says how large that is.
  const auto piece = TIFFIsTiled(file.get()) != 0 ? TIFFTileSize64(file.get()) : TIFFStripSize64(file.get());
  spend(8.0 * width * height + 5.0 * static_cast<double>(piece), "the image");
  const bool premultiplied = extra_count > 0 && extra_kinds[0] == EXTRASAMPLE_ASSOCALPHA;
  // The library would premultiply straight alpha, and lose colour, unless it is told that that has been done.
  const std::vector<std::uint16_t> associated(extra_count, EXTRASAMPLE_ASSOCALPHA);
  if (extra_count > 0) TIFFSetField(file.get(), TIFFTAG_EXTRASAMPLES, extra_count, associated.data());

  std::vector<std::uint32_t> words(std::size_t{width} * height);
  if (TIFFReadRGBAImageOriented(file.get(), width, height, words.data(), ORIENTATION_TOPLEFT, 1) == 0)
    refuse();
  Image image(static_cast<int>(width), static_cast<int>(height));
  std::transform(words.begin(), words.end(), image.pixels().begin(), [&](std::uint32_t word) {
    const std::uint32_t alpha = TIFFGetA(word);
    const auto straight = [&](std::uint32_t level) {
      return static_cast<std::uint8_t>(
          premultiplied && alpha > 0 ? std::min((255 * level + alpha / 2) / alpha, 255U) : level);
    };
    return Color{straight(TIFFGetR(word)), straight(TIFFGetG(word)), straight(TIFFGetB(word)),
                 static_cast<std::uint8_t>(alpha)};
  });
  return image;
}

}  // namespace placard::io
