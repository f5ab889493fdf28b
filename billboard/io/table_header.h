#pragma once

#include <array>
#include <optional>

#include "billboard/io/csv_rows.h"
#include "placard/files.h"

namespace placard::io {

/// What a column can give. Those from kEast on are read only where a scene maps a column to them.
enum Field : std::size_t {
  // clang-format off
  kX, kY, kZ, kYaw, kRoll, kScale, kScaleX, kScaleY, kImage, kR, kG, kB, kA,
  kEast, kNorth, kLon, kLat, kUp, kHeight, kAsset, kFieldCount
  // clang-format on
};
inline constexpr std::array<std::string_view, kFieldCount> kFieldNames{
    "x", "y", "z", "yaw",  "roll",  "scale", "scale_x", "scale_y", "image",  "r",
    "g", "b", "a", "east", "north", "lon",   "lat",     "up",      "height", "asset"};

/// For each field, the name of its column, or nothing.
using ColumnNames = std::array<std::string, kFieldCount>;

struct Header {
  char separator = ',';
  std::vector<std::string> names;
  std::array<std::optional<std::size_t>, kFieldCount> column_of;
  /// Where columns go by their fields' own names, those that are not read.
  std::vector<std::string> passed_over;
};

/// Reads up to and including the header, which may follow a title and notes.
Header read_header(LineReader& lines, const std::optional<ColumnNames>& mapped);

}  // namespace placard::io
