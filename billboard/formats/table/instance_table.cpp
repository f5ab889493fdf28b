#include "billboard/formats/table/instance_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/io/confinement.h"
#include "billboard/formats/memory_costs.h"
#include "billboard/formats/table/table_row.h"

namespace placard::io {
namespace {

/// Grows a full list by its share of the rows so far, so that it seldom moves when it is large.
void make_room(std::vector<Instance>& list, std::size_t rows_read, std::size_t rows_expected) {
  constexpr std::size_t kFairSample = 1024;
  const std::size_t rows_left = rows_expected - std::min(rows_read, rows_expected);
  const std::size_t likely = list.size() < kFairSample ? 0 : rows_left * list.size() / rows_read * 5 / 4;
  list.reserve(list.size() + std::max(std::min(likely, rows_left), list.size() / 2) + 1);
}

void append(TableInstances& list, const Instance& instance, std::size_t row, std::size_t rows_expected) {
  if (list.instances.size() == list.instances.capacity()) make_room(list.instances, row + 1, rows_expected);
  // Rows' numbers take memory only once one differs from its instance's.
  if (!list.rows.empty() || row != list.instances.size()) {
    list.rows.reserve(list.instances.capacity());
    while (list.rows.size() < list.instances.size())
      list.rows.push_back(static_cast<std::int32_t>(list.rows.size()));
    list.rows.push_back(static_cast<std::int32_t>(row));
  }
  list.instances.push_back(instance);
}

/// Whether a line would be a row by itself, were its quotes only marks in its text.
bool is_whole_row(std::string_view line, const Header& header) {
  const std::string unquoted = replaced(line, "\"", "");
  FieldSplitter row(header.separator);
  row.feed(unquoted);
  return row.size() >= header.size && has_place(row, header);
}

/// Splits the row that starts with `line`. A quoted cell may go on over more lines.
void split_row(std::string_view line, LineReader& lines, const Header& header, FieldSplitter& row) {
  if (row.feed(line)) return;
  const std::size_t first = lines.number();
  int whole_rows = is_whole_row(line, header) ? 1 : 0;
  do {
    const auto next = lines.next();
    if (!next) throw InputError("a quote is never closed");
    line = *next;
    whole_rows += is_whole_row(line, header) ? 1 : 0;
  } while (!row.feed(line));
  if (whole_rows > 1)
    throw InputError(
        fmt::format("the quotes on lines {} and {} hold whole rows between them, as one cell; if they "
                    "are stray marks, take them out or double them",
                    first, lines.number()));
}

}  // namespace

std::vector<TableInstances> read_instance_table(const std::filesystem::path& path, TableLayout layout,
                                                std::size_t limit, Notices& notices) {
  return in_file(path, [&] {
    LineReader lines(path, layout.encoding);
    const Header header = read_header(lines, layout.columns);
    const auto check_rows = [&](std::size_t rows) {
      if (rows > limit)
        throw InputError(
            fmt::format("its rows would take the scene past the limit of {} instances", kMaxInstances));
    };
    const std::size_t expected =
        std::max(count_line_endings(path, layout.encoding), lines.number()) - lines.number();
    check_rows(expected);
    spend(kBytesPerInstance * static_cast<double>(expected), "its rows");

    std::vector<TableInstances> lists(layout.kinds.size());
    RowReader reader(header, layout);
    FieldSplitter row(header.separator);
    std::size_t rows = 0;
    for (auto line = lines.next(); line; line = lines.next()) {
      if (without_blanks(*line).empty()) continue;
      const std::size_t number = lines.number();
      base::on_line(number, [&] {
        split_row(*line, lines, header, row);
        check_rows(++rows);
        if (rows > expected) spend(kBytesPerInstance, "its rows");
        if (std::all_of(row.begin(), row.end(), [](std::string_view cell) { return cell.empty(); })) return;
        if (const auto placed = reader.read(row, number))
          append(lists[placed->kind], placed->instance, rows - 1, expected);
      });
    }
    Notices remarks = reader.finish();
    if (!header.passed_over.empty())
      remarks.insert(remarks.begin(),
                     fmt::format("columns passed over: {}", fmt::join(header.passed_over, ", ")));
    for (const std::string& remark : remarks) notices.push_back(fmt::format("{}: {}", path.string(), remark));
    return lists;
  });
}

}  // namespace placard::io
