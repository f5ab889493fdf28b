#include "billboard/io/sheet_file.h"

#include "billboard/io/confinement.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "billboard/validate.h"

namespace placard::io {
namespace {

struct Frame {
  std::string name;
  Rect packed;  ///< Its width and height are those before any rotation.
  bool rotated;
  Rect source;  ///< The whole sprite's size, and where in it the packed part goes.
};

Frame read_frame(const JsonNode& node, std::string name, const Image& sheet) {
  const auto side = [](const JsonNode& box, std::string_view key, int least) {
    return static_cast<int>(box[key].whole(least, kMaxImageSide));
  };
  const JsonNode box = node["frame"];
  const Rect packed{side(box, "x", 0), side(box, "y", 0), side(box, "w", 0), side(box, "h", 0)};
  Frame frame{std::move(name),
              packed,
              node.find("rotated") && node["rotated"].flag(),
              {0, 0, packed.width, packed.height}};
  if (packed.x + (frame.rotated ? packed.height : packed.width) > sheet.width() ||
      packed.y + (frame.rotated ? packed.width : packed.height) > sheet.height())
    box.refuse(fmt::format("reaches outside the image, which is {}x{}", sheet.width(), sheet.height()));
  if (const auto size = node.find("sourceSize"))
    frame.source = {0, 0, side(*size, "w", 1), side(*size, "h", 1)};
  if (const auto trim = node.find("spriteSourceSize"))
    frame.source = {side(*trim, "x", 0), side(*trim, "y", 0), frame.source.width, frame.source.height};
  if (frame.source.width * frame.source.height == 0 || frame.source.x + packed.width > frame.source.width ||
      frame.source.y + packed.height > frame.source.height)
    node.refuse("the frame is empty, or does not fit in its sourceSize at its spriteSourceSize");
  return frame;
}

/// Shelves of frames, tallest first. Returns each frame's place, and last the whole texture.
std::vector<Rect> lay_out(const std::vector<Frame>& frames) {
  double area = 0;
  int width = 0;
  for (const Frame& frame : frames) {
    area += 1.0 * frame.source.width * frame.source.height;
    width = std::max(width, frame.source.width);
  }
  width = std::max(width, static_cast<int>(std::min<double>(1.25 * std::sqrt(area), kMaxImageSide)));
  std::vector<std::size_t> order(frames.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return frames[a].source.height > frames[b].source.height;
  });
  std::vector<Rect> places(frames.size());
  Rect shelf;
  for (const std::size_t k : order) {
    const Rect& size = frames[k].source;
    if (shelf.width == 0 || shelf.width + size.width > width)
      shelf = {0, shelf.y + shelf.height, 0, size.height};
    places[k] = {shelf.width, shelf.y, size.width, size.height};
    shelf.width += size.width;
  }
  if (shelf.y + shelf.height > kMaxImageSide)
    billboard::refuse("frames", fmt::format("do not fit in {0}x{0} texels once what was trimmed is put back",
                                            kMaxImageSide));
  places.push_back({0, 0, width, shelf.y + shelf.height});
  return places;
}

}  // namespace

bool is_sheet(const nlohmann::json& root) {
  return root.contains("meta") && (root.contains("frames") || root.contains("textures"));
}

Asset read_sheet(const std::filesystem::path& path, const JsonNode& root,
                 const std::function<std::shared_ptr<const Image>(const JsonNode& name)>& image_at) {
  if (!root.find("frames")) root.refuse("is a multipack sheet; export it in the JSON hash or array form");
  const JsonNode list = root["frames"];
  const std::size_t count = list.json().is_object() ? list.json().size() : list.size();
  if (count == 0 || count > billboard::kMaxImages)
    list.refuse(fmt::format("has {}, but must have from 1 to {}", count, billboard::kMaxImages));
  const auto sheet = image_at(root["meta"]["image"]);
  std::vector<Frame> frames;
  if (list.json().is_object()) {
    for (const std::string& name : keys_in_file_order(path, "frames"))
      frames.push_back(read_frame(list[name], name, *sheet));
  } else {
    for (std::size_t k = 0; k < count; ++k)
      frames.push_back(read_frame(list.item(k), list.item(k)["filename"].text(), *sheet));
  }

  const std::vector<Rect> places = lay_out(frames);
  spend(4.0 * places.back().width * places.back().height, "the unpacked frames");
  Image texture(places.back().width, places.back().height);
  Asset asset;
  asset.images.clear();
  for (std::size_t k = 0; k < count; ++k) {
    const auto& [name, packed, rotated, source] = frames[k];
    const Rect& place = places[k];
    for (int y = 0; y < packed.height; ++y) {
      // Packers turn a frame a quarter clockwise.
      for (int x = 0; x < packed.width; ++x)
        texture.at(place.x + source.x + x, place.y + source.y + y) =
            rotated ? sheet->at(packed.x + packed.height - 1 - y, packed.y + x)
                    : sheet->at(packed.x + x, packed.y + y);
    }
    const double width = texture.width();
    const double height = texture.height();
    asset.images.push_back({place.x / width, (height - place.y - place.height) / height, place.width / width,
                            place.height / height});
    asset.frames.push_back(name);
  }
  asset.texture = std::make_shared<Image>(std::move(texture));
  return asset;
}

}  // namespace placard::io
