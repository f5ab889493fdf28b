#include "billboard/formats/sheet/gdx_atlas.h"

#include <charconv>
#include <map>

#include "base/io/confinement.h"
#include "base/io/signatures.h"
#include "base/io/text_lines.h"
#include "billboard/scene/validate.h"

namespace placard::io {
namespace {

/// A line with a name, and the `key: values` lines after it. The first after a blank line is a page.
struct AtlasEntry {
  std::string name;
  std::size_t line;
  bool is_page;
  std::map<std::string, std::string, std::less<>> fields{};

  [[nodiscard]] std::string text(std::string_view key) const {
    const auto field = fields.find(key);
    return field == fields.end() ? "" : field->second;
  }

  /// Leaves them as they are if there is no such field.
  void read(std::string_view key, std::initializer_list<int*> outs) const {
    const std::string values = text(key);
    std::string_view rest = values;
    for (int* out : outs) {
      if (values.empty()) return;
      const std::string_view word = without_blanks(rest.substr(0, rest.find(',')));
      rest.remove_prefix(std::min(rest.find(','), rest.size() - 1) + 1);
      if (word.empty() ||
          std::from_chars(word.data(), word.data() + word.size(), *out).ptr != word.data() + word.size())
        refuse(key, fmt::format("must be {} whole numbers, not {}", outs.size(), excerpt(values)));
      check_range(key, *out, 0, kMaxImageSide);
    }
  }
};

std::vector<AtlasEntry> read_entries(const std::filesystem::path& path) {
  LineReader lines(path);
  refuse_by_format(lines.start(), "a sheet with this name must be libGDX's or Spine's text");
  std::vector<AtlasEntry> entries;
  bool after_blank = true;
  for (auto raw = lines.next(); raw; raw = lines.next()) {
    const std::string_view line = without_blanks(*raw);
    spend(256.0 + 2.0 * static_cast<double>(line.size()), "the sheet");
    // A page's name may be a Windows path.
    const std::size_t colon = line.substr(std::min<std::size_t>(1, line.size()), 2).find_last_of("\\/") == 1
                                  ? line.find(':', 2)
                                  : line.find(':');
    if (colon != std::string_view::npos) {
      if (!entries.empty())
        entries.back().fields.emplace(without_blanks(line.substr(0, colon)),
                                      without_blanks(line.substr(colon + 1)));
    } else if (!line.empty()) {
      entries.push_back({std::string(line), lines.number(), after_blank});
    }
    after_blank = line.empty() || entries.empty();
    if (entries.size() > 2 * billboard::kMaxImages)
      throw InputError(fmt::format("has more than the limit of {} frames", billboard::kMaxImages));
  }
  return entries;
}

PackedFrame read_region(const AtlasEntry& region, PackedFrame frame) {
  // The frames of an animation share a name.
  const std::string index = region.text("index");
  frame.name = index.empty() || index == "-1" ? region.name : fmt::format("{}_{}", region.name, index);
  auto& [x, y, width, height] = frame.packed;
  region.read("xy", {&x, &y});
  region.read("size", {&width, &height});
  region.read("bounds", {&x, &y, &width, &height});

  Rect& source = frame.source = {0, 0, width, height};
  int from_bottom = 0;
  region.read("offset", {&source.x, &from_bottom});
  region.read("orig", {&source.width, &source.height});
  region.read("offsets", {&source.x, &from_bottom, &source.width, &source.height});
  source.y = source.height - height - from_bottom;

  const std::string rotation = region.text("rotate");
  if (rotation == "true" || rotation == "90") {
    frame.rotation = PackedFrame::Rotation::kCounterClockwise;
  } else if (rotation == "270") {
    frame.rotation = PackedFrame::Rotation::kClockwise;
  } else if (!rotation.empty() && rotation != "false" && rotation != "0") {
    refuse("rotate",
           fmt::format("is {}, but only quarter turns are read; pack in rectangles", excerpt(rotation)));
  }
  frame.check_inside_page();
  frame.check_fits_source();
  return frame;
}

}  // namespace

bool names_gdx_atlas(const std::filesystem::path& path) {
  const std::string name = lower_case(path.filename().string());
  return name.ends_with(".atlas") || name.ends_with(".atlas.txt") || name.ends_with(".pack");
}

std::vector<PackedFrame> read_gdx_atlas(const std::filesystem::path& path, const PageLoader& load) {
  const std::vector<AtlasEntry> entries = read_entries(path);
  const auto pages =
      std::count_if(entries.begin(), entries.end(), [](const AtlasEntry& entry) { return entry.is_page; });
  std::vector<PackedFrame> frames;
  PackedFrame on_page;
  for (const AtlasEntry& entry : entries) {
    base::on_line(entry.line, [&] {
      if (!entry.is_page) return frames.push_back(read_region(entry, on_page));
      on_page.page = load(entry.name, pages == 1);
      on_page.premultiplied = entry.text("pma") == "true";
    });
  }
  return frames;
}

}  // namespace placard::io
