#pragma once

#include "billboard/formats/table/csv_numbers.h"
#include "billboard/formats/table/instance_table.h"
#include "billboard/formats/table/table_totals.h"

namespace placard::io {

/// Makes instances of a table's rows, and keeps count of those that give none.
class RowReader {
 public:
  struct Placed {
    std::size_t kind;
    Instance instance;
  };

  /// Both must outlive it.
  RowReader(const Header& header, TableLayout& layout);

  /// Nothing for a row that is left out. Throws InputError as "column: cause".
  std::optional<Placed> read(const FieldSplitter& row, std::size_t line);

  /// Call it after the last row. It returns what a user should know of the rows that were read.
  [[nodiscard]] Notices finish() const;

 private:
  struct Tally {
    std::size_t rows = 0;
    std::size_t first_line = 0;

    void add(std::size_t line) { first_line = rows++ == 0 ? line : first_line; }
  };

  void check_length(const FieldSplitter& row) const;
  /// Returns the first field whose cell is neither a number nor missing.
  std::optional<Field> read_numbers(const FieldSplitter& row, std::size_t line, RowNumbers& numbers);
  [[nodiscard]] bool read_point_cell(Field field, std::string_view text, RowNumbers& numbers) const;
  [[nodiscard]] bool is_needed(Field field, const RowNumbers& numbers) const;
  std::string_view word_of(const FieldSplitter& row, Field field, Legend& legend);
  void read_image(const FieldSplitter& row, std::size_t line, const RowKind& kind, Instance& instance);
  [[nodiscard]] int whole(Field field, double value, int high) const;
  void set(Instance& instance, Field field, double value, const RowKind& kind) const;
  void project(Instance& instance, const RowKind& kind) const;

  const Header& header_;
  TableLayout& layout_;
  NumberReader number_reader_;
  Totals totals_;
  std::array<std::string, kFieldCount> names_;
  std::vector<std::pair<Field, std::size_t>> number_columns_;
  std::vector<Field> number_fields_;  ///< A column that holds a whole place is listed as `lon` and `lat`.
  std::size_t rows_ = 0;
  std::array<Tally, kFieldCount> missing_;
  Tally at_a_pole_, total_rows_;
};

}  // namespace placard::io
