#include "base/io/signatures.h"

#include <algorithm>
#include <initializer_list>

#include "base/text.h"
#include "placard/error.h"

namespace placard::io {
namespace {

using namespace std::string_view_literals;
using enum Signature::Family;

// clang-format off
const std::initializer_list<Signature> kBinarySignatures{
    {"a PNG image", kPicture, "\x89PNG"}, {"a JPEG image", kPicture, "\xff\xd8\xff"},
    {"a TIFF image", kPicture, "II*\0"sv}, {"a TIFF image", kPicture, "MM\0*"sv},
    {"a TIFF image", kPicture, "II+\0"sv}, {"a TIFF image", kPicture, "MM\0+"sv},
    {"a Photoshop image", kPicture, "8BPS"}, {"a GIF image", kPicture, "GIF8"}, {"a WebP image", kPicture, "WEBPVP8", 8},
    {"an AVIF image", kPicture, "ftypavi", 4}, {"an HEIC image", kPicture, "ftyphei", 4}, {"an HEIF image", kPicture, "ftypmif1", 4},
    {"a JPEG XL image", kPicture, "\xff\x0a"}, {"a JPEG XL image", kPicture, "JXL ", 4}, {"a JPEG 2000 image", kPicture, "jP  ", 4},
    {"a DDS texture", kPicture, "DDS |"}, {"a KTX texture", kPicture, "\xabKTX"}, {"an OpenEXR image", kPicture, "v/1\x01"},
    {"a Radiance HDR image", kPicture, "#?RADIANCE"}, {"a QOI image", kPicture, "qoif"}, {"a GIMP image", kPicture, "gimp xcf"},
    {"a NumPy array", kArray, "\x93NUMPY"},
    {"an OpenDocument spreadsheet", kOther, "mimetypeapplication/vnd.oasis.opendocument.spreadsheet", 30},
    {"an Excel workbook (XLSX) or another ZIP archive", kOther, "PK\x03\x04"},
    {"an Excel workbook (XLS)", kOther, "\xd0\xcf\x11\xe0"}, {"a Parquet file", kOther, "PAR1"},
    {"an Arrow or Feather file", kOther, "ARROW1"}, {"a GeoPackage or another SQLite database", kOther, "SQLite format 3"},
    {"a shapefile", kOther, "\0\0\x27\x0a"sv}, {"a FlatGeobuf file", kOther, "fgb\x03"}, {"a LAS point cloud", kOther, "LASF"},
    {"an HDF5 or NetCDF file", kOther, "\x89HDF"}, {"a gzip archive", kOther, "\x1f\x8b"}, {"a bzip2 archive", kOther, "1AY&SY", 4},
    {"an xz archive", kOther, "\xfd" "7zXZ"}, {"a Zstandard archive", kOther, "\x28\xb5\x2f\xfd"}, {"a PDF document", kOther, "%PDF"},
    {"a GLB mesh", kOther, "glTF"}, {"an FBX model", kOther, "Kaydara FBX"}, {"an FBX model", kOther, "; FBX"},
    {"a Blender file", kOther, "BLENDER"}, {"a USD file", kOther, "PXR-USDC"}, {"a USD file", kOther, "#usda"},
    {"a PLY mesh", kOther, "ply\n"}, {"a PLY mesh", kOther, "ply\r"}, {"an STL mesh", kOther, "solid "},
    {"a YAML file, such as Unity's", kOther, "%YAML"},
    {"UTF-16 text", kOther, "\xff\xfe"}, {"UTF-16 text", kOther, "\xfe\xff"}};

/// Their marks may stand anywhere near the start of XML.
const std::initializer_list<Signature> kXmlSignatures{
    {"an SVG image", kPicture, "<svg"}, {"a KML file", kOther, "<kml"}, {"a GPX file", kOther, "<gpx"},
    {"a COLLADA model", kOther, "<COLLADA"}, {"an XML property list", kOther, "<plist"},
    {"an XML sprite sheet", kOther, "<TextureAtlas"}, {"an HTML page", kOther, "<html"}, {"an XML file", kOther, "<"}};
// clang-format on

}  // namespace

std::optional<Signature> signature_of(std::string_view bytes) {
  for (const Signature& known : kBinarySignatures) {
    if (bytes.substr(std::min(known.offset, bytes.size())).starts_with(known.mark)) return known;
  }
  // Two letters alone could start any text, but text has no zeros.
  if (bytes.starts_with("BM") && bytes.substr(0, 18).ends_with('\0'))
    return {{"a BMP image", kPicture, "BM"}};

  std::string_view text = without_byte_order_mark(bytes).substr(0, 1024);
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  for (const Signature& known : kXmlSignatures) {
    if (text.starts_with('<') && contains(text, known.mark)) return known;
  }
  if (!text.starts_with('{') && !text.starts_with('[') && !text.starts_with("//") && !text.starts_with("/*"))
    return std::nullopt;
  return {{contains(text, "\"Feature") ? "a GeoJSON file" : "a JSON file", kJson, ""}};
}

void refuse_by_format(std::string_view bytes, std::string_view advice) {
  if (const auto signature = signature_of(bytes))
    throw InputError(fmt::format("is {}; {}", signature->name, advice));
}

}  // namespace placard::io
