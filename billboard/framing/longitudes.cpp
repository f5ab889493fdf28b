#include "billboard/framing/longitudes.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "placard/framing.h"

namespace placard::billboard {
namespace {

template <class Visit>
void for_each_x(std::span<Layer* const> layers, const Visit& visit) {
  for (Layer* layer : layers) {
    for (Instance& instance : layer->instances) visit(instance.position.x);
  }
}

}  // namespace

double world_width() { return web_mercator(360, 0).east; }

double EastWest::shift_to_meet(const EastWest& other) const {
  static const double world = world_width();
  const auto meets = [&](double shift) { return west + shift <= other.east && east + shift >= other.west; };
  if (meets(0)) return 0;
  const double shift = world * std::round((other.west + other.east - west - east) / 2 / world);
  return meets(shift) ? shift : 0;
}

void wrap_into(std::span<Layer* const> layers, const EastWest& view) {
  // A marker that stands just outside the view may reach into it.
  const double margin =
      std::clamp((world_width() - (view.east - view.west)) / 2, 0.0, (view.east - view.west) / 4);
  const EastWest reach{view.west - margin, view.east + margin};
  for_each_x(layers, [&](double& x) { x += EastWest{x, x}.shift_to_meet(reach); });
}

void wrap_together(std::span<Layer* const> layers) {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  constexpr int kSectors = 360;
  const double world = world_width();
  EastWest as_given{kFar, -kFar};
  std::vector<EastWest> sectors(kSectors, as_given);
  for_each_x(layers, [&](double x) {
    const double around = x - world * std::floor(x / world);
    EastWest& sector = sectors[std::clamp(static_cast<int>(around / world * kSectors), 0, kSectors - 1)];
    sector = {std::min(sector.west, around), std::max(sector.east, around)};
    as_given = {std::min(as_given.west, x), std::max(as_given.east, x)};
  });
  std::erase_if(sectors, [](const EastWest& sector) { return sector.west > sector.east; });

  // The narrowest range that holds all of them starts at the end of the widest gap.
  EastWest best{0, kFar};
  for (std::size_t k = 0; k < sectors.size(); ++k) {
    const EastWest range{sectors[k].west, k == 0 ? sectors.back().east : sectors[k - 1].east + world};
    if (range.east - range.west < best.east - best.west) best = range;
  }
  // Places all over the world stay as they were given, centred on 0 or on 180 degrees.
  if (!(3 * (best.east - best.west) < 2 * (as_given.east - as_given.west))) return;
  const double middle = std::remainder((best.west + best.east) / 2, world);
  for_each_x(layers, [&](double& x) { x += world * std::round((middle - x) / world); });
}

}  // namespace placard::billboard
