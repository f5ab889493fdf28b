#include "billboard/io/plane_file.h"

#include <bit>

#include "billboard/false_color.h"
#include "billboard/io/bytes.h"
#include "placard/files.h"

namespace placard::io {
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

template <class T, class Picture>
void save(const PixelView<T>& values, std::string_view type, const Picture& picture,
          const std::filesystem::path& path) {
  check_plane_path(path);
  if (extension_of(path) == ".png") return save_image(picture(values), path);
  save_file(to_npy(values, type), path);
}

}  // namespace

void check_plane_path(const std::filesystem::path& path) {
  if (extension_of(path) != ".npy" && extension_of(path) != ".png")
    billboard::refuse(path.string(),
                      "the name must end in .npy, for the values, or .png, for a picture of them");
  check_output_path(path);
}

void save_plane(const PixelView<float>& depth, const std::filesystem::path& path) {
  save(depth, "f4", billboard::picture_of_depth, path);
}

void save_plane(const PixelView<std::int32_t>& ids, const std::filesystem::path& path) {
  save(ids, "i4", billboard::picture_of_ids, path);
}

void save_plane(const PixelView<std::uint32_t>& overdraw, const std::filesystem::path& path) {
  const auto picture = [](const auto& counts) {
    return billboard::picture_of_overdraw(counts, billboard::most_overdraw(counts));
  };
  save(overdraw, "u4", picture, path);
}

}  // namespace placard::io
