#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "placard/scene.h"

namespace placard::test {

/// The same draws under every compiler, which the standard distributions do not promise.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  /// From `low` to `high`, both included.
  int whole(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  /// A multiple of 1/1024 away from `low`, so that scenes can be moved far without rounding.
  double real(double low, double high) {
    return low + whole(0, static_cast<int>((high - low) * 1024)) / 1024.0;
  }
  bool one_in(int count) { return whole(1, count) == 1; }
  std::uint8_t byte() { return static_cast<std::uint8_t>(whole(0, 255)); }
  Color color() { return {byte(), byte(), byte(), byte()}; }
  Vec3 point(double reach) { return {real(-reach, reach), real(-reach, reach), real(-reach, reach)}; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[whole(0, static_cast<int>(choices.size()) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

/// Soft blobs of alpha with holes and lone texels, over colour that changes everywhere.
Image random_texture(Dice& dice, int width, int height);

/// One camera and a few layers, with every option, and many awkward cases: poles, ties,
/// specks, giants, near planes.
Scene random_scene(std::uint64_t seed);

/// Gives each image a mesh of its own that does not overlap itself.
Scene with_a_mesh_for_each_image(Scene scene, Dice& dice);

/// Gives assets a colour or a hue variation, and makes some of them sprite sheets with frames of different
/// sizes.
Scene with_colors_and_frames(Scene scene, Dice& dice);

/// Adds any of light, normal textures, fog, sRGB and the cross-fade.
Scene with_shading(Scene scene, Dice& dice);

/// Gives layers a mesh beside or in place of their billboards, and the scene any supersampling.
Scene with_meshes(Scene scene, Dice& dice);

/// `count`, times PLACARD_TEST_SCALE if that is set.
int scaled(int count);

/// Checks a property of `scaled(count)` seeded scenes. A failure is reported for as few of the scene's
/// instances as still show it.
void for_random_scenes(int count,
                       const std::function<testing::AssertionResult(const Scene&, Dice&)>& property);

}  // namespace placard::test
