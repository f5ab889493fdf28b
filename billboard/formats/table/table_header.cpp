#include "billboard/formats/table/table_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/io/signatures.h"
#include "billboard/formats/table/csv_numbers.h"

namespace placard::io {
namespace {

constexpr std::size_t kLastHeaderLine = 100;

std::string column_name(std::string_view typed) {
  // NumPy writes its header as a comment.
  std::string name = folded(typed.substr(std::min(typed.find_first_not_of("# "), typed.size())));
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

bool holds_number(std::string_view cell, std::size_t field) {
  if (field >= kLatLon) return read_point(cell).has_value();
  return NumberReader(',').read(cell, 1).has_value();
}

/// pandas gives columns that have no names the numbers from 0.
bool only_counts_columns(const FieldSplitter& row) {
  const std::size_t first = row[0].empty() ? 1 : 0;
  for (std::size_t column = first; column < row.size(); ++column) {
    if (row[column] != std::to_string(column - first + (row[first] == "1" ? 1 : 0))) return false;
  }
  return true;
}

class HeaderSearch {
 public:
  explicit HeaderSearch(const std::optional<ColumnNames>& mapped)
      : wanted_(mapped.value_or(ColumnNames())), mapped_(mapped.has_value()) {
    for (std::size_t field = 0; field < kFieldCount; ++field) {
      if (!mapped && field < kEast) wanted_[field].text = kFieldNames[field];
      if (mapped ? !wanted_[field].empty() : field <= kZ) needed_.push_back(field);
    }
    all_numbered_ = std::all_of(needed_.begin(), needed_.end(),
                                [&](std::size_t field) { return wanted_[field].number > 0; });
  }

  /// Nothing, if the header or the first row is not among the first lines.
  std::optional<Header> find(LineReader& lines) {
    for (auto line = lines.next(); line && lines.number() <= kLastHeaderLine; line = lines.next()) {
      // With no names to go by, the comma comes last, since it may also be the decimal mark.
      for (const char separator : std::string_view(all_numbered_ ? "\t;|," : ",;\t|")) {
        FieldSplitter row(separator);
        if (!row.feed(*line)) continue;
        if (auto header = as_first_row(row, separator)) {
          lines.step_back();
          return header;
        }
        if (auto header = as_header(row, separator, *line, lines.number())) return header;
      }
      is_utf8_ = is_utf8_ && is_utf8(*line);
    }
    return std::nullopt;
  }

  [[noreturn]] void refuse_missing_header() const {
    std::vector<std::string> names;
    for (const std::size_t field : needed_) names.push_back(printable(wanted_[field].text));
    const std::string cause =
        nearest_miss_.line > 0 ? nearest_miss_.cause
        : all_numbered_
            ? fmt::format("no row has a place in the columns {}, counting from 1", fmt::join(names, ", "))
            : fmt::format(
                  "no header names the columns {}. The file must be text, separated by commas, semicolons, "
                  "tabs or bars",
                  fmt::join(names, ", "));
    refuse_line(
        nearest_miss_.line,
        cause + (mapped_ ? "" : R"(; give other names, or numbers, under "columns")") +
            (is_utf8_ ? "" : R"(. It is not UTF-8: name the table's encoding, as in "encoding": "cp1252")"));
  }

 private:
  [[nodiscard]] std::optional<Header> as_first_row(const FieldSplitter& row, char separator) const {
    if (!all_numbered_) return std::nullopt;
    Header header{separator, row.size()};
    bool has_number = false;
    bool all_missing = true;
    bool all_named = true;
    for (const std::size_t field : needed_) {
      const ColumnName& name = wanted_[field];
      if (name.number > row.size()) return std::nullopt;
      header.column_of[field] = name.number - 1;
      all_named = all_named && name.may_be_name;
      if (!gives_place(field)) continue;
      has_number = has_number || holds_number(row[name.number - 1], field);
      all_missing = all_missing && marks_missing(row[name.number - 1]);
    }
    if (all_named && only_counts_columns(row) && !row[0].starts_with('1')) return std::nullopt;
    // A title's other cells are empty, where a row with no place still has its other values.
    const bool is_placeless_row = all_missing && std::count(row.begin(), row.end(), "") + 1 < std::ssize(row);
    return has_number || is_placeless_row ? std::optional(header) : std::nullopt;
  }

  /// A name in the very letter case that was asked for wins over others.
  [[nodiscard]] std::vector<std::size_t> columns_named(const ColumnName& wanted, const FieldSplitter& row,
                                                       const std::vector<std::string>& names) const {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> loose;
    const std::string name = column_name(wanted.text);
    for (std::size_t column = 0; column < row.size() && wanted.may_be_name && !name.empty(); ++column) {
      if (names[column] == name) (row[column] == wanted.text ? exact : loose).push_back(column);
    }
    if (exact.empty() && loose.empty() && !all_numbered_ && wanted.number > 0 && wanted.number <= row.size())
      return {wanted.number - 1};
    return exact.empty() ? loose : exact;
  }

  std::optional<Header> as_header(const FieldSplitter& row, char separator, std::string_view line,
                                  std::size_t number) {
    std::vector<std::string> names(row.size());
    std::transform(row.begin(), row.end(), names.begin(), column_name);
    std::array<std::vector<std::size_t>, kFieldCount> found;
    for (std::size_t field = 0; field < kFieldCount; ++field)
      found[field] = columns_named(wanted_[field], row, names);

    const auto has = [&](std::size_t field) { return !found[field].empty(); };
    if (const auto missing = std::find_if_not(needed_.begin(), needed_.end(), has);
        missing != needed_.end()) {
      const auto count = std::count_if(needed_.begin(), needed_.end(), has);
      if (count > std::exchange(most_found_, std::max(count, most_found_)))
        nearest_miss_ = {number, fmt::format("the header has no column {}; it is {}",
                                             printable(wanted_[*missing].text), excerpt(line))};
      return std::nullopt;
    }

    Header header{separator, row.size()};
    std::vector<std::string_view> reasons(row.size(), mapped_ ? "" : " ");
    for (std::size_t field = 0; field < kFieldCount; ++field) {
      if (!has(field)) continue;
      if (found[field].size() > 1)
        refuse_line(number,
                    fmt::format("the column {} is named twice; give the one that you mean by its number",
                                printable(row[found[field][1]])));
      const bool is_lone_channel = field >= kR && field <= kB && !(has(kR) && has(kG) && has(kB));
      reasons[found[field][0]] = is_lone_channel ? " (a tint needs r, g and b together)" : "";
      if (!is_lone_channel) header.column_of[field] = found[field][0];
    }
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (!reasons[column].empty() && !row[column].empty())
        header.passed_over.emplace_back(without_blanks(excerpt(row[column]).append(reasons[column])));
    }
    return header;
  }

  ColumnNames wanted_;
  bool mapped_;
  std::vector<std::size_t> needed_;
  bool all_numbered_ = false;
  bool is_utf8_ = true;
  std::ptrdiff_t most_found_ = 0;
  struct {
    std::size_t line = 0;
    std::string cause;
  } nearest_miss_;
};

}  // namespace

Header read_header(LineReader& lines, const std::optional<ColumnNames>& mapped) {
  HeaderSearch search(mapped);
  try {
    if (auto header = search.find(lines)) return *header;
    search.refuse_missing_header();
  } catch (const InputError&) {
    const auto signature = signature_of(lines.start());
    refuse_by_format(lines.start(), signature && signature->name == "UTF-16 text"
                                        ? R"(save it as UTF-8, or give the table "encoding": "utf-16")"
                                        : "a table must be CSV, so convert it to that");
    throw;
  }
}

bool has_place(const FieldSplitter& row, const Header& header) {
  for (std::size_t field = 0; field < kFieldCount; ++field) {
    const auto column = header.column_of[field];
    if (column && gives_place(field) && !(*column < row.size() && holds_number(row[*column], field)))
      return false;
  }
  return true;
}

}  // namespace placard::io
