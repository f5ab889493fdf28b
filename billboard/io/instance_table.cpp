#include "billboard/io/instance_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "billboard/io/csv_numbers.h"
#include "billboard/io/csv_rows.h"
#include "billboard/validate.h"

namespace placard::io {
namespace {

using billboard::refuse;

enum Field : std::size_t {
  kX,
  kY,
  kZ,
  kYaw,
  kRoll,
  kScale,
  kScaleX,
  kScaleY,
  kImage,
  kR,
  kG,
  kB,
  kA,
  kFieldCount
};
constexpr std::array<std::string_view, kFieldCount> kNames{
    "x", "y", "z", "yaw", "roll", "scale", "scale_x", "scale_y", "image", "r", "g", "b", "a"};

/// The header may follow a title and notes, up to this line.
constexpr std::size_t kLastHeaderLine = 100;

struct Header {
  char separator = ',';
  std::vector<std::string> names;
  std::array<std::optional<std::size_t>, kFieldCount> column_of;

  [[nodiscard]] auto count_of(std::initializer_list<Field> fields) const {
    return std::count_if(fields.begin(), fields.end(),
                         [&](Field field) { return column_of[field].has_value(); });
  }
};

std::string column_name(std::string_view typed) {
  // NumPy writes its header as a comment.
  std::string name = lower_case(typed.substr(std::min(typed.find_first_not_of("# "), typed.size())));
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

Header try_header(std::string_view line, char separator) {
  Header header{separator, {}, {}};
  FieldSplitter fields(separator);
  fields.feed(line);
  for (std::size_t column = 0; column < fields.size(); ++column) {
    header.names.emplace_back(fields[column]);
    const auto* const known = std::find(kNames.begin(), kNames.end(), column_name(fields[column]));
    if (known != kNames.end()) header.column_of[known - kNames.begin()] = column;
  }
  return header;
}

Header find_header(LineReader& lines) {
  std::string trouble =
      "no header names the columns x, y and z; the file must be UTF-8 text, separated by commas, semicolons, "
      "tabs or bars";
  bool has_near_miss = false;
  for (auto line = lines.next(); line && lines.number() <= kLastHeaderLine; line = lines.next()) {
    for (const char separator : {',', ';', '\t', '|'}) {
      Header header = try_header(*line, separator);
      if (header.count_of({kX, kY, kZ}) == 3) return header;
      if (header.count_of({kX, kY, kZ}) == 0 || std::exchange(has_near_miss, true)) continue;
      const Field missing = !header.column_of[kX] ? kX : !header.column_of[kY] ? kY : kZ;
      trouble = fmt::format("line {}: the header has no column {}; x, y and z are all needed", lines.number(),
                            kNames[missing]);
    }
  }
  throw InputError(trouble);
}

/// Settles which columns are read, and returns the names of the others.
std::vector<std::string> pass_over_columns(Header& header, std::size_t line) {
  const bool has_tint = header.count_of({kR, kG, kB}) == 3;
  std::vector<std::string> unused;
  for (std::size_t column = 0; column < header.names.size(); ++column) {
    const std::string& name = header.names[column];
    const auto field =
        static_cast<Field>(std::find(kNames.begin(), kNames.end(), column_name(name)) - kNames.begin());
    if (field == kFieldCount) {
      if (!name.empty()) unused.push_back(excerpt(name));
    } else if (field >= kR && field <= kB && !has_tint) {
      header.column_of[field].reset();
      unused.push_back(excerpt(name) + " (a tint needs r, g and b together)");
    } else if (header.column_of[field] != column) {
      refuse(fmt::format("line {}", line), fmt::format("the column {} is named twice", kNames[field]));
    }
  }
  return unused;
}

class RowReader {
 public:
  RowReader(const Header& header, const FrameIndex& frames)
      : header_(header), frames_(frames), numbers_(header.separator) {
    for (std::size_t field = 0; field < kFieldCount; ++field) {
      if (header.column_of[field]) used_.emplace_back(static_cast<Field>(field), *header.column_of[field]);
    }
  }

  Instance read(const FieldSplitter& row, std::size_t line) {
    for (std::size_t column = header_.names.size(); column < row.size(); ++column) {
      if (row[column].empty()) continue;
      throw InputError(
          fmt::format("has {} fields, but the header has {}{}", row.size(), header_.names.size(),
                      header_.separator == ',' ? "; with decimal commas, separate by semicolons" : ""));
    }
    Instance instance;
    for (const auto& [field, column] : used_) {
      if (column >= row.size())
        refuse(kNames[field], fmt::format("is missing: the row ends after {} of {} fields", row.size(),
                                          header_.names.size()));
      const std::string_view text = row[column];
      if (text.empty() && field <= kZ) refuse(kNames[field], "is empty");
      if (field == kImage && read_frame_name(text, instance)) continue;
      if (!text.empty()) set(instance, field, numbers_.read(text, kNames[field], line));
    }
    billboard::validate(instance, frames_.image_count());
    return instance;
  }

  void finish() const { numbers_.finish(); }

 private:
  /// Returns false for a cell that is empty or a number.
  bool read_frame_name(std::string_view text, Instance& instance) const {
    if (!frames_.has_names() || text.empty()) return false;
    const std::optional<int> frame = frames_.find(text);
    if (text.find_first_not_of("0123456789.,") != std::string_view::npos) {
      if (!frame) refuse("image", frames_.complaint(text));
      instance.image = *frame;
      return true;
    }
    if (frame && std::to_string(*frame) != text)
      refuse("image", fmt::format("{} could be a number or the name of frame {}; give the frame's whole name",
                                  excerpt(text), *frame));
    return false;
  }

  static int whole(Field field, double value, int high) {
    billboard::check_range(kNames[field], value, 0, high);
    if (value != std::floor(value))
      refuse(kNames[field], fmt::format("is {}, but must be a whole number", value));
    return static_cast<int>(value);
  }

  static void set(Instance& instance, Field field, double value) {
    billboard::check_number(kNames[field], value);
    const auto single = static_cast<float>(value);
    const auto byte = [&] { return static_cast<std::uint8_t>(whole(field, value, 255)); };
    // clang-format off
    switch (field) {
      case kX: instance.position.x = value; break;
      case kY: instance.position.y = value; break;
      case kZ: instance.position.z = value; break;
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
      case kFieldCount: break;
    }
    // clang-format on
  }

  const Header& header_;
  const FrameIndex& frames_;
  NumberReader numbers_;
  std::vector<std::pair<Field, std::size_t>> used_;
};

bool is_blank(const FieldSplitter& row) {
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (!row[column].empty()) return false;
  }
  return true;
}

/// Counting is far quicker than reading, and spares both a growing vector and a long wait for a refusal.
std::size_t count_line_feeds(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) return 0;
  const File file = open_to_read(path);
  std::string chunk(std::size_t{1} << 16, '\0');
  std::size_t count = 0;
  while (const std::size_t size = read_some(file.get(), chunk))
    count += std::count(chunk.data(), chunk.data() + size, '\n');
  return count;
}

}  // namespace

std::vector<Instance> read_instance_table(const std::filesystem::path& path, const FrameIndex& frames,
                                          std::size_t limit, Notices& notices) {
  return in_file(path, [&] {
    LineReader lines(path);
    Header header = find_header(lines);
    const std::vector<std::string> unused = pass_over_columns(header, lines.number());
    if (!unused.empty())
      notices.push_back(fmt::format("{}: columns passed over: {}", path.string(), fmt::join(unused, ", ")));

    const auto check_rows = [&](std::size_t rows) {
      if (rows > limit)
        throw InputError(
            fmt::format("its rows would take the scene past the limit of {} instances", kMaxInstances));
    };
    const std::size_t line_feeds = std::max(count_line_feeds(path), lines.number());
    check_rows(line_feeds - lines.number());
    std::vector<Instance> instances;
    instances.reserve(line_feeds);

    RowReader reader(header, frames);
    FieldSplitter row(header.separator);
    for (auto line = lines.next(); line; line = lines.next()) {
      const std::size_t number = lines.number();
      billboard::with_place([&] { return fmt::format("line {}: ", number); },
                            [&] {
                              while (!row.feed(*line)) {
                                line = lines.next();
                                if (!line) throw InputError("a quote is never closed");
                              }
                              if (!is_blank(row)) instances.push_back(reader.read(row, number));
                              check_rows(instances.size());
                            });
    }
    reader.finish();
    return instances;
  });
}

}  // namespace placard::io
