// The lake is a flat blended card over a mirrored copy of the land. Shadows are in the colours of the terrain
// and of the instances.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bench/workloads/meshes.h"
#include "bench/workloads/noise.h"
#include "bench/workloads/scenes.h"
#include "bench/workloads/sprites.h"
#include "bench/workloads/trees.h"
#include "placard/files.h"

namespace placard::scenes {
namespace {

using Json = nlohmann::ordered_json;

constexpr double kEyeHeight = 3.6;
constexpr Vec3 kHaze{0.8, 0.84, 0.88};
constexpr Vec3 kSun{-1, 0.42, 0.42};
constexpr Vec3 kShadow{0.5, 0.58, 0.76};

/// Rows of a CSV file.
class Table {
 public:
  void add(const Vec3& position, double yaw, double scale, const Vec3& tint, bool mirrored) {
    const Color color = to_color(tint);
    for (const double sign : {1.0, -1.0}) {
      if (sign < 0 && !mirrored) break;
      text_ +=
          fmt::format("{:.2f},{:.2f},{:.2f},{:.0f},{:.2f},{:.2f},{},{},{}\n", position.x, sign * position.y,
                      position.z, yaw, scale, sign * scale, color.r, color.g, color.b);
    }
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_ = "x,y,z,yaw,scale_x,scale_y,r,g,b\n";
};

/// How far inland a point of the far side is; negative on the lake.
double inland(double x, double z) {
  return -z - 105 - 260 * smooth_step(170, 0, std::abs(x - 25)) - 50 * noise(x / 45, 3, 3);
}

double mountains(double x, double z) {
  double sum = 0;
  double weight = 1;
  for (double side = 2300; side > 9; side /= 2.1) {
    const double ridge =
        1 - std::abs(2 * noise((0.8 * x + 0.6 * z) / side + 11.3, (0.8 * z - 0.6 * x) / side + 4.7, 1) - 1);
    sum += weight * ridge * ridge;
    weight *= 0.3 + 0.2 * ridge;
  }
  const double massif = 0.45 + 0.75 * smooth_step(3300, 0, std::abs(x - 250));
  return 800 * sum * massif * smooth_step(1200, 6400, -z) * smooth_step(8200, 6400, -z);
}

double ground(double x, double z) {
  // The bank under the camera runs out in a point on either side.
  if (z > -70) return (10.5 + 24 * smooth_step(2, 20, std::abs(x - 1.5)) + 4 * noise(x / 4, 9, 2) + z) * 0.06;
  return 170 * (1 - std::exp(-inland(x, z) / 600)) * (0.1 + noise(x / 330 + 4, z / 330, 3)) + mountains(x, z);
}

Vec3 ground_normal(double x, double z) {
  const double step = 0.0007 * std::abs(z) + 0.05;
  return unit(
      {ground(x - step, z) - ground(x + step, z), 2 * step, ground(x, z - step) - ground(x, z + step)});
}

/// White in the sun, and bluish behind a hill or under a cloud.
Vec3 sunshine(const Vec3& point) {
  double clearance = 1;
  for (double distance = 25; distance < 3000 && point.z < -70; distance *= 1.3) {
    const Vec3 on_ray = point + kSun * distance;
    if (on_ray.z < -70) clearance = std::min(clearance, (on_ray.y - ground(on_ray.x, on_ray.z)) / distance);
  }
  const double cloud =
      point.z < -70 ? smooth_step(0.36, 0.5, noise(point.x / 520 + 2.2, point.z / 700 + 6, 2)) : 1;
  return mix(kShadow, {1, 1, 1}, smooth_step(-0.04, 0.04, clearance) * (0.25 + 0.75 * cloud));
}

/// From 0 in meadows and above the tree line, to 1.
double woodland(const Vec3& point) {
  const double tree_line = 230 + 260 * noise(point.x / 260, point.z / 260, 3);
  const double clearing = smooth_step(0.6, 0.68, noise(point.x / 190 + 7, point.z / 260, 3)) *
                          smooth_step(40, 160, inland(point.x, point.z));
  return smooth_step(tree_line + 50, tree_line - 50, point.y) * (1 - clearing);
}

/// The grid fans out from the camera, so that its cells are about the same size in the picture.
MeshVertex terrain_vertex(double across, double along) {
  const double z = along < 0.1    ? -3 - 670 * along
                   : along < 0.45 ? -70 * std::pow(25, (along - 0.1) / 0.35)
                                  : -1750 - 5200 * (along - 0.45) / 0.55;
  const double x = (across - 0.5) * (8 - 1.45 * z);
  const Vec3 point{x, std::max(ground(x, z), 0.0), z};
  const Vec3 normal = ground_normal(x, z);
  const double patch = noise(x / 60, z / 60, 4);
  Vec3 color = mix(mix({0.42, 0.48, 0.2}, {0.62, 0.56, 0.27}, patch), {0.13, 0.18, 0.1},
                   z > -70 ? 0.8 : woodland(point));
  const Vec3 rock = mix({0.34, 0.32, 0.33}, {0.56, 0.5, 0.45}, noise(x / 130, point.y / 22, 4));
  color = mix(color, rock, smooth_step(400, 620, point.y + 900 * (0.85 - normal.y)));
  color = mix(color, {0.78, 0.8, 0.86},
              smooth_step(640, 740, point.y + 1100 * (normal.y - 0.7) + 260 * (patch - 0.5)));
  const Vec3 light = sunshine(point);
  return {point, singles(normal), {}, to_color({color.x * light.x, color.y * light.y, color.z * light.z})};
}

Color sky_color(double u, double v) {
  const double rise = std::abs(2 * v - 1);
  const Vec3 clear =
      mix(mix({1, 0.9, 0.76}, {0.84, 0.87, 0.9}, u), {0.27, 0.5, 0.8}, smooth_step(0.05, 1.05, rise));
  const auto cloud = [&](double shift) {
    return noise((u - 0.5 + shift) * 9 / (rise + 0.35) + 40, 9 / (rise + 0.35 - shift), 6);
  };
  const Vec3 cloud_color =
      mix({0.74, 0.77, 0.85}, {1, 0.97, 0.92}, smooth_step(-0.07, 0.05, cloud(0) - cloud(-0.008)));
  return to_color(mix(clear, cloud_color, 0.92 * smooth_step(0.52, 0.7, cloud(0))));
}

/// The card lies on the lake, with v = 0 under the camera.
Color water_color(double u, double v) {
  const double distance = 420 * v;
  const double ripples = noise(900 * (u - 0.5) / (3 + distance * 0.3), 32 * std::log(distance + 4), 3);
  const Vec3 color = mix(mix({0.07, 0.2, 0.27}, {0.2, 0.33, 0.42}, smooth_step(10, 150, distance)), kHaze,
                         0.5 * smooth_step(0.58, 0.85, ripples));
  return to_color(color, (0.2 + 0.3 * smooth_step(90, 8, distance)) * smooth_step(420, 330, distance));
}

class DemoWriter {
 public:
  DemoWriter(std::filesystem::path folder, std::uint64_t seed)
      : folder_(std::move(folder)), seed_(seed), chance_(seed) {}

  void write() {
    add_backdrop();
    add_trees();
    add_grass();
    const Json camera{{"eye", {0, kEyeHeight, 0}}, {"target", {0, 8.5, -100}}, {"fov_y", 40}};
    const Json light{
        {"from", {kSun.x, kSun.y, kSun.z}}, {"color", "#ffe6c0"}, {"intensity", 2.3}, {"ambient", "#8c9cbc"}};
    save_file(Json{{"version", 1},
                   {"size", {1920, 1080}},
                   {"background", "#d0d8e0"},
                   {"camera", camera},
                   {"light", light},
                   {"fog", {{"color", "#a4bcdc88"}, {"start", 60}, {"end", 8000}}},
                   {"srgb", true},
                   {"supersample", 3},
                   {"layers", layers_}}
                  .dump(1),
              folder_ / "demo.json");
  }

 private:
  void add_layer(const std::string& name, const Image& texture, Json asset, Json layer) {
    save_image(texture, folder_ / (name + ".png"));
    asset["texture"] = name + ".png";
    layer["asset"] = asset;
    layers_.push_back(layer);
  }

  void add_backdrop() {
    const auto at = [](double z) { return Json::array({{{"position", {0, 0, z}}}}); };
    add_layer("sky", paint(1536, 1024, sky_color), {{"width", 12000}, {"height", 7400}, {"bottom", -3700}},
              {{"facing", "fixed"}, {"lit", false}, {"fogged", false}, {"instances", at(-8000)}});
    add_layer("water", paint(1024, 4096, water_color), {{"width", 600}, {"height", 420}},
              {{"axis", {0, 0, -1}}, {"alpha", "blend"}, {"lod", 0}, {"lit", false}, {"instances", at(-1)}});
    save_obj(sheet_of(900, 600, terrain_vertex, 0), folder_ / "terrain.obj");
    layers_.push_back(
        {{"mesh", "terrain.obj"}, {"instances", {at(0)[0], {{"position", {0, 0, 0}}, {"scale", {1, -1}}}}}});
  }

  void add_trees() {
    enum Kind { kSpruce, kOak, kBirch, kMaple, kKinds };
    std::array<Table, kKinds> tables;
    for (int k = 0; k < 220000; ++k) {
      const double z = -100 - 3900 * std::pow(chance_.between(0, 1), 1.1);
      const double x = chance_.between(-0.72, 0.72) * z;
      const double shore = inland(x, z);
      const Vec3 root{x, ground(x, z), z};
      if (shore < 1 || chance_.between(0, 1) > woodland(root) * (0.35 - z / 2500)) continue;
      const double stand =
          noise(x / 70, z / 110, 2) + chance_.between(-0.22, 0.22) + 0.25 * smooth_step(20, 200, root.y);
      const Kind kind = stand > 0.53 ? kSpruce : stand > 0.41 ? kOak : stand > 0.27 ? kBirch : kMaple;
      const Vec3 light = sunshine(root + Vec3{0, 8, 0});
      const Vec3 tint{light.x * chance_.between(0.82, 1), light.y * chance_.between(0.88, 1),
                      light.z * chance_.between(0.8, 1)};
      const double yaw = chance_.between(0, 360);
      tables[kind].add(root, yaw, chance_.between(0.6, 1.3), tint, true);
      // Small, sunken trees are the undergrowth.
      for (int bush = 0; bush < (shore < 30 ? 4 : 0); ++bush) {
        const Vec3 place = root + Vec3{chance_.between(-5, 5), -1, chance_.between(-2, 2)};
        tables[bush % 2 == 0 ? kOak : kind].add(place, yaw + 45 * bush, chance_.between(0.25, 0.45),
                                                tint * 0.9, true);
      }
    }
    const auto plant = [&](Kind kind, double x, double z, double scale) {
      tables[kind].add({x, ground(x, z), z}, 40 * x, scale, {1, 1, 1}, false);
    };
    plant(kSpruce, -20, -34, 0.95);
    plant(kSpruce, -13, -27, 0.36);
    plant(kBirch, -17.5, -29, 0.72);
    plant(kMaple, 19.5, -33, 0.85);
    plant(kSpruce, 13.8, -26, 0.3);

    const auto add = [&](const std::string& name, Kind kind, const MeshPart& mesh) {
      save_obj(mesh, folder_ / (name + ".obj"));
      save_file(tables[kind].text(), folder_ / (name + ".csv"));
      layers_.push_back({{"mesh", name + ".obj"}, {"asset", name + ".json"}, {"instances", name + ".csv"}});
    };
    add("spruce", kSpruce, tree_mesh(Species::kSpruce, {0.19, 0.33, 0.19}, 18, seed_));
    add("oak", kOak, tree_mesh(Species::kOak, {0.36, 0.46, 0.16}, 12, seed_));
    add("birch", kBirch, tree_mesh(Species::kBirch, {0.72, 0.6, 0.2}, 14, seed_));
    add("maple", kMaple, tree_mesh(Species::kOak, {0.62, 0.3, 0.13}, 12, seed_ + 1));
  }

  void add_grass() {
    Table table;
    for (int k = 0; k < 110000; ++k) {
      const double z = chance_.between(-40, -5);
      const double x = chance_.between(-0.72, 0.72) * z;
      const double patch = noise(x / 2.5, z / 2.5, 3);
      const Vec3 tint = mix({0.36, 0.56, 0.2}, {0.92, 0.82, 0.4},
                            smooth_step(0.25, 0.85, patch + chance_.between(-0.2, 0.2)));
      const double shade =
          0.55 + 0.45 * smooth_step(0.3, 0.6, noise(x / 9 + 3, z / 2.2, 3) - 0.012 * (z + 16));
      if (ground(x, z) > 0)
        table.add({x, ground(x, z), z}, 0, chance_.between(0.5, 1) * (0.5 + patch), tint * shade, false);
    }
    save_file(table.text(), folder_ / "grass.csv");
    add_layer("grass", grass_tuft(256, 22, 0.028, seed_), {{"height", 0.62}},
              {{"lit", false}, {"instances", "grass.csv"}});
  }

  std::filesystem::path folder_;
  std::uint64_t seed_;
  Chance chance_;
  Json layers_ = Json::array();
};

}  // namespace

void write_demo(const std::filesystem::path& folder, std::uint64_t seed) { DemoWriter(folder, seed).write(); }

}  // namespace placard::scenes
