#include "billboard/formats/sheet/sheet.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/checks.h"
#include "base/io/confinement.h"
#include "billboard/scene/validate.h"

namespace placard::io {
namespace {

Rect area_on_page(const PackedFrame& frame) {
  const auto [x, y, width, height] = frame.packed;
  return frame.rotation == PackedFrame::Rotation::kNone ? frame.packed : Rect{x, y, height, width};
}

/// Shelves of frames, tallest first. Returns each frame's place, and last the whole texture.
std::vector<Rect> lay_out(const std::vector<PackedFrame>& frames) {
  double area = 0;
  int width = 0;
  for (const PackedFrame& frame : frames) {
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
    refuse("frames",
           fmt::format("do not fit in {0}x{0} texels once what was trimmed is put back", kMaxImageSide));
  places.push_back({0, 0, width, shelf.y + shelf.height});
  return places;
}

/// The least and greatest x at which a triangle meets the line at `y`.
std::array<double, 2> span_at(const PackedFrame::Triangle& triangle, double y) {
  std::array<double, 2> span{kMaxImageSide, -kMaxImageSide};
  for (std::size_t k = 0; k < 3; ++k) {
    // Ends are taken in one order, so that triangles which share a side agree on it.
    const auto [a, b] = std::minmax(triangle[k], triangle[(k + 1) % 3]);
    if ((a[1] <= y) == (b[1] <= y)) continue;
    const double x = a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]);
    span = {std::min(span[0], x), std::max(span[1], x)};
  }
  return span;
}

/// For a row of the frame's area on its page, how many triangles hold each texel's centre.
std::vector<int> owners_in_row(const PackedFrame& frame, const Rect& area, int row) {
  std::vector<int> owners(area.width + 1, 0);
  owners[0] = frame.triangles.empty() ? 1 : 0;
  for (const PackedFrame::Triangle& triangle : frame.triangles) {
    const auto [left, right] = span_at(triangle, area.y + row + 0.5);
    if (left > right) continue;
    const auto column = [&](double x) {
      return static_cast<int>(std::clamp(x - area.x, 0.0, 1.0 * area.width));
    };
    ++owners[column(std::ceil(left - 0.5))];
    --owners[column(std::floor(right + 0.5))];
  }
  std::partial_sum(owners.begin(), owners.end(), owners.begin());
  return owners;
}

void copy_upright(const PackedFrame& frame, const ImageView& out) {
  const Rect area = area_on_page(frame);
  for (int y = 0; y < area.height; ++y) {
    const std::vector<int> owners = owners_in_row(frame, area, y);
    for (int x = 0; x < area.width; ++x) {
      if (owners[x] == 0) continue;
      const Color texel = frame.page->at(area.x + x, area.y + y);
      Color& place = frame.rotation == PackedFrame::Rotation::kClockwise ? out.row(area.width - 1 - x)[y]
                     : frame.rotation == PackedFrame::Rotation::kCounterClockwise
                         ? out.row(x)[area.height - 1 - y]
                         : out.row(y)[x];
      place = frame.premultiplied ? unpremultiplied(texel) : texel;
    }
  }
}

}  // namespace

void PackedFrame::check_inside_page() const {
  const Rect area = area_on_page(*this);
  if (area.x + area.width > page->width() || area.y + area.height > page->height())
    throw InputError(fmt::format("reaches outside the image, which is {}x{}", page->width(), page->height()));
}

void PackedFrame::check_fits_source() const {
  if (source.width * source.height == 0 || std::min(source.x, source.y) < 0 ||
      source.x + packed.width > source.width || source.y + packed.height > source.height)
    throw InputError("the frame is empty, or does not fit in its sprite's size at its offset");
}

Asset unpack(const std::vector<PackedFrame>& frames) {
  if (frames.empty() || frames.size() > billboard::kMaxImages)
    refuse("frames", fmt::format("has {}, but must have from 1 to {}", frames.size(), billboard::kMaxImages));
  const std::vector<Rect> places = lay_out(frames);
  spend(4.0 * places.back().width * places.back().height, "the unpacked frames");
  Image texture(places.back().width, places.back().height);
  const bool has_pivots = std::any_of(frames.begin(), frames.end(),
                                      [](const PackedFrame& frame) { return frame.pivot.has_value(); });
  Asset asset;
  asset.images.clear();
  for (std::size_t k = 0; k < frames.size(); ++k) {
    const PackedFrame& frame = frames[k];
    const Rect& place = places[k];
    copy_upright(frame, texture.view().part({place.x + frame.source.x, place.y + frame.source.y,
                                             frame.packed.width, frame.packed.height}));
    const double width = texture.width();
    const double height = texture.height();
    asset.images.push_back({place.x / width, (height - place.y - place.height) / height, place.width / width,
                            place.height / height});
    asset.frames.push_back(frame.name);
    if (has_pivots) asset.pivots.push_back(frame.pivot.value_or(std::array{0.5, 0.5}));
  }
  asset.texture = std::make_shared<Image>(std::move(texture));
  return asset;
}

}  // namespace placard::io
