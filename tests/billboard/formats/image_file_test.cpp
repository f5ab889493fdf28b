#include <tiffio.h>

#include "billboard/formats/image/rgba_png.h"
#include "placard/files.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

using namespace std::string_literals;

std::string png_word(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

/// The reader checks no sums.
std::string png_chunk(const std::string& name, const std::string& data) {
  return png_word(data.size()) + name + data + png_word(0);
}

/// A PNG with each line, its filter type first, stored without compression in a chunk of its own.
std::string png_of_lines(int width, int depth, int color_type, const std::vector<std::string>& lines,
                         const std::string& chunks = "") {
  const std::string format{static_cast<char>(depth), static_cast<char>(color_type), 0, 0, 0};
  std::string file = "\x89PNG\r\n\x1a\n" +
                     png_chunk("IHDR", png_word(width) + png_word(lines.size()) + format) + chunks +
                     png_chunk("IDAT", "\x78\x01");
  for (const std::string& line : lines) {
    const std::string size = png_word(line.size());
    const std::string block{static_cast<char>(&line == &lines.back()), size[3], size[2],
                            static_cast<char>(~size[3]), static_cast<char>(~size[2])};
    file += png_chunk("IDAT", block + line);
  }
  return file + png_chunk("IDAT", png_word(0)) + png_chunk("IEND", "");
}

std::string png(int width, int depth, int color_type, const std::string& row,
                const std::string& palette = "") {
  return png_of_lines(
      width, depth, color_type, {'\0' + row},
      palette.empty() ? "" : png_chunk("PLTE", palette) + png_chunk("tRNS", std::string(1, 64)));
}

Image loaded(const std::string& bytes) {
  const Folder folder;
  folder.write("art.png", bytes);
  return load_image(folder / "art.png");
}

TEST(ImageFile, ReadsEveryKindOfPng) {
  // 0x00ff is 0.99 of a level, which truncation would lose.
  EXPECT_EQ(loaded(png(1, 16, 6, "\x00\xff\x80\x80\xff\x00\xff\xff"s)).at(0, 0), (Color{1, 128, 254, 255}));
  EXPECT_EQ(loaded(png(1, 8, 4, "\x10\x20")).at(0, 0), (Color{16, 16, 16, 32}));
  EXPECT_EQ(loaded(png(1, 8, 2, "\x01\x02\x03")).at(0, 0), (Color{1, 2, 3, 255}));
  const Image paletted = loaded(png(2, 2, 3, "\x10", "\x01\x02\x03\x04\x05\x06"));
  EXPECT_EQ(paletted.at(0, 0), (Color{1, 2, 3, 64}));
  EXPECT_EQ(paletted.at(1, 0), (Color{4, 5, 6, 255}));
}

TEST(ImageFile, AnRgbaPngIsUnfilteredAsStbDoesIt) {
  Dice dice(1);
  for (const int width : {1, 700}) {
    std::vector<std::string> lines(200, std::string(1 + 4 * width, '\0'));
    for (std::string& line : lines) {
      std::generate(line.begin(), line.end(), [&] { return static_cast<char>(dice.byte()); });
      line[0] = static_cast<char>(dice.whole(0, 4));
    }
    const std::string plain = png_of_lines(width, 8, 6, lines);
    const std::optional<Image> own = io::decode_rgba_png(plain, width, 200);
    ASSERT_TRUE(own);
    // A suggested palette changes no pixel, but leaves the file to stb.
    const std::string with_palette = png_of_lines(width, 8, 6, lines, png_chunk("PLTE", "rgb"));
    ASSERT_FALSE(io::decode_rgba_png(with_palette, width, 200));
    EXPECT_TRUE(same_pixels(*own, loaded(with_palette)));
  }
}

TEST(ImageFile, ADamagedRgbaPngIsRefused) {
  const std::string whole = png(1, 8, 6, "rgba");
  for (const std::string& file : {png_of_lines(1, 8, 6, {"\x05rgba"}), png(2, 8, 6, "rgba"),
                                  whole.substr(0, whole.size() - 12), whole.substr(0, whole.size() - 34)}) {
    EXPECT_TRUE(mentions(refusal([&] { loaded(file); }), {"art.png", "damaged"}));
  }
}

TEST(ImageFile, APngComesBackExactly) {
  Dice dice(1);
  const Folder folder;
  for (const Image& image : {random_texture(dice, 301, 200), Image(1, 1, kRed)}) {
    save_image(image, folder / "out.PNG");
    EXPECT_TRUE(same_pixels(load_image(folder / "out.PNG"), image));
  }
}

TEST(ImageFile, AJpegComesBackNearly) {
  const Folder folder;
  save_image(Image(16, 16, {200, 100, 50, 255}), folder / "out.jpg");
  EXPECT_NEAR(load_image(folder / "out.jpg").at(3, 3).g, 100, 2);
}

TEST(ImageFile, EveryTruncationIsRefused) {
  Dice dice(1);
  const Folder folder;
  for (const std::string name : {"whole.png", "whole.jpg"}) {
    save_image(random_texture(dice, 12, 12), folder / name);
    const std::string bytes = folder.read(name);
    // A PNG's last four bytes are the checksum of an empty chunk.
    for (std::size_t size = 0; size + 4 < bytes.size(); size += 7) {
      EXPECT_TRUE(mentions(refusal([&] { loaded(bytes.substr(0, size)); }),
                           {"art.png", size < 8 ? "is " : "truncated"}))
          << name << " cut to " << size;
    }
  }
}

TEST(ImageFile, SizeIsCheckedBeforeDecoding) {
  EXPECT_TRUE(mentions(refusal([] { loaded(png(16385, 8, 6, "")); }), {"16385x1", "limit of 16384"}));
  EXPECT_TRUE(mentions(refusal([] { loaded(png(2000000000, 8, 6, "")); }), {"2000000000x1", "limit"}));
}

TEST(SaveFile, ReplacesWhatALinkPointsToAndLeavesNoDraft) {
  const Folder folder;
  folder.write("real.txt", "old");
  std::filesystem::create_symlink("real.txt", folder / "link.txt");
  save_file("new", folder / "link.txt");
  EXPECT_EQ(folder.read("real.txt"), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(ImageFile, ATiffKeepsColourUnderStraightAlpha) {
  const Folder folder;
  for (const auto& [kind, expected] :
       {std::pair<std::uint16_t, Color>(EXTRASAMPLE_UNASSALPHA, {20, 10, 0, 51}),
        {EXTRASAMPLE_ASSOCALPHA, {100, 50, 0, 51}}}) {
    TIFF* file = TIFFOpen((folder / "a.tif").c_str(), "w");
    for (const auto& [tag, value] : {std::pair(TIFFTAG_IMAGEWIDTH, 1),
                                     {TIFFTAG_IMAGELENGTH, 2},
                                     {TIFFTAG_BITSPERSAMPLE, 8},
                                     {TIFFTAG_SAMPLESPERPIXEL, 4},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                     {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                                     {TIFFTAG_COMPRESSION, COMPRESSION_LZW}})
      TIFFSetField(file, tag, value);
    TIFFSetField(file, TIFFTAG_EXTRASAMPLES, 1, &kind);
    std::array<Color, 2> rows{{{20, 10, 0, 51}, kBlue}};
    TIFFWriteEncodedStrip(file, 0, rows.data(), sizeof(rows));
    TIFFClose(file);
    const Image image = load_image(folder / "a.tif");
    EXPECT_EQ(image.at(0, 0), expected);
    EXPECT_EQ(image.at(0, 1), kBlue);
  }
  folder.write("cut.tif", folder.read("a.tif").substr(0, 30));
  EXPECT_TRUE(mentions(refusal([&] { load_image(folder / "cut.tif"); }), {"cut.tif", "damaged"}));
}

/// The greys of a picture that is stored as the rows 0 1 2 and 3 4 5, as each orientation shows them.
constexpr std::array<std::string_view, 8> kOriented{"012/345/",  "210/543/",  "543/210/",  "345/012/",
                                                    "03/14/25/", "30/41/52/", "52/41/30/", "25/14/03/"};

std::string greys_of(const Image& image, int block) {
  std::string text;
  for (int y = block / 2; y < image.height(); y += block) {
    for (int x = block / 2; x < image.width(); x += block)
      text += std::to_string((image.at(x, y).g + 20) / 40);
    text += '/';
  }
  return text;
}

TEST(ImageFile, AJpegIsTurnedUpright) {
  const Folder folder;
  save_image(painted(48, 32, [](int x, int y) { return grey(40 * (x / 16 + y / 16 * 3)); }),
             folder / "a.jpg");
  for (char tag = 1; tag <= 8; ++tag) {
    for (const std::string& exif : {"II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + tag + "\0\0\0\0\0\0\0"s,
                                    "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s + tag + "\0\0\0\0\0\0"s})
      EXPECT_EQ(greys_of(loaded(folder.read("a.jpg").insert(2, "\xff\xe1\0\x22"s + "Exif\0\0"s + exif)), 16),
                kOriented[tag - 1]);
  }
}

struct GreyTiff {
  const char* mode;
  int bits;
  bool tiled, planar;
  int orientation;
};

/// 3 by 2 greys, whose alpha is 255 less the grey.
void write_grey_tiff(const GreyTiff& form, const std::filesystem::path& path) {
  TIFF* file = TIFFOpen(path.c_str(), form.mode);
  for (const auto& [tag, value] :
       {std::pair(TIFFTAG_IMAGEWIDTH, 3),
        {TIFFTAG_IMAGELENGTH, 2},
        {TIFFTAG_BITSPERSAMPLE, form.bits},
        {TIFFTAG_SAMPLESPERPIXEL, 2},
        {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_ORIENTATION, form.orientation},
        {TIFFTAG_PLANARCONFIG, form.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG}})
    TIFFSetField(file, tag, value);
  const std::uint16_t extra = EXTRASAMPLE_UNASSALPHA;
  TIFFSetField(file, TIFFTAG_EXTRASAMPLES, 1, &extra);
  if (form.tiled) {
    TIFFSetField(file, TIFFTAG_TILEWIDTH, 16);
    TIFFSetField(file, TIFFTAG_TILELENGTH, 16);
  }
  const int width = form.tiled ? 16 : 3;
  std::array<std::string, 2> planes;
  for (int k = 0; k < width * (form.tiled ? 16 : 2); ++k) {
    const int level = 40 * (k % width + k / width * 3);
    planes[0].append(form.bits / 8, static_cast<char>(level));
    planes[form.planar ? 1 : 0].append(form.bits / 8, static_cast<char>(255 - level));
  }
  for (int plane = 0; plane < (form.planar ? 2 : 1); ++plane)
    (form.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file, plane, planes[plane].data(),
                                                                std::ssize(planes[plane]));
  TIFFClose(file);
}

TEST(ImageFile, ATiffIsTheSameInEveryLayout) {
  const Folder folder;
  for (int form = 0; form < 64; ++form) {
    write_grey_tiff(
        {form % 3 == 0 ? "w8b" : "w", form % 2 == 0 ? 8 : 16, (form & 2) != 0, (form & 4) != 0, 1 + form / 8},
        folder / "a.tif");
    const Image image = load_image(folder / "a.tif");
    EXPECT_EQ(greys_of(image, 1), kOriented[form / 8]) << form;
    for (const Color texel : image.pixels()) EXPECT_EQ(texel, grey(texel.g, 255 - texel.g)) << form;
  }
}

TEST(ImageFile, ReadsTgaAndBmpAndNamesOtherFormats) {
  const Folder folder;
  const std::string tga = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x20\x08\3\2\1\4\7\6\5\x08"s;
  folder.write("a.TGA", tga);
  EXPECT_TRUE(same_pixels(load_image(folder / "a.TGA"), painted(1, 2, [](int, int y) {
                            return y == 0 ? Color{5, 6, 7, 8} : Color{1, 2, 3, 4};
                          })));
  folder.write("cut.tga", tga.substr(0, 23));
  EXPECT_TRUE(mentions(refusal([&] { load_image(folder / "cut.tga"); }), {"truncated"}));
  EXPECT_EQ(loaded("BM\x3a\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0\1\0\0\0\1\0\x18\0"s +
                   std::string(24, 0) + "\3\2\1\0"s)
                .at(0, 0),
            (Color{1, 2, 3, 255}));
  for (const auto& [bytes, name] :
       {std::pair("RIFF\x10\0\0\0WEBPVP8 "s, "WebP"), {"GIF89a\1\0\1\0"s, "GIF"}, {"DDS |\0\0\0"s, "DDS"}})
    EXPECT_TRUE(mentions(refusal([&, bytes = bytes] { loaded(bytes); }), {name}));
}

}  // namespace
}  // namespace placard::test
