#include "placard/scatter.h"

#include <cmath>

#include "base/checks.h"
#include "billboard/scene/validate.h"

namespace placard {
namespace {

/// SplitMix64 (Steele, Lea and Flood, 2014). The standard library's distributions differ between vendors.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// A multiple of 2^-24 in [0, 1): few enough bits that moving the box moves its instances exactly.
  double fraction() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return static_cast<double>((z ^ (z >> 31)) >> 40) * 0x1p-24;
  }

 private:
  std::uint64_t state_;
};

double mix(double from, double to, double fraction) { return from + (to - from) * fraction; }

}  // namespace

std::vector<Instance> scatter(const Scatter& spread) {
  billboard::validate_instance_count(spread.count);
  base::check_vector("min", spread.min);
  base::check_vector("max", spread.max);
  for (std::size_t end = 0; end < 2; ++end) {
    base::check_number("yaw", spread.yaw[end]);
    base::check_number("roll", spread.roll[end]);
    base::check_number("scale", spread.scale[end]);
  }

  Random random(spread.seed);
  const auto within = [&](const std::array<double, 2>& range) {
    return static_cast<float>(mix(range[0], range[1], random.fraction()));
  };
  std::vector<Instance> instances(spread.count);
  for (Instance& instance : instances) {
    instance.position = {mix(spread.min.x, spread.max.x, random.fraction()),
                         mix(spread.min.y, spread.max.y, random.fraction()),
                         mix(spread.min.z, spread.max.z, random.fraction())};
    instance.yaw = within(spread.yaw);
    instance.roll = within(spread.roll);
    instance.scale_x = instance.scale_y = within(spread.scale);
    const double shade = random.fraction();
    for (const auto channel : {&Color::r, &Color::g, &Color::b, &Color::a}) {
      instance.tint.*channel = static_cast<std::uint8_t>(
          std::lround(mix(spread.tint[0].*channel, spread.tint[1].*channel, shade)));
    }
  }
  return instances;
}

}  // namespace placard
