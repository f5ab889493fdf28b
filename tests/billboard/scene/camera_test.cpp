#include <cmath>
#include <numbers>

#include "base/vectors.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

struct Spelling {
  ClipSpace clip;
  bool reversed;
  bool looks_along_plus_z;
};

/// The matrices that an engine would build for a camera.
CameraMatrices matrices_of(const LookAt& camera, double aspect, const Spelling& spelling) {
  const Vec3 back = unit(camera.eye - camera.target);
  const Vec3 up_hint = camera.up.value_or(back.x == 0 && back.z == 0 ? Vec3{0, 0, -1} : kWorldUp);
  const Vec3 right = unit(cross(up_hint, back));
  const double forward = spelling.looks_along_plus_z ? 1 : -1;
  CameraMatrices result{{}, {}, spelling.clip};
  const std::array<Vec3, 3> rows{right, cross(back, right), back * -forward};
  for (std::size_t k = 0; k < 3; ++k)
    result.view[k] = {rows[k].x, rows[k].y, rows[k].z, -dot(rows[k], camera.eye)};
  result.view[3] = {0, 0, 0, 1};

  double at_near = spelling.clip == ClipSpace::kGl ? -1 : 0;
  double at_far = 1;
  if (spelling.reversed) std::swap(at_near, at_far);
  const double y_scale =
      camera.ortho_height ? 2 / *camera.ortho_height : 1 / std::tan(camera.fov_y * std::numbers::pi / 360);
  Matrix4& p = result.projection;
  p[0][0] = y_scale / aspect;
  p[1][1] = spelling.clip == ClipSpace::kVulkan ? -y_scale : y_scale;
  if (camera.ortho_height) {
    const double slope = (at_far - at_near) / (camera.far_plane.value() - camera.near_plane);
    p[2] = {0, 0, forward * slope, at_near - slope * camera.near_plane};
    p[3][3] = 1;
  } else {
    const double slope =
        (at_near - at_far) / (1 / camera.near_plane - (camera.far_plane ? 1 / *camera.far_plane : 0));
    p[2] = {0, 0, forward * (at_near - slope / camera.near_plane), slope};
    p[3][2] = forward;
  }
  return result;
}

TEST(Camera, EverySpellingGivesOnePicture) {
  for_random_scenes(60, [](const Scene& random, Dice& dice) {
    Scene scene = random;
    LookAt camera = std::get<LookAt>(scene.cameras[0]);
    if (camera.ortho_height && !camera.far_plane) camera.far_plane = 500;
    scene.cameras = {camera};
    const Image expected = render(scene);
    for (const ClipSpace clip : {ClipSpace::kGl, ClipSpace::kD3d, ClipSpace::kVulkan}) {
      const Spelling spelling{clip, dice.one_in(2), dice.one_in(2)};
      scene.cameras = {matrices_of(camera, 1.0 * scene.width / scene.height, spelling)};
      if (auto result = same_pixels(render(scene), expected); !result)
        return result << " in clip space " << static_cast<int>(clip);
    }
    return testing::AssertionSuccess();
  });
}

Scene square_scene() {
  return lens_scene({0, 0, 10}, {}, {layer_of(asset_of(Image(1, 1, kWhite), 4, 2), {{{2, 4, 0}}})});
}

TEST(Camera, ProjectsAsDerivedByHand) {
  // Five pixels a unit: x from 0 to 4, and y from 4 to 6.
  EXPECT_EQ(drawn_bounds(render_everywhere(square_scene())), (Rect{50, 20, 20, 10}));
}

TEST(Camera, AnOffCentreProjectionShiftsThePicture) {
  Scene scene = square_scene();
  CameraMatrices camera = matrices_of(std::get<LookAt>(scene.cameras[0]), 1, {ClipSpace::kGl, false, false});
  camera.projection[0][2] = 0.2;
  camera.projection[1][2] = 0.4;
  scene.cameras = {camera};
  EXPECT_EQ(drawn_bounds(render_everywhere(scene)), (Rect{40, 40, 20, 10}));
}

TEST(Camera, LookingDownPutsMinusZAtTheTop) {
  const Scene scene =
      lens_scene({0, 10, 0}, {}, {layer_of(asset_of(Image(1, 1, kWhite), 4, 2), {{{2, 0, -4}}})});
  EXPECT_EQ(drawn_bounds(render_everywhere(scene)), (Rect{50, 20, 20, 10}));
}

TEST(Camera, UnusableOnesAreRefusedByKey) {
  const auto refused = [](const Camera& camera) {
    return refusal([&] { render({8, 8, kClear, {camera}, {}}); });
  };
  EXPECT_TRUE(mentions(refused(LookAt{{1, 2, 3}, {1, 2, 3}}), {"camera.eye", "equal to target"}));
  EXPECT_TRUE(mentions(refused(LookAt{{0, std::nan(""), 0}}), {"camera.eye", "NaN"}));
  EXPECT_TRUE(mentions(refused(LookAt{{0, 5, 0}, {}, kWorldUp}), {"camera.up", "parallel"}));
  EXPECT_TRUE(mentions(refused(LookAt{.fov_y = 180}), {"camera.fov_y"}));
  EXPECT_TRUE(mentions(refused(LookAt{.near_plane = 0}), {"camera.near", "above 0"}));
  EXPECT_TRUE(mentions(refused(LookAt{.near_plane = 2, .far_plane = 1}), {"camera.far"}));
  EXPECT_TRUE(mentions(refused(CameraMatrices{}), {"camera.view"}));

  CameraMatrices transposed = matrices_of({{1, 2, 3}}, 1, {ClipSpace::kGl, false, false});
  std::swap(transposed.view[0][3], transposed.view[3][0]);
  std::swap(transposed.view[2][3], transposed.view[3][2]);
  EXPECT_TRUE(mentions(refused(transposed), {"camera.view", "transposing"}));
}

}  // namespace
}  // namespace placard::test
