#include "billboard/io/instance_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "billboard/io/bytes.h"
#include "billboard/io/confinement.h"
#include "billboard/io/csv_numbers.h"
#include "billboard/validate.h"
#include "placard/framing.h"

namespace placard::io {
namespace {

using billboard::refuse;

class RowReader {
 public:
  RowReader(const Header& header, const TableLayout& layout)
      : header_(header), layout_(layout), numbers_(header.separator) {
    for (std::size_t field = 0; field < kFieldCount; ++field) {
      if (!header.column_of[field]) continue;
      names_[field] = layout.columns ? printable((*layout.columns)[field]) : kFieldNames[field];
      used_.emplace_back(static_cast<Field>(field), *header.column_of[field]);
    }
  }

  /// Returns the row's kind too.
  std::pair<std::size_t, Instance> read(const FieldSplitter& row, std::size_t line) {
    check_length(row);
    const auto asset_column = header_.column_of[kAsset];
    const std::size_t kind_number =
        asset_column ? layout_.assets.find(row[*asset_column], names_[kAsset]) : 0;
    const RowKind& kind = layout_.kinds[kind_number];
    Instance instance;
    for (const auto& [field, column] : used_) {
      const std::string_view text = row[column];
      if (field == kAsset || (field == kImage && read_image_word(text, kind, instance))) continue;
      if (!text.empty()) {
        set(instance, field, numbers_.read(text, names_[field], line), kind);
      } else if (field <= kZ || (field >= kEast && field <= kUp)) {
        refuse(names_[field], "is empty");
      }
    }
    if (header_.column_of[kLon]) project(instance, kind);
    billboard::validate(instance, kind.frames.image_count());
    return {kind_number, instance};
  }

  void finish() const { numbers_.finish(); }

 private:
  void check_length(const FieldSplitter& row) const {
    if (row.size() == header_.names.size()) return;
    for (std::size_t column = header_.names.size(); column < row.size(); ++column) {
      if (row[column].empty()) continue;
      throw InputError(
          fmt::format("has {} fields, but the header has {}{}", row.size(), header_.names.size(),
                      header_.separator == ',' ? "; with decimal commas, separate by semicolons" : ""));
    }
    for (const auto& [field, column] : used_) {
      if (column >= row.size())
        refuse(names_[field], fmt::format("is missing: the row ends after {} of {} fields", row.size(),
                                          header_.names.size()));
    }
  }

  /// Returns false for a cell that is to be read as a number.
  bool read_image_word(std::string_view text, const RowKind& kind, Instance& instance) const {
    if (!layout_.images.empty()) {
      instance.image = kind.images[layout_.images.find(text, names_[kImage])];
      return true;
    }
    if (!kind.frames.has_names() || text.empty()) return false;
    const std::optional<int> frame = kind.frames.find(text);
    if (text.find_first_not_of("0123456789.,") != std::string_view::npos) {
      if (!frame) refuse(names_[kImage], kind.frames.complaint(text));
      instance.image = *frame;
      return true;
    }
    if (frame && std::to_string(*frame) != text)
      refuse(names_[kImage],
             fmt::format("{} could be a number or the name of frame {}; give the frame's whole name",
                         excerpt(text), *frame));
    return false;
  }

  [[nodiscard]] int whole(Field field, double value, int high) const {
    billboard::check_range(names_[field], value, 0, high);
    if (value != std::floor(value))
      refuse(names_[field], fmt::format("is {}, but must be a whole number", value));
    return static_cast<int>(value);
  }

  static void enlarge(Instance& instance, double factor) {
    for (float* scale : {&instance.scale_x, &instance.scale_y}) {
      billboard::check_number("scale", *scale * factor);
      *scale = static_cast<float>(*scale * factor);
    }
  }

  void set(Instance& instance, Field field, double value, const RowKind& kind) const {
    billboard::check_number(names_[field], value);
    const auto single = static_cast<float>(value);
    const auto byte = [&] { return static_cast<std::uint8_t>(whole(field, value, 255)); };
    // clang-format off
    switch (field) {
      case kX: case kEast: case kLon: instance.position.x = value; break;
      case kY: case kUp: instance.position.y = value; break;
      case kZ: case kLat: instance.position.z = value; break;
      case kNorth: instance.position.z = value * layout_.z_per_north; break;
      case kYaw: instance.yaw = single; break;
      case kRoll: instance.roll = single; break;
      case kScale: instance.scale_x = instance.scale_y = single; break;
      case kScaleX: instance.scale_x = single; break;
      case kScaleY: instance.scale_y = single; break;
      case kImage: instance.image = whole(field, value, std::numeric_limits<int>::max()); break;
      case kR: instance.tint.r = byte(); break;
      case kG: instance.tint.g = byte(); break;
      case kB: instance.tint.b = byte(); break;
      case kA: instance.tint.a = byte(); break;
      case kHeight: set_height(instance, value, kind); break;
      case kAsset: case kFieldCount: break;
    }
    // clang-format on
  }

  void set_height(Instance& instance, double height, const RowKind& kind) const {
    // Tables often mark a missing height as -9999.
    billboard::check_range(names_[kHeight], height, 0, billboard::kLargestNumber);
    billboard::validate(instance, kind.frames.image_count());
    enlarge(instance, height / kind.shape.size_of(instance.image)[1]);
  }

  /// Heights and sizes are stretched as the map is, so that a place keeps its proportions.
  void project(Instance& instance, const RowKind& kind) const {
    const auto [east, north, stretch] = web_mercator(instance.position.x, instance.position.z);
    instance.position = {east, instance.position.y * stretch, north * layout_.z_per_north};
    if (kind.shape.units == Units::kWorld) enlarge(instance, stretch);
  }

  const Header& header_;
  const TableLayout& layout_;
  NumberReader numbers_;
  ColumnNames names_;
  std::vector<std::pair<Field, std::size_t>> used_;
};

std::string loosely(std::string_view word) {
  // A column of codes comes back from a data frame with decimals.
  if (word.ends_with(".0") || word.ends_with(",0")) word.remove_suffix(2);
  return lower_case(word);
}

bool is_blank(const FieldSplitter& row) {
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (!row[column].empty()) return false;
  }
  return true;
}

bool says_total(std::string_view cell) { return contains(cell, "total") || lower_case(cell) == "sum"; }

/// Such a label could also be a place's name, so the numbers must bear it out.
bool is_sum_of_the_rest(const Instance& last, const std::vector<std::vector<Instance>>& lists) {
  Vec3 sum;
  for (const std::vector<Instance>& list : lists) {
    for (const Instance& instance : list) sum = sum + instance.position;
  }
  return std::abs(sum.x - 2 * last.position.x) < 1e-4 * std::abs(last.position.x);
}

/// Counting is far quicker than reading, and spares both a growing vector and a long wait for a refusal.
std::size_t count_line_feeds(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) return 0;
  const File file = open_to_read(path);
  std::string chunk(std::size_t{1} << 16, '\0');
  std::size_t count = 0;
  while (const std::size_t size = read_some(file.get(), chunk)) {
    const std::string_view text(chunk.data(), size);
    for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
      ++count;
  }
  return count;
}

/// Grows a full list by its share of the rows so far, so that it seldom moves when it is large.
void make_room(std::vector<Instance>& list, std::size_t rows_read, std::size_t rows_expected) {
  constexpr std::size_t kFairSample = 1024;
  const std::size_t rows_left = rows_expected - std::min(rows_read, rows_expected);
  const std::size_t likely = list.size() < kFairSample ? 0 : rows_left * list.size() / rows_read * 5 / 4;
  list.reserve(list.size() + std::max(std::min(likely, rows_left), list.size() / 2) + 1);
}

}  // namespace

void Legend::add(const std::string& word, std::size_t number) {
  exact_.emplace(word, number);
  lowered_.emplace(loosely(word), number);
}

std::size_t Legend::find(std::string_view word, std::string_view column) const {
  if (const auto exact = exact_.find(word); exact != exact_.end()) return exact->second;
  const std::string lowered = loosely(word);
  if (lowered_.count(lowered) == 1) return lowered_.find(lowered)->second;
  if (lowered_.contains(lowered))
    refuse(column, fmt::format("{} fits more than one of the layer's words, which differ only in letter case",
                               excerpt(word)));
  if (const auto others = exact_.find("*"); others != exact_.end()) return others->second;
  std::vector<std::string_view> known;
  for (const auto& [listed, number] : exact_) known.push_back(listed);
  refuse(column,
         fmt::format(R"({} is not listed in the layer; did you mean {}? Add it, or "*" for all others)",
                     excerpt(word), excerpt(nearest_word(word, known))));
}

std::vector<std::vector<Instance>> read_instance_table(const std::filesystem::path& path,
                                                       const TableLayout& layout, std::size_t limit,
                                                       Notices& notices) {
  return in_file(path, [&] {
    LineReader lines(path);
    const Header header = read_header(lines, layout.columns);
    if (!header.passed_over.empty())
      notices.push_back(
          fmt::format("{}: columns passed over: {}", path.string(), fmt::join(header.passed_over, ", ")));

    const auto check_rows = [&](std::size_t rows) {
      if (rows > limit)
        throw InputError(
            fmt::format("its rows would take the scene past the limit of {} instances", kMaxInstances));
    };
    const std::size_t expected = std::max(count_line_feeds(path), lines.number()) - lines.number();
    check_rows(expected);
    spend(kBytesPerInstance * static_cast<double>(expected), "its rows");

    std::vector<std::vector<Instance>> lists(layout.kinds.size());
    RowReader reader(header, layout);
    FieldSplitter row(header.separator);
    std::size_t rows = 0;
    std::size_t last_kind = 0;
    std::string last_label;
    for (auto line = lines.next(); line; line = lines.next()) {
      const std::size_t number = lines.number();
      billboard::with_place([&] { return fmt::format("line {}: ", number); },
                            [&] {
                              while (!row.feed(*line)) {
                                line = lines.next();
                                if (!line) throw InputError("a quote is never closed");
                              }
                              if (is_blank(row)) return;
                              check_rows(++rows);
                              if (rows > expected) spend(kBytesPerInstance, "its rows");
                              const auto [kind, instance] = reader.read(row, number);
                              if (lists[kind].size() == lists[kind].capacity())
                                make_room(lists[kind], rows, expected);
                              lists[kind].push_back(instance);
                              last_kind = kind;
                              last_label = row[0];
                            });
    }
    reader.finish();
    if (rows > 2 && says_total(last_label) && is_sum_of_the_rest(lists[last_kind].back(), lists)) {
      lists[last_kind].pop_back();
      notices.push_back(fmt::format("{}: the last row was passed over, as it holds totals", path.string()));
    }
    return lists;
  });
}

}  // namespace placard::io
