#include "billboard/formats/image/orientation.h"

#include "base/io/confinement.h"

namespace placard::io {

Image upright(Image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  spend(static_cast<double>(stored.pixels().size_bytes()), "the image");
  const bool transposed = orientation > 4;
  const bool from_right = orientation % 4 == 2 || orientation % 4 == 3;
  const bool from_bottom = orientation % 4 == 3 || orientation % 4 == 0;
  Image image = transposed ? Image(stored.height(), stored.width()) : Image(stored.width(), stored.height());
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const int across = from_right ? image.width() - 1 - x : x;
      const int down = from_bottom ? image.height() - 1 - y : y;
      image.at(x, y) = transposed ? stored.at(down, across) : stored.at(across, down);
    }
  }
  return image;
}

std::optional<int> exif_orientation(std::string_view segment) {
  constexpr std::string_view kExif("Exif\0\0", 6);
  constexpr std::size_t kOrientationTag = 0x112;
  constexpr std::size_t kEntryBytes = 12;
  if (!segment.starts_with(kExif)) return std::nullopt;
  // What follows is laid out as a TIFF file is, but has no picture, so libtiff will not open it.
  const std::string_view tiff = segment.substr(kExif.size());
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t k = 0; k < bytes && at + bytes <= tiff.size(); ++k)
      value =
          value << 8 | static_cast<unsigned char>(tiff[at + (tiff.starts_with("II") ? bytes - 1 - k : k)]);
    return value;
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t k = 0; k < number(directory, 2); ++k) {
    const std::size_t entry = directory + 2 + k * kEntryBytes;
    if (number(entry, 2) == kOrientationTag) return static_cast<int>(number(entry + 8, 2));
  }
  return std::nullopt;
}

}  // namespace placard::io
