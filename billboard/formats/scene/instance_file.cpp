#include "billboard/formats/scene/instance_file.h"

#include <charconv>

#include "base/io/confinement.h"
#include "billboard/scene/validate.h"

namespace placard::io {
namespace {

/// One number stands for both.
std::array<double, 2> read_pair(const JsonNode& node) {
  return node.json().is_array() ? node.numbers<2>() : std::array{node.number(), node.number()};
}

int read_image(const JsonNode& node, const FrameIndex& frames) {
  const std::optional<int> index = node.json().is_string() ? frames.find(node.text()) : node.natural();
  if (!index) node.refuse(frames.complaint(node.text()));
  return *index;
}

ColumnName read_column_name(const JsonNode& node) {
  constexpr std::int64_t kMostColumns = 1 << 20;
  if (node.json().is_number()) {
    const auto number = static_cast<std::size_t>(node.whole(1, kMostColumns));
    return {std::to_string(number), number, false};
  }
  ColumnName name{node.text()};
  if (name.empty()) node.refuse("must be a column's name or number");
  if (name.text.find_first_not_of("0123456789") == std::string::npos)
    std::from_chars(name.text.data(), name.text.data() + name.text.size(), name.number);
  return name;
}

ColumnNames read_columns(const JsonNode& node) {
  node.allow_keys(kFieldNames);
  ColumnNames columns;
  for (std::size_t field = 0; field < kFieldCount; ++field) {
    if (const auto name = node.find(kFieldNames[field])) columns[field] = read_column_name(*name);
  }
  for (const std::string_view key : {"x", "y", "z"})
    node.forbid_together(key, {"east", "north", "lon", "lat", "lat_lon", "lon_lat", "up"});
  for (const std::string_view key : {"east", "north"})
    node.forbid_together(key, {"lon", "lat", "lat_lon", "lon_lat"});
  for (const std::string_view key : {"lon", "lat", "lon_lat"}) node.forbid_together(key, {"lat_lon"});
  node.forbid_together("lon_lat", {"lon", "lat"});
  const auto has_all = [&](auto... fields) { return (!columns[fields].empty() && ...); };
  if (!has_all(kX, kY, kZ) && !has_all(kEast, kNorth) && !has_all(kLon, kLat) && !has_all(kLatLon) &&
      !has_all(kLonLat))
    node.refuse(
        R"(must give a position: "x", "y" and "z"; "east" and "north"; "lon" and "lat"; "lat_lon"; or "lon_lat")");
  return columns;
}

void read_defaults(const JsonNode& node, TableLayout& layout) {
  node.allow_keys(std::span(kFieldNames).first(kLatLon));
  for (std::size_t field = 0; field < kLatLon; ++field) {
    const auto value = node.find(kFieldNames[field]);
    if (!value) continue;
    if (field == kAsset || field == kImage) {
      layout.default_words[field] =
          value->json().is_number() ? std::to_string(value->natural()) : value->text();
    } else {
      layout.default_numbers[field] = value->number();
    }
  }
}

}  // namespace

Instance read_instance(const JsonNode& node, const FrameIndex& frames) {
  node.allow_keys({"position", "yaw", "roll", "scale", "image", "tint"});
  Instance instance{node["position"].vec3()};
  node.read("yaw", instance.yaw);
  node.read("roll", instance.roll);
  if (const auto scale = node.find("scale")) {
    const auto [x, y] = read_pair(*scale);
    instance.scale_x = static_cast<float>(x);
    instance.scale_y = static_cast<float>(y);
  }
  if (const auto image = node.find("image")) instance.image = read_image(*image, frames);
  if (const auto tint = node.find("tint")) instance.tint = tint->color();
  node.within([&] { billboard::validate(instance, frames.image_count()); });
  return instance;
}

Scatter read_scatter(const JsonNode& node) {
  node.allow_keys({"count", "seed", "min", "max", "yaw", "roll", "scale", "tint"});
  Scatter spread;
  spread.count = node["count"].whole(0, kMaxInstances);
  spread.min = node["min"].vec3();
  spread.max = node["max"].vec3();
  if (const auto seed = node.find("seed")) spread.seed = seed->whole(0, (std::int64_t{1} << 53) - 1);
  if (const auto yaw = node.find("yaw")) spread.yaw = read_pair(*yaw);
  if (const auto roll = node.find("roll")) spread.roll = read_pair(*roll);
  if (const auto scale = node.find("scale")) spread.scale = read_pair(*scale);
  if (const auto tint = node.find("tint")) {
    const bool is_range = tint->json().is_array() && tint->size() == 2;
    spread.tint = is_range ? std::array{tint->item(0).color(), tint->item(1).color()}
                           : std::array{tint->color(), tint->color()};
  }
  return spread;
}

TableLayout read_table_layout(const JsonNode& layer, std::span<const Layer> kinds, Legend assets,
                              bool left_handed, bool needs_elevation) {
  TableLayout layout{.kinds = {},
                     .assets = std::move(assets),
                     .z_per_north = left_handed ? 1.0 : -1.0,
                     .needs_elevation = needs_elevation};
  if (const auto defaults = layer["instances"].find("defaults")) read_defaults(*defaults, layout);
  if (const auto encoding = layer["instances"].find("encoding");
      encoding && lower_case(encoding->text()) != "utf-8")
    layout.encoding = encoding->text();
  if (const auto columns = layer["instances"].find("columns")) layout.columns = read_columns(*columns);
  const bool chooses_asset = layout.columns && !(*layout.columns)[kAsset].empty();
  if (chooses_asset == layout.assets.empty())
    layer.refuse(R"("assets" and the table's column "asset" go together: one lists the other's words)");
  for (const Layer& kind : kinds) {
    layout.kinds.push_back(kind.asset ? RowKind{FrameIndex(*kind.asset), billboard::Shape::of(kind)}
                                      : RowKind{{}, billboard::Shape::around_mesh(kind)});
  }
  if (const auto images = layer.find("images")) {
    if (layout.columns && (*layout.columns)[kImage].empty())
      images->refuse(R"(lists the words of the table's column "image", but "columns" has none)");
    spend(2.0 * sizeof(int) * static_cast<double>(kinds.size() * images->json().size()), "its images");
    for (const std::string& word : images->keys()) {
      layout.images.add(word, layout.kinds[0].images.size());
      for (RowKind& kind : layout.kinds) kind.images.push_back(read_image((*images)[word], kind.frames));
    }
  }
  return layout;
}

void make_right_handed(std::span<Instance> instances) {
  for (Instance& instance : instances) {
    instance.position.z = -instance.position.z;
    instance.yaw = -instance.yaw;
  }
}

}  // namespace placard::io
