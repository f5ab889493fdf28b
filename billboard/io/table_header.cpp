#include "billboard/io/table_header.h"

#include <fmt/format.h>

#include <algorithm>

namespace placard::io {
namespace {

constexpr std::size_t kLastHeaderLine = 100;

std::string column_name(std::string_view typed) {
  // NumPy writes its header as a comment.
  std::string name = lower_case(typed.substr(std::min(typed.find_first_not_of("# "), typed.size())));
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

/// The columns to look for, and which of them a header must have.
struct Wanted {
  ColumnNames names;
  std::vector<std::size_t> needed;

  static Wanted of(const std::optional<ColumnNames>& mapped) {
    Wanted wanted{mapped.value_or(ColumnNames()), {}};
    for (std::size_t field = 0; field < kFieldCount; ++field) {
      if (!mapped && field < kEast) wanted.names[field] = kFieldNames[field];
      if (mapped ? !wanted.names[field].empty() : field <= kZ) wanted.needed.push_back(field);
    }
    return wanted;
  }
};

Header try_header(std::string_view line, char separator, const Wanted& wanted) {
  Header header{separator, {}, {}, {}};
  FieldSplitter fields(separator);
  fields.feed(line);
  ColumnNames names;
  std::transform(wanted.names.begin(), wanted.names.end(), names.begin(), column_name);
  for (std::size_t column = 0; column < fields.size(); ++column) {
    const std::string name = column_name(header.names.emplace_back(fields[column]));
    for (std::size_t field = 0; field < kFieldCount && !name.empty(); ++field) {
      if (name == names[field]) header.column_of[field] = column;
    }
  }
  return header;
}

Header find_header(LineReader& lines, const Wanted& wanted, bool mapped) {
  std::vector<std::string> needed;
  for (const std::size_t field : wanted.needed) needed.push_back(printable(wanted.names[field]));
  const std::string_view advice = mapped ? "" : R"(; give other names under "columns")";
  std::string trouble = fmt::format(
      "no header names the columns {}{}. The file must be UTF-8 text, separated by commas, semicolons, tabs "
      "or bars",
      fmt::join(needed, ", "), advice);
  std::ptrdiff_t most_found = 0;
  for (auto line = lines.next(); line && lines.number() <= kLastHeaderLine; line = lines.next()) {
    for (const char separator : {',', ';', '\t', '|'}) {
      Header header = try_header(*line, separator, wanted);
      const auto has = [&](std::size_t field) { return header.column_of[field].has_value(); };
      const auto missing = std::find_if_not(wanted.needed.begin(), wanted.needed.end(), has);
      if (missing == wanted.needed.end()) return header;
      const auto found = std::count_if(wanted.needed.begin(), wanted.needed.end(), has);
      if (found <= most_found) continue;
      most_found = found;
      trouble = fmt::format("line {}: the header has no column {}; it is {}{}", lines.number(),
                            printable(wanted.names[*missing]), excerpt(*line), advice);
    }
  }
  throw InputError(trouble);
}

}  // namespace

Header read_header(LineReader& lines, const std::optional<ColumnNames>& mapped) {
  Header header = find_header(lines, Wanted::of(mapped), mapped.has_value());
  auto& column_of = header.column_of;
  const bool has_tint = column_of[kR] && column_of[kG] && column_of[kB];
  for (std::size_t column = 0; column < header.names.size(); ++column) {
    const std::string& name = header.names[column];
    const auto* const reader = std::find_if(column_of.begin(), column_of.end(), [&](const auto& other) {
      return other && column_name(header.names[*other]) == column_name(name);
    });
    const std::size_t field = reader - column_of.begin();
    if (field == kFieldCount) {
      if (!mapped && !name.empty()) header.passed_over.push_back(excerpt(name));
    } else if (field >= kR && field <= kB && !has_tint) {
      column_of[field].reset();
      header.passed_over.push_back(excerpt(name) + " (a tint needs r, g and b together)");
    } else if (*reader != column) {
      billboard::refuse(fmt::format("line {}", lines.number()),
                        fmt::format("the column {} is named twice", printable(name)));
    }
  }
  return header;
}

}  // namespace placard::io
