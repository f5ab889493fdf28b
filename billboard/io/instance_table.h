#pragma once

#include "billboard/io/frame_index.h"
#include "billboard/io/table_header.h"
#include "billboard/shape.h"

namespace placard::io {

/// Takes the words in a column to numbers.
class Legend {
 public:
  /// The word "*" stands for all the others.
  void add(const std::string& word, std::size_t number);
  [[nodiscard]] bool empty() const { return exact_.empty(); }
  /// In any letter case, where that leaves no doubt. Throws InputError as "column: cause".
  [[nodiscard]] std::size_t find(std::string_view word, std::string_view column) const;

 private:
  std::map<std::string, std::size_t, std::less<>> exact_;
  std::multimap<std::string, std::size_t> lowered_;
};

/// One of the layers that a table's rows go to.
struct RowKind {
  FrameIndex frames{};
  billboard::Shape shape{};
  std::vector<int> images{};  ///< For each of the image legend's numbers.
};

struct TableLayout {
  std::vector<RowKind> kinds;
  std::optional<ColumnNames> columns{};  ///< By default, the fields' own names.
  Legend assets{}, images{};             ///< The first gives a row's kind.
  double z_per_north = -1;
};

/// Reads at most `limit` rows of a CSV file, as a list of instances for each kind.
std::vector<std::vector<Instance>> read_instance_table(const std::filesystem::path& path,
                                                       const TableLayout& layout, std::size_t limit,
                                                       Notices& notices);

}  // namespace placard::io
