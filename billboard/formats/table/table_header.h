#pragma once

#include <array>

#include "billboard/formats/table/csv_rows.h"
#include "placard/files.h"

namespace placard::io {

/// What a column can give. Those from kEast on are read only where a scene maps a column to them.
enum Field : std::size_t {
  // clang-format off
  kX, kY, kZ, kYaw, kRoll, kScale, kScaleX, kScaleY, kImage, kR, kG, kB, kA,
  kEast, kNorth, kLon, kLat, kUp, kHeight, kAsset, kLatLon, kLonLat, kFieldCount
  // clang-format on
};
inline constexpr std::array<std::string_view, kFieldCount> kFieldNames{
    "x", "y", "z",    "yaw",   "roll", "scale", "scale_x", "scale_y", "image", "r",       "g",
    "b", "a", "east", "north", "lon",  "lat",   "up",      "height",  "asset", "lat_lon", "lon_lat"};

/// Whether it says where on the ground a row lies.
inline bool gives_place(std::size_t field) {
  return field == kX || field == kZ || (field >= kEast && field <= kLat) || field >= kLatLon;
}

/// How a scene names a column.
struct ColumnName {
  std::string text{};       ///< Empty for none.
  std::size_t number = 0;   ///< Counting from 1, if the text is a number.
  bool may_be_name = true;  ///< A number in quotes is a name first, if the header has one like it.

  [[nodiscard]] bool empty() const { return text.empty(); }
};
using ColumnNames = std::array<ColumnName, kFieldCount>;

struct Header {
  char separator = ',';
  std::size_t size = 0;  ///< The fields in a row.
  std::array<std::optional<std::size_t>, kFieldCount> column_of{};
  /// Where columns go by their fields' own names, those that are not read.
  std::vector<std::string> passed_over{};
};

/// Reads up to the first row of data. A title and notes may come before the header. Where every column is
/// given by number, there need be no header.
Header read_header(LineReader& lines, const std::optional<ColumnNames>& mapped);

/// Whether a row has numbers wherever the header wants a place.
bool has_place(const FieldSplitter& row, const Header& header);

}  // namespace placard::io
