#include "tests/support/random_scene.h"

#include <algorithm>
#include <cstdlib>

#include "tests/support/pictures.h"

namespace placard::test {
namespace {

std::vector<AtlasRect> random_images(Dice& dice) {
  const int columns = dice.whole(1, 4);
  std::vector<AtlasRect> images = atlas_grid(columns, dice.whole(1, 3));
  for (AtlasRect& rect : images) {
    if (dice.one_in(4))
      rect = {rect.x + rect.z, rect.y, rect.z, -rect.w};
    else if (dice.one_in(8))
      rect = {rect.x + rect.z, rect.y, -rect.z, rect.w};
    else if (dice.one_in(12))
      rect.x -= 0.0625;
  }
  return images;
}

void add_random_mesh(Dice& dice, Asset& asset) {
  const int vertices = dice.whole(3, 9);
  for (int k = 0; k < vertices; ++k) {
    asset.vertices.push_back(
        {std::clamp(dice.real(-0.25, 1.25), 0.0, 1.0), std::clamp(dice.real(-0.25, 1.25), 0.0, 1.0)});
  }
  for (int k = 3 * dice.whole(1, 6); k > 0; --k) asset.indices.push_back(dice.whole(0, vertices - 1));
  if (dice.one_in(4))
    asset.lossless = Lossless{asset.cutoff, AlphaMode::kTest, asset.prepare, dice.whole(0, 3)};
}

Asset random_asset(Dice& dice, Units units) {
  Asset asset;
  const int width = dice.one_in(6) ? dice.whole(1, 4) : dice.pick({16, 37, 64, 128});
  const int height = dice.one_in(6) ? dice.whole(1, 4) : dice.pick({16, 50, 64, 96});
  asset.texture = std::make_shared<Image>(random_texture(dice, width, height));
  asset.images = random_images(dice);
  const double unit = units == Units::kPixels ? 8 : 1;
  if (!dice.one_in(4)) asset.height = unit * dice.real(0.5, 6);
  if (!dice.one_in(4)) asset.width = unit * dice.real(0.5, 6);
  if (dice.one_in(2)) asset.bottom = unit * dice.real(-4, 2);
  asset.cutoff = dice.one_in(2) ? 0.5 : dice.pick({0.0, 0.1, 0.33, 0.8, 1.0});
  asset.prepare = dice.pick({Prepare::kClean, Prepare::kRaw});
  if (dice.one_in(2)) add_random_mesh(dice, asset);
  return asset;
}

std::vector<Instance> random_instances(Dice& dice, int image_count) {
  const int count = dice.pick({1, 5, 20, 60, 600});
  const double size = count > 100 ? dice.pick({0.0625, 0.25, 0.5}) : dice.pick({0.25, 1.0, 2.0});
  const bool on_lattice = dice.one_in(3);
  const bool rolls = dice.one_in(2);
  const bool tinted = dice.one_in(2);
  std::vector<Instance> instances(count);
  for (Instance& instance : instances) {
    const auto step = [&] { return 2.0 * dice.whole(-3, 3); };
    instance.position = on_lattice ? Vec3{step(), step(), step()} : dice.point(10);
    const auto angle = [&] {
      return static_cast<float>(on_lattice ? 45.0 * dice.whole(-8, 8) : dice.real(-400, 400));
    };
    instance.yaw = angle();
    if (rolls) instance.roll = dice.one_in(2) ? angle() : static_cast<float>(dice.real(-10, 10));
    instance.scale_x = instance.scale_y = static_cast<float>(size * (on_lattice ? 1 : dice.real(0.5, 1.5)));
    if (dice.one_in(6)) instance.scale_x *= dice.pick({-1.0F, 0.0F, 0.001F, 3.0F});
    if (dice.one_in(8)) instance.scale_y *= dice.pick({-1.0F, 0.25F, 4.0F});
    if (dice.one_in(10 * count)) instance.scale_y *= dice.pick({100.0F, 1e5F});
    if (dice.one_in(5)) instance.image = dice.whole(0, image_count - 1);
    if (tinted) instance.tint = dice.color();
    if (dice.one_in(2)) instance.tint.a = 255;
  }
  return instances;
}

Layer random_layer(Dice& dice) {
  Layer layer;
  layer.facing = static_cast<Facing>(dice.whole(0, 5));
  if (dice.one_in(3)) layer.axis = dice.pick({Vec3{1, 0, 0}, Vec3{0, 0, -2}, Vec3{1, 2, 3}});
  layer.units = dice.one_in(4) ? Units::kPixels : Units::kWorld;
  layer.filter = dice.pick({Filter::kTrilinear, Filter::kTrilinear, Filter::kBilinear, Filter::kNearest});
  if (dice.one_in(8)) layer.lod = dice.real(-1, 5);
  if (dice.one_in(5)) layer.lod_bias = dice.real(-3, 2);
  layer.alpha =
      dice.pick({AlphaMode::kTest, AlphaMode::kTest, AlphaMode::kTest, AlphaMode::kBlend, AlphaMode::kAdd});
  if (dice.one_in(5)) layer.cutoff = dice.real(0, 1);
  layer.asset = std::make_shared<Asset>(random_asset(dice, layer.units));
  layer.instances = random_instances(dice, static_cast<int>(layer.asset->images.size()));
  // This takes no throw of the dice, which would change every scene after it.
  layer.snap = layer.units == Units::kPixels && layer.instances[0].yaw > 0;
  return layer;
}

LookAt random_camera(Dice& dice) {
  LookAt camera;
  if (dice.one_in(3)) {
    camera.eye = dice.pick({Vec3{0, 0, 16}, Vec3{0, 16, 0}, Vec3{0, -6, 0}, Vec3{-4, 0, 0}, Vec3{12, 0, 12}});
  } else {
    camera.eye = dice.point(dice.pick({6.0, 20.0, 60.0}));
    camera.target = dice.point(3);
    if (dice.one_in(4)) camera.up = Vec3{dice.real(-1, 1), 1, dice.real(-1, 1)};
  }
  camera.fov_y = dice.pick({20.0, 50.0, 90.0, 140.0});
  if (dice.one_in(4)) camera.ortho_height = dice.pick({8.0, 24.0, 50.0});
  camera.near_plane = dice.pick({0.001, 0.1, 2.0, 6.0});
  if (dice.one_in(4)) camera.far_plane = dice.pick({10.0, 16.0, 40.0});
  return camera;
}

/// A crumpled sheet, whose triangles share edges, and loose triangles of which some are repeated exactly.
MeshPart random_part(Dice& dice) {
  MeshPart part{.wrap = {static_cast<Wrap>(dice.whole(0, 2)), static_cast<Wrap>(dice.whole(0, 2))},
                .nearest = dice.one_in(6),
                .color = dice.color(),
                .alpha = static_cast<MeshAlpha>(dice.whole(0, 2)),
                .cutoff = dice.real(0, 0.5),
                .double_sided = dice.one_in(2)};
  if (!dice.one_in(3)) {
    // Compilers work out a call's arguments in different orders.
    const int height = dice.pick({4, 32});
    part.texture = std::make_shared<Image>(random_texture(dice, dice.pick({1, 16, 37}), height));
  }
  const bool smooth = dice.one_in(2);
  const auto add = [&](const Vec3& position) {
    const auto single = [&](double reach) { return static_cast<float>(dice.real(-reach, reach)); };
    part.vertices.push_back({position, {single(1), single(1), 1}, {single(2), single(2)}, dice.color()});
    if (!smooth) part.vertices.back().normal = {};
  };
  const int side = dice.pick({2, 5, 14});
  const double roughness = dice.pick({0.0, 0.5});
  for (int k = 0; k < side * side; ++k) {
    const int row = k / side;
    add({4.0 * (k % side) / side - 2, 4.0 * row / side - 2, dice.real(0, roughness)});
    if (k % side == 0 || row == 0) continue;
    for (const int back : {side + 1, side, 0, side + 1, 0, 1}) part.indices.push_back(k - back);
  }
  for (int loose = dice.whole(0, 12); loose > 0; --loose) {
    const std::array corners{dice.point(2), dice.point(2), dice.point(2)};
    for (int k = dice.pick({3, 6}); k > 0; --k) {
      part.indices.push_back(part.vertices.size());
      add(corners[k % 3]);
    }
  }
  return part;
}

/// Drops runs of instances, from long to short, while `fails` holds.
void shrink(Scene& scene, const std::function<bool(const Scene&)>& fails) {
  for (std::size_t layer = 0; layer < scene.layers.size(); ++layer) {
    for (auto run = std::ssize(scene.layers[layer].instances); run > 0; run /= 2) {
      for (auto end = std::ssize(scene.layers[layer].instances); end >= run; end -= run) {
        Scene smaller = scene;
        auto& instances = smaller.layers[layer].instances;
        instances.erase(instances.begin() + end - run, instances.begin() + end);
        if (fails(smaller)) scene = smaller;
      }
    }
  }
}

std::string describe(const Scene& scene) {
  std::string text;
  for (std::size_t layer = 0; layer < scene.layers.size(); ++layer) {
    for (const Instance& instance : scene.layers[layer].instances) {
      const auto [x, y, z] = instance.position;
      text += "\n  layer " + std::to_string(layer) + ", instance at " +
              testing::PrintToString(std::array{x, y, z});
    }
  }
  return text;
}

}  // namespace

Image random_texture(Dice& dice, int width, int height) {
  struct Blob {
    double x, y, radius;
  };
  std::vector<Blob> blobs(dice.whole(1, 12));
  for (Blob& blob : blobs) blob = {dice.real(0, 1), dice.real(0, 1), dice.real(0.0625, 0.375)};
  const double hardness = dice.pick({1.0, 4.0, 100.0});
  const int speckle = dice.pick({8, 100, 100000});
  return painted(width, height, [&](int x, int y) {
    double alpha = 0;
    for (const Blob& blob : blobs) {
      const double dx = (x + 0.5) / width - blob.x;
      const double dy = (y + 0.5) / height - blob.y;
      alpha = std::max(alpha, hardness * (1 - (dx * dx + dy * dy) / (blob.radius * blob.radius)));
    }
    Color texel = dice.color();
    texel.a = dice.one_in(speckle) ? dice.pick<std::uint8_t>({0, 1, 255})
                                   : static_cast<std::uint8_t>(255 * std::min(alpha, 1.0));
    return texel;
  });
}

Scene random_scene(std::uint64_t seed) {
  Dice dice(seed);
  Scene scene;
  scene.width = dice.pick({31, 96, 150, 270});
  scene.height = dice.pick({17, 64, 80, 135});
  scene.background = dice.color();
  scene.background.a = dice.pick<std::uint8_t>({0, 100, 255, 255});
  scene.cameras = {random_camera(dice)};
  for (int layers = dice.whole(1, 4); layers > 0; --layers) scene.layers.push_back(random_layer(dice));
  return scene;
}

Scene with_a_mesh_for_each_image(Scene scene, Dice& dice) {
  for (Layer& layer : scene.layers) {
    Asset asset = *layer.asset;
    for (std::size_t k = 0; k < asset.images.size(); ++k) {
      const std::array<double, 2> middle{dice.real(0.25, 0.75), dice.real(0.25, 0.75)};
      asset.meshes.push_back(
          {{middle, {dice.real(0, 1), 0}, {1, dice.real(0, 1)}, {dice.real(0, 1), 1}}, {0, 1, 2}});
      const auto& points = asset.meshes.back().vertices;
      const auto side_of = [&](std::size_t point) {
        return (points[2][0] - middle[0]) * (points[point][1] - middle[1]) -
               (points[2][1] - middle[1]) * (points[point][0] - middle[0]);
      };
      if (dice.one_in(2) && side_of(1) * side_of(3) < 0) asset.meshes.back().indices = {0, 1, 2, 0, 2, 3};
    }
    asset.vertices.clear();
    asset.indices.clear();
    layer.asset = std::make_shared<Asset>(asset);
  }
  return scene;
}

Scene with_colors_and_frames(Scene scene, Dice& dice) {
  const auto color = [&] {
    return std::array{dice.real(0, 1.25), dice.real(0, 1), dice.real(0, 1), dice.real(0.5, 1.25)};
  };
  for (Layer& layer : scene.layers) {
    Asset asset = *layer.asset;
    if (dice.one_in(2)) asset.color = color();
    if (dice.one_in(2)) asset.hue_variation = color();
    if (dice.one_in(2)) asset.frames.resize(asset.images.size());
    for (std::size_t k = 0; k < asset.frames.size(); ++k) asset.images[k].w *= dice.pick({1.0, 0.5});
    layer.asset = std::make_shared<Asset>(asset);
  }
  return scene;
}

Scene with_shading(Scene scene, Dice& dice) {
  if (!dice.one_in(4))
    scene.light =
        Light{{dice.real(-1, 1), 0.5, dice.real(-1, 1)}, dice.color(), dice.real(0.5, 2), dice.color()};
  if (dice.one_in(2)) scene.fog = Fog{dice.color(), dice.real(-5, 10), dice.real(11, 60)};
  scene.srgb = dice.one_in(2);
  for (Layer& layer : scene.layers) {
    Asset asset = *layer.asset;
    if (!dice.one_in(3))
      asset.normal_texture = std::make_shared<Image>(
          random_texture(dice, dice.pick({asset.texture->width(), 9}), asset.texture->height()));
    layer.asset = std::make_shared<Asset>(asset);
    layer.cross_fade = dice.one_in(2);
    layer.lit = !dice.one_in(6);
    layer.fogged = !dice.one_in(6);
  }
  return scene;
}

Scene with_meshes(Scene scene, Dice& dice) {
  scene.supersample = dice.pick({1, 1, 1, 2, 3, 4});
  for (Layer& layer : scene.layers) {
    if (layer.units == Units::kPixels || dice.one_in(4)) continue;
    TriangleMesh mesh;
    for (int parts = dice.whole(1, 3); parts > 0; --parts) mesh.parts.push_back(random_part(dice));
    // These take no throws of the dice, which would change every scene after them.
    for (MeshPart& part : mesh.parts) {
      part.lit = part.color.r % 4 != 0;
      if (part.color.g % 4 == 0) part.emission = {part.color.b, 60, part.color.r, 255};
      if (part.color.g % 8 == 0) part.emission_texture = part.texture;
    }
    layer.mesh = std::make_shared<TriangleMesh>(mesh);
    layer.instances.resize(std::min<std::size_t>(layer.instances.size(), 24));
    if (dice.one_in(2)) {
      layer.asset = nullptr;
    } else if (!dice.one_in(4)) {
      layer.mesh_within = dice.real(0, 30);
    }
  }
  return scene;
}

int scaled(int count) {
  const char* scale = std::getenv("PLACARD_TEST_SCALE");
  return count * (scale != nullptr ? std::stoi(scale) : 1);
}

void for_random_scenes(int count,
                       const std::function<testing::AssertionResult(const Scene&, Dice&)>& property) {
  for (int seed = 0; seed < scaled(count); ++seed) {
    const auto check = [&](const Scene& scene) {
      Dice dice(~seed);
      return property(scene, dice);
    };
    Scene scene = random_scene(seed);
    if (check(scene)) continue;
    shrink(scene, [&](const Scene& smaller) { return !check(smaller); });
    FAIL() << "seed " << seed << ": " << check(scene).message() << describe(scene);
  }
}

}  // namespace placard::test
