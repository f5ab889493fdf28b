#include "billboard/formats/sheet/sheet_file.h"

#include <algorithm>

#include "billboard/scene/validate.h"

namespace placard::io {
namespace {

bool is_mapbox_sheet(const nlohmann::json& root) {
  return root.is_object() && !root.empty() &&
         std::all_of(root.begin(), root.end(),
                     [](const nlohmann::json& icon) { return icon.contains("x") && icon.contains("width"); });
}

int texels_at(const JsonNode& box, std::string_view key, int least = 0) {
  return static_cast<int>(box[key].whole(least, kMaxImageSide));
}

std::vector<PackedFrame::Triangle> read_triangles(const JsonNode& list, const JsonNode& points) {
  if (list.size() > billboard::kMaxCutoutTriangles)
    list.refuse(fmt::format("has more than the limit of {}", billboard::kMaxCutoutTriangles));
  std::vector<PackedFrame::Triangle> triangles(list.size());
  for (std::size_t k = 0; k < triangles.size(); ++k) {
    const JsonNode corners = list.item(k);
    corners.require_list_of(3, "indices");
    for (std::size_t corner = 0; corner < 3; ++corner)
      triangles[k][corner] =
          points.item(corners.item(corner).whole(0, static_cast<std::int64_t>(points.size()) - 1))
              .numbers<2>();
  }
  return triangles;
}

/// Finds where the packed part goes in its sprite.
void read_trimming(const JsonNode& node, PackedFrame& frame) {
  Rect& packed = frame.packed;
  const auto trim = node.find("spriteSourceSize");
  if (trim && trim->find("w") && trim->find("h")) {
    // Aseprite counts its inner padding in the frame alone.
    const int excess = packed.width - texels_at(*trim, "w");
    if (excess > 0 && excess % 2 == 0 && excess == packed.height - texels_at(*trim, "h"))
      packed = {packed.x + excess / 2, packed.y + excess / 2, packed.width - excess, packed.height - excess};
  }
  frame.source = {0, 0, packed.width, packed.height};
  if (const auto size = node.find("sourceSize"))
    frame.source = {0, 0, texels_at(*size, "w", 1), texels_at(*size, "h", 1)};
  // A sprite that was cropped, and not trimmed, is no larger than its frame, but may still say where it was.
  if (!trim || (frame.source.width == packed.width && frame.source.height == packed.height)) return;
  frame.source.x = texels_at(*trim, "x");
  frame.source.y = texels_at(*trim, "y");
}

PackedFrame read_frame(const JsonNode& node, PackedFrame frame) {
  const JsonNode box = node["frame"];
  frame.packed = {texels_at(box, "x"), texels_at(box, "y"), texels_at(box, "w"), texels_at(box, "h")};
  if (node.find("rotated") && node["rotated"].flag()) frame.rotation = PackedFrame::Rotation::kClockwise;
  box.following([&] { frame.check_inside_page(); });
  read_trimming(node, frame);
  node.following([&] { frame.check_fits_source(); });
  if (const auto triangles = node.find("triangles"))
    frame.triangles = read_triangles(*triangles, node["verticesUV"]);
  // The exporters for PixiJS and Phaser call it the anchor.
  if (const auto pivot = node.find("pivot") ? node.find("pivot") : node.find("anchor"))
    frame.pivot = {(*pivot)["x"].number(), 1 - (*pivot)["y"].number()};
  return frame;
}

/// Aseprite keeps a pivot in a slice, whose keys each hold from their frame on.
void read_slice_pivots(const JsonNode& slices, std::vector<PackedFrame>& frames) {
  for (std::size_t k = 0; k < slices.size(); ++k) {
    const JsonNode keys = slices.item(k)["keys"];
    if (keys.size() == 0 || !keys.item(0).find("pivot")) continue;
    std::size_t current = 0;
    for (std::size_t number = 0; number < frames.size(); ++number) {
      while (current + 1 < keys.size() &&
             std::cmp_less_equal(keys.item(current + 1)["frame"].natural(), number))
        ++current;
      const JsonNode key = keys.item(current);
      const auto along = [&](std::string_view axis) {
        return key["bounds"][axis].number() + key["pivot"][axis].number();
      };
      frames[number].pivot = {along("x") / frames[number].source.width,
                              1 - along("y") / frames[number].source.height};
    }
    return;
  }
}

std::shared_ptr<const Image> read_page(const std::optional<JsonNode>& name, bool is_only_page,
                                       const PageLoader& load) {
  return name ? name->following([&] { return load(name->text(), is_only_page); }) : load("", is_only_page);
}

void add_listed_frames(const JsonNode& list, const std::shared_ptr<const Image>& page,
                       std::vector<PackedFrame>& frames) {
  for (std::size_t k = 0; k < list.size(); ++k)
    frames.push_back(read_frame(list.item(k), {list.item(k)["filename"].text(), page}));
}

std::vector<PackedFrame> read_mapbox_frames(const std::filesystem::path& path, const JsonNode& root,
                                            const PageLoader& load) {
  const auto page = load("", true);
  std::vector<PackedFrame> frames;
  for (const std::string& name : keys_in_file_order(path, std::nullopt)) {
    const JsonNode icon = root[name];
    const Rect packed{texels_at(icon, "x"), texels_at(icon, "y"), texels_at(icon, "width", 1),
                      texels_at(icon, "height", 1)};
    frames.push_back(
        {.name = name, .page = page, .packed = packed, .source = {0, 0, packed.width, packed.height}});
    icon.following([&] { frames.back().check_inside_page(); });
  }
  return frames;
}

}  // namespace

bool is_sheet(const nlohmann::json& root) {
  if (root.contains("textures") && !root.contains("asset")) return true;
  return is_mapbox_sheet(root) ||
         (root.contains("frames") && !root.contains("texture") && !root.contains("from"));
}

std::vector<PackedFrame> read_sheet(const std::filesystem::path& path, const JsonNode& root,
                                    const PageLoader& load) {
  if (is_mapbox_sheet(root.json())) return read_mapbox_frames(path, root, load);
  std::vector<PackedFrame> frames;
  const auto meta = root.find("meta");
  if (const auto list = root.find("frames")) {
    const auto page = read_page(meta ? meta->find("image") : std::nullopt, true, load);
    if (!list->json().is_object()) add_listed_frames(*list, page, frames);
    for (const std::string& name : keys_in_file_order(path, "frames"))
      frames.push_back(read_frame((*list)[name], {name, page}));
  } else {
    const JsonNode pages = root["textures"];
    for (std::size_t k = 0; k < pages.size(); ++k)
      add_listed_frames(pages.item(k)["frames"],
                        read_page(pages.item(k).find("image"), pages.size() == 1, load), frames);
  }
  if (const auto slices = meta ? meta->find("slices") : std::nullopt) read_slice_pivots(*slices, frames);
  return frames;
}

}  // namespace placard::io
