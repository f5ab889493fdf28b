#include "billboard/formats/image/tiff.h"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <utility>

#include "base/io/confinement.h"
#include "base/text.h"
#include "billboard/formats/image/orientation.h"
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

class TiffReader {
 public:
  explicit TiffReader(const std::filesystem::path& path) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, &complaint_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, nullptr);
    file_.reset(TIFFOpenExt(path_to_read(path).c_str(), "r", options.get()));
    if (!file_) refuse();
  }

  Image read() {
    const auto width = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    const auto height = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    check_image_size(width, height);
    // A strip or a tile is decoded whole, and the file says how large that is.
    spend(8.0 * width * height + 5.0 * static_cast<double>(piece_bytes()), "the image");
    const int orientation = field(TIFFTAG_ORIENTATION);
    std::uint16_t extra_count = 0;
    const std::uint16_t* extra_kinds = nullptr;
    TIFFGetField(file_.get(), TIFFTAG_EXTRASAMPLES, &extra_count, &extra_kinds);
    const bool premultiplied = extra_count > 0 && extra_kinds[0] == EXTRASAMPLE_ASSOCALPHA;

    Image image(static_cast<int>(width), static_cast<int>(height));
    has_plain_samples() ? copy_samples(image) : convert_to_rgba(image, extra_count);
    if (premultiplied)
      std::transform(image.pixels().begin(), image.pixels().end(), image.pixels().begin(), unpremultiplied);
    return upright(std::move(image), orientation);
  }

 private:
  [[noreturn]] void refuse() const {
    throw InputError(
        fmt::format("is a damaged or unusual TIFF; save it as PNG (the decoder says: {})", complaint_));
  }

  template <class T = std::uint16_t>
  [[nodiscard]] T field(std::uint32_t tag, T absent = 0) const {
    TIFFGetFieldDefaulted(file_.get(), tag, &absent);
    return absent;
  }

  [[nodiscard]] bool tiled() const { return TIFFIsTiled(file_.get()) != 0; }
  [[nodiscard]] std::uint64_t piece_bytes() const {
    return tiled() ? TIFFTileSize64(file_.get()) : TIFFStripSize64(file_.get());
  }
  [[nodiscard]] int photometric() const {
    return field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MASK);
  }
  [[nodiscard]] int color_samples() const { return photometric() == PHOTOMETRIC_RGB ? 3 : 1; }

  /// libtiff's conversion loses the alpha of most of these, and misplaces the pixels of some that are tiled.
  [[nodiscard]] bool has_plain_samples() const {
    const int bits = field(TIFFTAG_BITSPERSAMPLE);
    const int samples = field(TIFFTAG_SAMPLESPERPIXEL);
    if ((bits != 8 && bits != 16) || field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP ||
        samples < color_samples())
      return false;
    return photometric() <= PHOTOMETRIC_RGB ||
           (photometric() == PHOTOMETRIC_PALETTE && bits == 8 && samples > 1);
  }

  static std::uint8_t level_of(std::uint16_t deep) { return static_cast<std::uint8_t>((deep + 128) / 257); }

  void copy_samples(Image& image) {
    const int samples = field(TIFFTAG_SAMPLESPERPIXEL);
    const bool planar = field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const std::size_t sample_bytes = field(TIFFTAG_BITSPERSAMPLE) / 8;
    const std::size_t step = sample_bytes * (planar ? 1 : samples);
    const std::int64_t across = field<std::uint32_t>(tiled() ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH);
    const std::int64_t down = field<std::uint32_t>(tiled() ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    const int colors = color_samples();
    complaint_ = "its strips or tiles have no size, or are far too large";
    if (across == 0 || down == 0 || piece_bytes() > std::uint64_t{8} * kMaxImageSide * kMaxImageSide)
      refuse();
    // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would touch all that a damaged file asks for
    const auto piece = std::make_unique_for_overwrite<std::uint8_t[]>(piece_bytes());
    std::fill(image.pixels().begin(), image.pixels().end(), Color{0, 0, 0, 255});

    for (std::int64_t top = 0; top < image.height(); top += down) {
      for (std::int64_t left = 0; left < image.width(); left += across) {
        const ImageView part = image.view().part({static_cast<int>(left), static_cast<int>(top),
                                                  static_cast<int>(std::min(across, image.width() - left)),
                                                  static_cast<int>(std::min(down, image.height() - top))});
        for (int sample = 0; sample < std::min(samples, colors + 1); ++sample) {
          if (planar || sample == 0) read_piece(left, top, sample, piece.get(), part.height * across * step);
          const auto channel =
              std::array{&Color::r, &Color::g, &Color::b, &Color::a}[sample == colors ? 3 : sample];
          for (int y = 0; y < part.height; ++y) {
            const std::uint8_t* from = &piece[y * across * step + (planar ? 0 : sample * sample_bytes)];
            for (int x = 0; x < part.width; ++x, from += step)
              part.row(y)[x].*channel =
                  sample_bytes == 1 ? *from
                                    : level_of(std::bit_cast<std::uint16_t>(std::array{from[0], from[1]}));
          }
        }
      }
    }
    if (colors == 1) look_up_colors(image);
  }

  void read_piece(std::uint32_t left, std::uint32_t top, std::uint16_t plane, void* out, std::size_t least) {
    TIFF* file = file_.get();
    const tmsize_t size = tiled()
                              ? TIFFReadEncodedTile(file, TIFFComputeTile(file, left, top, 0, plane), out, -1)
                              : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, top, plane), out, -1);
    if (std::cmp_less(size, least)) refuse();
  }

  /// Red holds a grey level, or an index into the palette.
  void look_up_colors(Image& image) const {
    const std::uint16_t* red = nullptr;
    const std::uint16_t* green = nullptr;
    const std::uint16_t* blue = nullptr;
    if (photometric() == PHOTOMETRIC_PALETTE)
      TIFFGetField(file_.get(), TIFFTAG_COLORMAP, &red, &green, &blue);
    const bool inverted = photometric() == PHOTOMETRIC_MINISWHITE;
    for (Color& texel : image.pixels()) {
      const auto grey = static_cast<std::uint8_t>(inverted ? 255 - texel.r : texel.r);
      texel = red != nullptr
                  ? Color{level_of(red[grey]), level_of(green[grey]), level_of(blue[grey]), texel.a}
                  : Color{grey, grey, grey, texel.a};
    }
  }

  void convert_to_rgba(Image& image, std::uint16_t extra_count) {
    // The library would premultiply straight alpha, and lose colour, unless it is told that that has been
    // done.
    const std::vector<std::uint16_t> associated(extra_count, EXTRASAMPLE_ASSOCALPHA);
    if (extra_count > 0) TIFFSetField(file_.get(), TIFFTAG_EXTRASAMPLES, extra_count, associated.data());
    // It can flip a picture but not turn it, so it is asked for the rows as they are stored.
    TIFFSetField(file_.get(), TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    std::vector<std::uint32_t> words(image.pixels().size());
    if (TIFFReadRGBAImageOriented(file_.get(), image.width(), image.height(), words.data(),
                                  ORIENTATION_TOPLEFT, 1) == 0)
      refuse();
    std::transform(words.begin(), words.end(), image.pixels().begin(),
                   [](std::uint32_t word) { return std::bit_cast<Color>(word); });
  }

  std::string complaint_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> file_{nullptr, TIFFClose};
};

}  // namespace

Image read_tiff(const std::filesystem::path& path) { return TiffReader(path).read(); }

}  // namespace placard::io
