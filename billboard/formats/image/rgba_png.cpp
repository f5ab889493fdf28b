#include "billboard/formats/image/rgba_png.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "billboard/formats/image/png_stream.h"

namespace placard::io {
namespace {

/// Whether the chunks before the pixel data are an IHDR for 8-bit RGBA, and others that have no say in it.
bool is_plain_rgba(std::string_view chunks) {
  // The bit depth and the colour type, and then the methods of compression, filtering and interlacing.
  constexpr std::string_view kFormat("\x08\x06\0\0\0", 5);
  if (chunk_name(chunks) != "IHDR" || !take_chunk(chunks).ends_with(kFormat)) return false;
  for (; !chunk_name(chunks).empty(); take_chunk(chunks)) {
    const bool is_critical = (chunk_name(chunks)[0] & 0x20) == 0;
    if (is_critical || chunk_name(chunks) == "tRNS") return false;
  }
  return true;
}

int paeth_predictor(int left, int above, int corner) {
  const int to_left = std::abs(above - corner);
  const int to_above = std::abs(left - corner);
  const int to_corner = std::abs(left + above - 2 * corner);
  const int upper = to_above <= to_corner ? above : corner;
  return to_left <= std::min(to_above, to_corner) ? left : upper;
}

/// Undoes a row's filter, whose type is the first of `line`'s bytes. Returns false if there is no such type.
bool unfilter_row(const std::uint8_t* line, const std::uint8_t* above, std::span<std::uint8_t> out) {
  const auto add = [&, deltas = line + 1](const auto& predict) {
    constexpr std::size_t kStep = sizeof(Color);
    for (std::size_t k = 0; k < kStep; ++k) out[k] = deltas[k] + predict(0, above[k], 0);
    for (std::size_t k = kStep; k < out.size(); ++k)
      out[k] = deltas[k] + predict(out[k - kStep], above[k], above[k - kStep]);
    return true;
  };
  switch (line[0]) {
    case 0:
      return add([](int /*left*/, int /*above*/, int /*corner*/) { return 0; });
    case 1:
      return add([](int left, int /*above*/, int /*corner*/) { return left; });
    case 2:
      return add([](int /*left*/, int up, int /*corner*/) { return up; });
    case 3:
      return add([](int left, int up, int /*corner*/) { return (left + up) / 2; });
    case 4:
      return add([](int left, int up, int corner) { return paeth_predictor(left, up, corner); });
    default:
      return false;
  }
}

}  // namespace

std::optional<Image> decode_rgba_png(std::string_view png, int width, int height) {
  const std::size_t row_size = sizeof(Color) * width;
  // A file that is too short for its pixels must not get memory for them.
  constexpr std::size_t kBestDeflateRatio = 1032;
  if (row_size * height > kBestDeflateRatio * png.size()) return std::nullopt;
  PngInflater inflater(png);
  if (!is_plain_rgba(inflater.header().substr(kPngSignature.size()))) return std::nullopt;

  // A strip of lines stays in the cache, and is long beside the history that ISA-L copies on each call.
  constexpr std::size_t kStripSize = 256 << 10;
  const std::size_t line_size = 1 + row_size;
  const int strip_lines = std::min(static_cast<int>(kStripSize / line_size), height);
  std::vector<std::uint8_t> strip(strip_lines * line_size);
  const std::vector<std::uint8_t> zeros(row_size);
  Image image(width, height);
  const std::uint8_t* above = zeros.data();
  for (int top = 0; top < height; top += strip_lines) {
    const int lines = std::min(strip_lines, height - top);
    if (inflater.inflate({strip.data(), lines * line_size}) < lines * line_size) return std::nullopt;
    for (int line = 0; line < lines; ++line) {
      auto* row = reinterpret_cast<std::uint8_t*>(&image.at(0, top + line));
      if (!unfilter_row(&strip[line * line_size], above, {row, row_size})) return std::nullopt;
      above = row;
    }
  }
  if (inflater.inflate(strip) > 0 || inflater.fault() != nullptr || !inflater.reaches_end())
    return std::nullopt;
  return image;
}

}  // namespace placard::io
