#include "billboard/formats/table/table_row.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "billboard/scene/validate.h"
#include "placard/framing.h"

namespace placard::io {
namespace {

void enlarge(Instance& instance, double factor) {
  for (float* scale : {&instance.scale_x, &instance.scale_y}) {
    base::check_number("scale", *scale * factor);
    *scale = static_cast<float>(*scale * factor);
  }
}

}  // namespace

RowReader::RowReader(const Header& header, TableLayout& layout)
    : header_(header), layout_(layout), number_reader_(header.separator) {
  const auto& columns = header.column_of;
  for (std::size_t field = 0; field < kFieldCount; ++field) {
    const bool is_part_of_point = (field == kLon || field == kLat) && (columns[kLatLon] || columns[kLonLat]);
    const std::size_t source = !is_part_of_point ? field : columns[kLatLon] ? kLatLon : kLonLat;
    if (!columns[source]) {
      if (layout.default_numbers[field] || layout.default_words[field])
        throw InputError(
            fmt::format(R"("defaults" gives {}, but no column has that role)", kFieldNames[field]));
      continue;
    }
    names_[field] = layout.columns ? printable((*layout.columns)[source].text) : kFieldNames[field];
    if (field == kAsset || field == kImage) continue;
    if (!is_part_of_point) number_columns_.emplace_back(static_cast<Field>(field), *columns[field]);
    if (field < kLatLon) number_fields_.push_back(static_cast<Field>(field));
  }
}

std::optional<RowReader::Placed> RowReader::read(const FieldSplitter& row, std::size_t line) {
  check_length(row);
  RowNumbers numbers;
  const std::optional<Field> unreadable = read_numbers(row, line, numbers);
  if (totals_.is_total(numbers, row[0])) {
    total_rows_.add(line);
    return std::nullopt;
  }
  ++rows_;
  if (unreadable) {
    const std::string_view text = row[*header_.column_of[*unreadable]];
    if (*unreadable >= kLatLon)
      refuse(names_[*unreadable], fmt::format("{} is not a pair of numbers", excerpt(text)));
    refuse(names_[*unreadable],
           fmt::format("{} is not a number{}", excerpt(text),
                       read_point(text) && gives_place(*unreadable)
                           ? R"(; if it is a whole place, give its column the role "lat_lon" or "lon_lat")"
                           : ""));
  }
  for (const Field field : number_fields_) {
    if (!numbers.has(field) && layout_.default_numbers[field])
      numbers.set(field, *layout_.default_numbers[field]);
    if (numbers.has(field) || !is_needed(field, numbers)) continue;
    missing_[field].add(line);
    return std::nullopt;
  }
  if (numbers.has(kLat) && std::abs(numbers.values[kLat]) == 90) {
    at_a_pole_.add(line);
    return std::nullopt;
  }

  Placed placed{header_.column_of[kAsset]
                    ? layout_.assets.find(word_of(row, kAsset, layout_.assets), names_[kAsset])
                    : 0,
                {}};
  const RowKind& kind = layout_.kinds[placed.kind];
  if (header_.column_of[kImage]) read_image(row, line, kind, placed.instance);
  for (const Field field : number_fields_) {
    if (numbers.has(field)) set(placed.instance, field, numbers.values[field], kind);
  }
  if (numbers.has(kLon)) project(placed.instance, kind);
  billboard::validate(placed.instance, kind.frames.image_count());
  return placed;
}

Notices RowReader::finish() const {
  number_reader_.finish();
  Notices notices;
  const auto left_out = [&](const Tally& tally, const std::string& why) {
    if (tally.rows > 0)
      notices.push_back(fmt::format("{} of {} rows left out, the first on line {}: {}", tally.rows, rows_,
                                    tally.first_line, why));
  };
  for (const Field field : number_fields_) {
    left_out(
        missing_[field],
        fmt::format("{} is empty{}", names_[field],
                    gives_place(field) ? ""
                                       : fmt::format(R"(; to draw them, give "{}" a value under "defaults")",
                                                     kFieldNames[field])));
  }
  left_out(at_a_pole_, "a pole has no place in Web Mercator");
  if (total_rows_.rows > 0)
    notices.push_back(fmt::format("rows of totals passed over: {}, the first on line {}", total_rows_.rows,
                                  total_rows_.first_line));
  for (const auto& [field, legend] : {std::pair(kAsset, &layout_.assets), {kImage, &layout_.images}}) {
    if (const std::string words = legend->describe_others(); !words.empty())
      notices.push_back(fmt::format(R"(words in {} that fell to "*": {})", names_[field], words));
  }
  return notices;
}

void RowReader::check_length(const FieldSplitter& row) const {
  if (row.size() == header_.size) return;
  for (std::size_t column = header_.size; column < row.size(); ++column) {
    if (row[column].empty()) continue;
    throw InputError(
        fmt::format("has {} fields, but the header or the first row has {}{}", row.size(), header_.size,
                    header_.separator == ',' ? "; with decimal commas, separate by semicolons" : ""));
  }
  for (std::size_t field = 0; field < kFieldCount; ++field) {
    if (header_.column_of[field] >= row.size())
      refuse(names_[field],
             fmt::format("is missing: the row ends after {} of {} fields", row.size(), header_.size));
  }
}

std::optional<Field> RowReader::read_numbers(const FieldSplitter& row, std::size_t line,
                                             RowNumbers& numbers) {
  std::optional<Field> unreadable;
  for (const auto& [field, column] : number_columns_) {
    const std::string_view text = row[column];
    if (field >= kLatLon) {
      if (read_point_cell(field, text, numbers)) continue;
    } else if (const std::optional<double> value = number_reader_.read(text, line)) {
      base::check_number(names_[field], *value);
      numbers.set(field, *value);
      continue;
    }
    if (!unreadable && !marks_missing(text)) unreadable = field;
  }
  return unreadable;
}

bool RowReader::read_point_cell(Field field, std::string_view text, RowNumbers& numbers) const {
  const auto point = read_point(text);
  if (!point) return false;
  if (field == kLatLon && contains(text, "point"))
    refuse(names_[field],
           fmt::format(R"({} has its longitude first; give the column the role "lon_lat")", excerpt(text)));
  numbers.set(field == kLatLon ? kLat : kLon, (*point)[0]);
  numbers.set(field == kLatLon ? kLon : kLat, (*point)[1]);
  return true;
}

/// Whether, without it, the row would be drawn at a made-up place or size.
bool RowReader::is_needed(Field field, const RowNumbers& numbers) const {
  if (field == kY || field == kUp) return layout_.needs_elevation;
  // In a table with Placard's own columns, an empty scale stands for 1.
  if (field == kScale) return layout_.columns && !(numbers.has(kScaleX) && numbers.has(kScaleY));
  if (field == kScaleX || field == kScaleY) return layout_.columns && !numbers.has(kScale);
  return gives_place(field) || field == kHeight;
}

std::string_view RowReader::word_of(const FieldSplitter& row, Field field, Legend& legend) {
  const std::string_view word = row[*header_.column_of[field]];
  // A layer may list NA as a word, such as the code of Namibia.
  const bool takes_default =
      layout_.default_words[field] && marks_missing(word) && !legend.find_listed(word, names_[field]);
  return takes_default ? *layout_.default_words[field] : word;
}

void RowReader::read_image(const FieldSplitter& row, std::size_t line, const RowKind& kind,
                           Instance& instance) {
  const std::string_view word = word_of(row, kImage, layout_.images);
  const std::string& column = names_[kImage];
  if (!layout_.images.empty()) {
    instance.image = kind.images[layout_.images.find(word, column)];
    return;
  }
  const std::optional<int> frame = kind.frames.has_names() ? kind.frames.find(word) : std::nullopt;
  if (!frame && marks_missing(word)) return;
  if (kind.frames.has_names() && word.find_first_not_of("0123456789.,") != std::string_view::npos) {
    if (!frame) check_word_is_utf8(word, column);
    if (!frame) refuse(column, kind.frames.complaint(word));
    instance.image = *frame;
    return;
  }
  if (frame && std::to_string(*frame) != word)
    refuse(column, fmt::format("{} could be a number or the name of frame {}; give the frame's whole name",
                               excerpt(word), *frame));
  const std::optional<double> number = number_reader_.read(word, line);
  if (!number) refuse(column, fmt::format("{} is not a number", excerpt(word)));
  instance.image = whole(kImage, *number, std::numeric_limits<int>::max());
}

int RowReader::whole(Field field, double value, int high) const {
  check_range(names_[field], value, 0, high);
  if (value != std::floor(value))
    refuse(names_[field], fmt::format("is {}, but must be a whole number", value));
  return static_cast<int>(value);
}

void RowReader::set(Instance& instance, Field field, double value, const RowKind& kind) const {
  const auto single = [&] { return static_cast<float>(value); };
  const auto byte = [&] { return static_cast<std::uint8_t>(whole(field, value, 255)); };
  // clang-format off
  switch (field) {
    case kX: case kEast: case kLon: instance.position.x = value; break;
    case kY: case kUp: instance.position.y = value; break;
    case kZ: case kLat: instance.position.z = value; break;
    case kNorth: instance.position.z = value * layout_.z_per_north; break;
    case kYaw: instance.yaw = single(); break;
    case kRoll: instance.roll = single(); break;
    case kScale: instance.scale_x = instance.scale_y = single(); break;
    case kScaleX: instance.scale_x = single(); break;
    case kScaleY: instance.scale_y = single(); break;
    case kR: instance.tint.r = byte(); break;
    case kG: instance.tint.g = byte(); break;
    case kB: instance.tint.b = byte(); break;
    case kA: instance.tint.a = byte(); break;
    default: break;
  }
  // clang-format on
  if (field != kHeight) return;
  // Tables often mark a missing height as -9999.
  check_range(names_[kHeight], value, 0, base::kLargestNumber);
  billboard::validate(instance, kind.frames.image_count());
  enlarge(instance, value / kind.shape.size_of(instance.image)[1]);
}

/// Heights and sizes are stretched as the map is, so that a place keeps its proportions.
void RowReader::project(Instance& instance, const RowKind& kind) const {
  const auto [east, north, stretch] = web_mercator(instance.position.x, instance.position.z);
  instance.position = {east, instance.position.y * stretch, north * layout_.z_per_north};
  if (kind.shape.units == Units::kWorld) enlarge(instance, stretch);
}

}  // namespace placard::io
