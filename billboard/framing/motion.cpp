#include <algorithm>

#include "base/checks.h"
#include "base/vectors.h"
#include "billboard/scene/view.h"
#include "placard/framing.h"

namespace placard {
namespace {

/// Evaluates a Catmull-Rom spline between `b` and `c`.
Vec3 spline(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d, double t) {
  const Vec3 step = c - b;
  const Vec3 leaving = (c - a) / 2;
  const Vec3 arriving = (d - b) / 2;
  return b + (leaving + (step * 3 - leaving * 2 - arriving + (leaving + arriving - step * 2) * t) * t) * t;
}

}  // namespace

std::vector<Camera> orbit(const LookAt& start, std::size_t frames, double degrees) {
  check_range("frames", static_cast<double>(frames), 1, kMaxFrames);
  base::check_number("degrees", degrees);
  std::vector<Camera> cameras{start};
  cameras.reserve(frames);
  while (cameras.size() < frames) {
    const auto turn =
        billboard::sin_cos(degrees * static_cast<double>(cameras.size()) / static_cast<double>(frames));
    const auto turned = [&](const Vec3& v) {
      return Vec3{v.x * turn[1] + v.z * turn[0], v.y, v.z * turn[1] - v.x * turn[0]};
    };
    LookAt camera = start;
    camera.eye = start.target + turned(start.eye - start.target);
    camera.up = turned(billboard::up_of(start));
    cameras.emplace_back(camera);
  }
  return cameras;
}

std::vector<Camera> camera_path(std::span<const LookAt> keys, std::size_t frames) {
  if (keys.size() < 2) refuse("path", "needs at least two cameras");
  check_range("frames", static_cast<double>(frames), 2, kMaxFrames);
  for (const LookAt& key : keys) {
    if (key.ortho_height.has_value() != keys[0].ortho_height.has_value())
      refuse("path", "cannot go between perspective and orthographic cameras");
  }
  std::vector<Camera> cameras;
  cameras.reserve(frames);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const std::size_t steps = frame * (keys.size() - 1);
    const std::size_t k = steps / (frames - 1);
    const double t = static_cast<double>(steps % (frames - 1)) / static_cast<double>(frames - 1);
    LookAt camera = keys[k];
    if (t > 0) {
      const LookAt& next = keys[k + 1];
      const auto smooth = [&](Vec3 LookAt::*point) {
        // Past either end, the path goes straight on.
        const Vec3 step = next.*point - keys[k].*point;
        return spline(k > 0 ? keys[k - 1].*point : keys[k].*point - step, keys[k].*point, next.*point,
                      k + 2 < keys.size() ? keys[k + 2].*point : next.*point + step, t);
      };
      const auto mix = [&](auto from, auto to) { return from + (to - from) * t; };
      camera.eye = smooth(&LookAt::eye);
      camera.target = smooth(&LookAt::target);
      if (camera.up || next.up) camera.up = mix(billboard::up_of(keys[k]), billboard::up_of(next));
      camera.fov_y = mix(camera.fov_y, next.fov_y);
      camera.near_plane = mix(camera.near_plane, next.near_plane);
      if (camera.ortho_height) camera.ortho_height = mix(*camera.ortho_height, *next.ortho_height);
      camera.far_plane = camera.far_plane && next.far_plane
                             ? std::optional(mix(*camera.far_plane, *next.far_plane))
                             : std::nullopt;
    }
    cameras.emplace_back(camera);
  }
  return cameras;
}

}  // namespace placard
