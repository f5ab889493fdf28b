#pragma once

#include "billboard/formats/sheet/frame_index.h"
#include "billboard/formats/table/legend.h"
#include "billboard/formats/table/table_header.h"
#include "billboard/scene/shape.h"

namespace placard::io {

/// One of the layers that a table's rows go to.
struct RowKind {
  FrameIndex frames{};
  billboard::Shape shape{};
  std::vector<int> images{};  ///< The image for each word of the layer's `images`.
};

struct TableLayout {
  std::vector<RowKind> kinds;
  std::optional<ColumnNames> columns{};  ///< By default, the fields' own names.
  Legend assets{}, images{};             ///< `assets` gives the index of a row's kind.
  double z_per_north = -1;
  std::string encoding{};  ///< Empty for UTF-8.
  /// What stands in for a missing cell. An asset or an image has a word, and any other field a number.
  std::array<std::optional<double>, kFieldCount> default_numbers{};
  std::array<std::optional<std::string>, kFieldCount> default_words{};
  bool needs_elevation = true;  ///< Seen from straight above, a row is in its place without one.

  [[nodiscard]] bool is_in_degrees() const {
    return columns &&
           !((*columns)[kLon].empty() && (*columns)[kLatLon].empty() && (*columns)[kLonLat].empty());
  }
};

/// The rows of one kind, as in a Layer.
struct TableInstances {
  std::vector<Instance> instances;
  std::vector<std::int32_t> rows;
};

/// Reads at most `limit` rows of a CSV file, as a list for each kind.
std::vector<TableInstances> read_instance_table(const std::filesystem::path& path, TableLayout layout,
                                                std::size_t limit, Notices& notices);

}  // namespace placard::io
