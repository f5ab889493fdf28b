#include <bit>

#include "base/io/bytes.h"
#include "billboard/formats/image/false_color.h"
#include "placard/writers.h"

namespace placard {
namespace {

template <class T>
std::string to_npy(const PixelView<T>& values, std::string_view type) {
  static_assert(std::endian::native == std::endian::little);
  // Format 1.0, with a description of 118 bytes, which puts the values on a multiple of 64.
  std::string bytes("\x93NUMPY\x01\x00\x76\x00", 10);
  bytes +=
      fmt::format("{:<117}\n", fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}, {})}}",
                                           type, values.height, values.width));
  for (int y = 0; y < values.height; ++y)
    bytes.append(reinterpret_cast<const char*>(values.row(y)), values.width * sizeof(T));
  return bytes;
}

bool names_picture(const std::filesystem::path& path) {
  if (io::extension_of(path) != ".npy" && io::extension_of(path) != ".png")
    refuse_file(path, "the name must end in .npy, for the values, or .png, for a picture of them");
  return io::extension_of(path) == ".png";
}

template <class T, class Picture>
void write_values(Outputs& outputs, const std::filesystem::path& path, const PixelView<T>& values,
                  std::string_view type, const Picture& picture) {
  if (names_picture(path)) return write_image(outputs, path, picture(values).view());
  outputs.write(path, array_kind(), to_npy(values, type));
}

}  // namespace

void claim_buffer(Outputs& outputs, const std::filesystem::path& path) {
  outputs.claim(path, names_picture(path) ? picture_kind() : array_kind());
}

void write_buffer(Outputs& outputs, const std::filesystem::path& path, const PixelView<float>& depth) {
  write_values(outputs, path, depth, "f4", billboard::picture_of_depth);
}

void write_buffer(Outputs& outputs, const std::filesystem::path& path, const PixelView<std::int32_t>& ids) {
  write_values(outputs, path, ids, "i4", billboard::picture_of_ids);
}

void write_buffer(Outputs& outputs, const std::filesystem::path& path,
                  const PixelView<std::uint32_t>& overdraw) {
  const auto picture = [](const auto& counts) {
    return billboard::picture_of_overdraw(counts, billboard::most_overdraw(counts));
  };
  write_values(outputs, path, overdraw, "u4", picture);
}

}  // namespace placard
