// Trees are clouds of small balls, one unit tall, drawn with a depth buffer and a shadow map.

#include "bench/workloads/trees.h"

#include <limits>
#include <numbers>
#include <vector>

#include "bench/workloads/noise.h"

namespace placard::scenes {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

struct Ball {
  Vec3 center;
  double radius;
  Vec3 color;
  Vec3 normal;  ///< Zero for bark, which is shaded as round.
};

struct Limb {
  Vec3 from, to;
  double from_radius, to_radius;
  Vec3 color;
};

class Grower {
 public:
  Grower(const Vec3& leaf_color, double half_width, std::uint64_t seed)
      : leaf_color_(leaf_color), half_width_(half_width), chance_(seed) {}

  std::vector<Ball> broadleaf(bool birch) {
    const Vec3 bark = birch ? Vec3{0.9, 0.88, 0.82} : Vec3{0.36, 0.28, 0.21};
    const Vec3 top{0.01, 0.85, -0.01};
    limb({}, top, birch ? 0.013 : 0.024, 0.003, bark);
    const double crown_base = birch ? 0.3 : 0.26;
    for (int k = 0; k < (birch ? 85 : 110); ++k) {
      const double rise = chance_.between(0, 1);
      const double angle = k * 2.39996;
      const double size = half_width_ * chance_.between(0.16, 0.27);
      const double reach = (half_width_ - size) * std::sqrt(1 - std::pow(std::abs(rise - 0.38) / 0.63, 2.2)) *
                           chance_.between(0.45, 1);
      const Vec3 tip{reach * std::cos(angle), std::lerp(crown_base, 0.94, rise), reach * std::sin(angle)};
      limb(top * (std::max(tip.y - 0.9 * reach, 0.2) / 0.95), tip, 0.005, 0.001, bark);
      const Vec3 color = leaf_color_ * chance_.between(0.8, 1.2);
      for (int leaf = 0; leaf < 7000 * size; ++leaf) {
        const Vec3 offset = chance_.in_ball();
        const Vec3 squashed{offset.x, offset.y * (birch ? 1 : 0.62), offset.z};
        add_leaf(tip + squashed * size, birch ? 0.0028 : 0.0036, color,
                 offset + Vec3{tip.x, 0.15, tip.z} * 3);
      }
    }
    return balls_;
  }

  std::vector<Ball> spruce() {
    const Vec3 bark{0.33, 0.24, 0.18};
    limb({}, {0, 0.98, 0}, 0.014, 0.001, bark);
    for (int k = 0; k < 190; ++k) {
      const double height = std::lerp(0.13, 0.97, k / 190.0);
      const Vec3 outward{std::cos(k * 2.39996), 0, std::sin(k * 2.39996)};
      const double reach = half_width_ * (1.01 - height) * chance_.between(0.7, 1.05);
      const auto along = [&](double t) {
        return Vec3{0, height + reach * t * (0.3 * t + 0.7 * height - 0.85), 0} + outward * (reach * t);
      };
      limb(along(0), along(0.6), 0.002, 0.001, bark);
      for (int needle = 0; needle < 40 + 11000 * reach * reach; ++needle) {
        const double t = std::sqrt(chance_.between(0.03, 1));
        const Vec3 offset = chance_.in_ball();
        const double spread = 0.004 + 0.55 * reach * t * (1.04 - t);
        const Vec3 hanging{offset.x, -0.7 * std::abs(offset.y), offset.z};
        add_leaf(along(t) + hanging * spread, 0.0019, leaf_color_ * (0.7 + 0.5 * t),
                 outward + kWorldUp * 0.7);
      }
    }
    return balls_;
  }

  std::vector<Limb> limbs;

 private:
  void limb(const Vec3& from, const Vec3& to, double from_radius, double to_radius, const Vec3& color) {
    limbs.push_back({from, to, from_radius, to_radius, color});
    const int steps = static_cast<int>(length(to - from) * 700);
    for (int step = 0; step < steps; ++step) {
      const double t = 1.0 * step / steps;
      const Vec3 center = mix(from, to, t);
      const double flare = 1 + 0.5 * smooth_step(0.06, 0, center.y);
      balls_.push_back({center,
                        std::lerp(from_radius, to_radius, t) * flare,
                        color * (0.55 + 0.55 * noise(90 * center.y, 0, 2)),
                        {}});
    }
  }

  void add_leaf(const Vec3& center, double radius, const Vec3& color, const Vec3& facing) {
    const Vec3 normal = unit(unit(facing) + chance_.in_ball() * 0.7);
    const double shade = chance_.between(0.85, 1.15);
    balls_.push_back({center, radius * chance_.between(0.7, 1.3), color * shade, normal});
  }

  Vec3 leaf_color_;
  double half_width_;
  Chance chance_;
  std::vector<Ball> balls_;
};

/// An orthographic picture of which ball is nearest.
class DepthMap {
 public:
  DepthMap(const std::vector<Ball>& balls, const Vec3& back, int width, int height, double pixels_per_unit)
      : back_(back),
        right_(unit(cross(kWorldUp, back))),
        up_(cross(back, right_)),
        width_(width),
        height_(height),
        scale_(pixels_per_unit),
        hits_(static_cast<std::size_t>(width) * height) {
    for (const Ball& ball : balls) {
      const Vec3 at = project(ball.center);
      const double radius = ball.radius * scale_;
      for (int y = std::max(0, static_cast<int>(at.y - radius)); y < std::min(1.0 * height, at.y + radius);
           ++y) {
        for (int x = std::max(0, static_cast<int>(at.x - radius)); x < std::min(1.0 * width, at.x + radius);
             ++x) {
          const Vec3 offset{(x + 0.5 - at.x) / radius, (at.y - y - 0.5) / radius, 0};
          if (dot(offset, offset) >= 1) continue;
          const double bulge = std::sqrt(1 - dot(offset, offset));
          Hit& hit = hits_[y * width + x];
          const double nearness = at.z + bulge * ball.radius;
          if (nearness > hit.nearness)
            hit = {&ball, nearness, right_ * offset.x + up_ * offset.y + back_ * bulge};
        }
      }
    }
  }

  struct Hit {
    const Ball* ball = nullptr;
    double nearness = -std::numeric_limits<double>::infinity();
    Vec3 outward;
  };

  [[nodiscard]] const Hit& at(int x, int y) const { return hits_[y * width_ + x]; }
  /// How far behind the nearest ball a point lies.
  [[nodiscard]] double depth_of(const Vec3& point) const {
    const Vec3 p = project(point);
    return at(std::clamp(static_cast<int>(p.x), 0, width_ - 1),
              std::clamp(static_cast<int>(p.y), 0, height_ - 1))
               .nearness -
           p.z;
  }

 private:
  [[nodiscard]] Vec3 project(const Vec3& point) const {
    const Vec3 offset = point - Vec3{0, 0.51, 0};
    return {width_ / 2.0 + dot(offset, right_) * scale_, height_ / 2.0 - dot(offset, up_) * scale_,
            dot(offset, back_)};
  }

  Vec3 back_, right_, up_;
  int width_, height_;
  double scale_;
  std::vector<Hit> hits_;
};

Vec3 shade(const DepthMap::Hit& hit, const Vec3& sun, const DepthMap& shadows) {
  const Ball& ball = *hit.ball;
  const Vec3 normal = ball.normal == Vec3{} ? hit.outward : ball.normal;
  const double lit = smooth_step(0.16, 0.01, shadows.depth_of(ball.center + hit.outward * ball.radius));
  const Vec3 light = Vec3{0.36, 0.43, 0.52} * (0.85 + 0.3 * normal.y) +
                     Vec3{1.12, 0.92, 0.62} * (lit * smooth_step(-0.5, 0.9, dot(normal, sun)));
  return {ball.color.x * light.x, ball.color.y * light.y, ball.color.z * light.z};
}

/// Turns balls and limbs into triangles.
class Mesher {
 public:
  Mesher(const std::vector<Ball>& balls, double height) : height_(height) {
    for (int k = 0; k < kSkies; ++k)
      skies_.emplace_back(balls, unit({std::cos(k * 2.39996), 0.05 + 0.14 * k, std::sin(k * 2.39996)}), 400,
                          400, 330);
  }

  void add_leaf(const Ball& leaf, double size, Chance& chance) {
    const Vec3 facing = unit(leaf.normal + chance.in_ball() * 0.6);
    const Vec3 along = unit(cross(facing, chance.in_ball())) * (size * leaf.radius);
    const Vec3 across = cross(facing, along);
    const Color color = shaded(leaf.color, leaf.center);
    for (const Vec3& corner : {along * 1.3, across * 0.6 - along * 0.65, across * -0.6 - along * 0.65}) {
      part.indices.push_back(part.vertices.size());
      add_vertex(leaf.center + corner, leaf.normal, color);
    }
  }

  void add_limb(const Limb& limb) {
    const bool trunk = limb.from_radius > 0.01;
    const int sides = trunk ? 14 : 4;
    const int rings = trunk ? 120 : 2;
    const Vec3 along = unit(limb.to - limb.from);
    const Vec3 side = unit(cross(along, {0.3, 0.1, 1}));
    for (int ring = 0; ring <= rings; ++ring) {
      const Vec3 centre = mix(limb.from, limb.to, 1.0 * ring / rings);
      const double radius = std::lerp(limb.from_radius, limb.to_radius, 1.0 * ring / rings) *
                            (1 + 0.5 * smooth_step(0.06, 0, centre.y));
      for (int k = 0; k <= sides; ++k) {
        const Vec3 outward =
            side * std::cos(kTurn * k / sides) + cross(along, side) * std::sin(kTurn * k / sides);
        const Vec3 point = centre + outward * radius;
        const double grain = smooth_step(0.2, 0.5, noise(110 * centre.y, 0.35 * (k % sides), 2));
        add_vertex(point, outward, shaded(limb.color * (trunk ? 0.45 + 0.6 * grain : 0.4), point));
        if (ring == 0 || k == 0) continue;
        for (const int back : {sides + 2, sides + 1, 0, sides + 2, 0, 1})
          part.indices.push_back(part.vertices.size() - 1 - back);
      }
    }
  }

  MeshPart part;

 private:
  static constexpr int kSkies = 10;

  [[nodiscard]] Color shaded(const Vec3& color, const Vec3& point) const {
    double open = 0;
    for (const DepthMap& sky : skies_) open += smooth_step(0.09, 0.005, sky.depth_of(point)) / kSkies;
    return to_color(color * (0.4 + 0.75 * std::sqrt(open)));
  }

  void add_vertex(const Vec3& point, const Vec3& normal, Color color) {
    part.vertices.push_back({point * height_, singles(normal), {}, color});
  }

  double height_;
  std::vector<DepthMap> skies_;
};

}  // namespace

MeshPart tree_mesh(Species species, const Vec3& leaf_color, double height, std::uint64_t seed) {
  const bool spruce = species == Species::kSpruce;
  Grower grower(leaf_color, species == Species::kOak ? 0.42 : spruce ? 0.27 : 0.3, seed);
  const std::vector<Ball> balls = spruce ? grower.spruce() : grower.broadleaf(species == Species::kBirch);
  Mesher mesher(balls, height);
  Chance chance(seed);
  for (const Limb& limb : grower.limbs) mesher.add_limb(limb);
  for (const Ball& ball : balls) {
    if (ball.normal != Vec3{}) mesher.add_leaf(ball, spruce ? 3 : 2.1, chance);
  }
  return std::move(mesher.part);
}

Image tree_atlas(Species species, const Vec3& leaf_color, int cell_width, int cell_height,
                 std::uint64_t seed) {
  const double half_cell = 0.5 * cell_width / cell_height;
  Grower grower(leaf_color, std::min(0.95 * half_cell, species == Species::kSpruce ? 0.36 : 0.42), seed);
  const std::vector<Ball> balls =
      species == Species::kSpruce ? grower.spruce() : grower.broadleaf(species == Species::kBirch);
  Image atlas(4 * cell_width, 2 * cell_height);
  for (int view = 0; view < 8; ++view) {
    const auto toward = [&](double turns) {
      return Vec3{std::cos(kTurn * turns), 0, -std::sin(kTurn * turns)};
    };
    // The sun keeps to the viewer's left, so that trees of any yaw agree about it.
    const Vec3 sun = unit(toward(view / 8.0 - 0.16) + kWorldUp * 0.6);
    const DepthMap shadows(balls, sun, 400, 400, 330);
    const DepthMap seen(balls, toward(view / 8.0), 2 * cell_width, 2 * cell_height, 2 * cell_height / 1.02);
    for (int y = 0; y < cell_height; ++y) {
      for (int x = 0; x < cell_width; ++x) {
        Vec3 sum;
        int covered = 0;
        for (int k = 0; k < 4; ++k) {
          const DepthMap::Hit& hit = seen.at(2 * x + k % 2, 2 * y + k / 2);
          if (hit.ball == nullptr) continue;
          sum = sum + shade(hit, sun, shadows);
          ++covered;
        }
        atlas.at(view % 4 * cell_width + x, view / 4 * cell_height + y) =
            to_color(covered > 0 ? sum / covered : leaf_color * 0.5, covered / 4.0);
      }
    }
  }
  return atlas;
}

}  // namespace placard::scenes
