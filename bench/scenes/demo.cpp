// Everything in the picture is a billboard: the lake is a flat blended card over mirrored copies of the far
// shore, and the haze is a row of faint upright ones.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bench/scenes/noise.h"
#include "bench/scenes/scenes.h"
#include "bench/scenes/sprites.h"
#include "bench/scenes/trees.h"
#include "placard/files.h"

namespace placard::scenes {
namespace {

using Json = nlohmann::ordered_json;

constexpr double kEyeHeight = 3.6;
constexpr Vec3 kHaze{0.8, 0.84, 0.88};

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
  return -z - 105 - 230 * smooth_step(150, 0, std::abs(x - 25)) - 50 * noise(x / 45, 3, 3);
}

double far_ground(double x, double z) {
  return 150 * (1 - std::exp(-inland(x, z) / 600)) * (0.15 + noise(x / 330 + 4, z / 330, 3));
}

/// The bank under the camera, which runs out in a point on either side.
double near_ground(double x, double z) {
  const double shore = 12.5 + 22 * smooth_step(2, 20, std::abs(x - 1.5)) + 4 * noise(x / 4, 9, 2);
  return (shore + z) * 0.06;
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

Color mountain_color(double u, double v) {
  const double rise = std::abs(2 * v - 1);
  const auto ridged = [](double x, double y) { return 1 - std::abs(2 * noise(x, y, 6) - 1); };
  const double skyline =
      0.18 + 0.5 * smooth_step(0.45, 0, std::abs(u - 0.54)) + 0.3 * ridged(17 * u, 5.5) * noise(9 * u, 2, 1);
  const double x = 42 * u + 2 * noise(30 * u, 6 * rise, 3);
  const double slope = ridged(x, 4 * rise) - ridged(x - 0.12, 4 * rise + 0.04);
  const double snow = smooth_step(0.62, 0.67, rise + 0.3 * (noise(150 * u, 16 * rise, 4) - 0.5));
  const Vec3 rock = mix(mix({0.36, 0.45, 0.6}, {0.66, 0.73, 0.87}, snow),
                        mix({0.56, 0.56, 0.62}, {1, 0.96, 0.92}, snow), smooth_step(-0.06, 0.08, slope));
  return to_color(mix(rock, {0.66, 0.73, 0.82}, smooth_step(0.6, 0, rise)), (skyline - rise) * 300);
}

/// The card lies on the lake, with v = 0 under the camera.
Color water_color(double u, double v) {
  const double distance = 420 * v;
  const double ripples = noise(900 * (u - 0.5) / (3 + distance * 0.3), 32 * std::log(distance + 4), 3);
  const Vec3 color = mix(mix({0.07, 0.2, 0.27}, {0.2, 0.33, 0.42}, smooth_step(10, 150, distance)), kHaze,
                         0.5 * smooth_step(0.58, 0.85, ripples));
  return to_color(color, (0.3 + 0.32 * smooth_step(90, 8, distance)) * smooth_step(420, 330, distance));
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
    save_file(Json{{"version", 1},
                   {"size", {1920, 1080}},
                   {"background", "#d0d8e0"},
                   {"camera", camera},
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

  void add_table(const std::string& name, const Image& texture, const Json& asset, const Table& table) {
    save_file(table.text(), folder_ / (name + ".csv"));
    add_layer(name, texture, asset, {{"instances", name + ".csv"}});
  }

  void add_backdrop() {
    const auto upright = [](double width, double height) {
      return Json{{"width", width}, {"height", height}, {"bottom", -height / 2}};
    };
    const auto at = [](double z) { return Json{{"position", {0, 0, z}}}; };
    add_layer("sky", paint(1536, 1024, sky_color), upright(12000, 7400),
              {{"facing", "fixed"}, {"instances", Json::array({at(-8000)})}});
    add_layer("mountains", paint(2048, 768, mountain_color), upright(7600, 2700),
              {{"facing", "fixed"}, {"alpha", "blend"}, {"instances", Json::array({at(-5000)})}});
    add_layer("water", paint(1024, 4096, water_color), {{"width", 600}, {"height", 420}},
              {{"axis", {0, 0, -1}}, {"alpha", "blend"}, {"lod", 0}, {"instances", Json::array({at(-1)})}});

    add_layer("hillside", Image(1, 1, {30, 50, 34, 255}), upright(1200, 24),
              {{"facing", "fixed"}, {"instances", Json::array({at(-600)})}});

    Json sheets;
    for (int k = 0; k < 24; ++k) {
      const double depth = 130 * std::pow(1.115, k);
      sheets.push_back(
          {{"position", {0, 0, -depth}}, {"scale", {depth * (k % 2 == 0 ? 1 : -1), 60 + depth / 4}}});
    }
    const auto haze = [](double u, double v) {
      return to_color(mix(kHaze, {0.62, 0.72, 0.86}, u),
                      0.07 * smooth_step(0.5, 0.05, std::abs(v - 0.5)) * (0.4 + noise(6 * u, 9 * v, 3)));
    };
    add_layer("haze", paint(256, 256, haze), upright(1.5, 1.6),
              {{"facing", "fixed"}, {"alpha", "blend"}, {"instances", sheets}});
  }

  void add_trees() {
    enum Kind { kSpruce, kOak, kBirch, kMaple, kKinds };
    std::array<Table, kKinds> tables;
    for (int k = 0; k < 90000; ++k) {
      const double z = -100 - 1700 * std::pow(chance_.between(0, 1), 1.25);
      const double x = chance_.between(-0.72, 0.72) * z;
      const double shore = inland(x, z);
      if (shore < 0) continue;
      const double stand =
          noise(x / 70, z / 110, 2) + chance_.between(-0.22, 0.22) + 0.2 * smooth_step(0, 500, shore);
      const Kind kind = stand > 0.55 ? kSpruce : stand > 0.4 ? kOak : stand > 0.27 ? kBirch : kMaple;
      const double shade = 0.7 + 0.3 * smooth_step(0.3, 0.6, noise(x / 200 + 9, z / 200, 2));
      const Vec3 tint{chance_.between(0.8, 1), chance_.between(0.88, 1), chance_.between(0.8, 1)};
      const double yaw = chance_.between(0, 360);
      tables[kind].add({x, far_ground(x, z), z}, yaw, chance_.between(0.6, 1.25), tint * shade, true);
      // Sunken trees are the undergrowth, which hides the lack of any ground.
      for (int bush = 0; bush < (shore < 40 ? 4 : 0); ++bush) {
        const Vec3 root =
            Vec3{x, far_ground(x, z) - 1.3, z + 2} + Vec3{chance_.between(-5, 5), 0, chance_.between(-2, 2)};
        tables[bush % 2 == 0 ? kOak : kind].add(root, yaw + 45 * bush, chance_.between(0.25, 0.45),
                                                tint * (0.85 * shade), true);
      }
    }
    const auto plant = [&](Kind kind, double x, double z, double scale) {
      tables[kind].add({x, near_ground(x, z), z}, 40 * x, scale, {1, 1, 1}, false);
    };
    plant(kSpruce, -20, -32, 0.95);
    plant(kSpruce, -15.5, -29, 0.55);
    plant(kBirch, -17, -25, 0.8);
    plant(kMaple, 21, -33, 0.95);
    plant(kSpruce, 16.5, -29.5, 0.4);

    const auto asset = [](double height) {
      return Json{{"grid", {4, 2}}, {"height", height}, {"bottom", -0.2}};
    };
    add_table("spruce", tree_atlas(Species::kSpruce, {0.2, 0.38, 0.22}, 448, 896, seed_), asset(18),
              tables[kSpruce]);
    add_table("oak", tree_atlas(Species::kOak, {0.38, 0.52, 0.18}, 384, 448, seed_), asset(12), tables[kOak]);
    add_table("birch", tree_atlas(Species::kBirch, {0.78, 0.68, 0.2}, 384, 768, seed_), asset(14),
              tables[kBirch]);
    add_table("maple", tree_atlas(Species::kOak, {0.76, 0.38, 0.14}, 576, 672, seed_ + 1), asset(12),
              tables[kMaple]);
  }

  void add_grass() {
    Table table;
    for (int k = 0; k < 60000; ++k) {
      const double z = chance_.between(-40, -5);
      const double x = chance_.between(-0.72, 0.72) * z;
      const double patch = noise(x / 2.5, z / 2.5, 3);
      const Vec3 tint = mix({0.36, 0.56, 0.2}, {0.92, 0.82, 0.4},
                            smooth_step(0.25, 0.85, patch + chance_.between(-0.2, 0.2)));
      if (near_ground(x, z) > 0)
        table.add({x, near_ground(x, z), z}, 0, chance_.between(0.5, 1) * (0.5 + patch), tint, false);
    }
    add_table("grass", grass_tuft(256, 22, 0.028, seed_), {{"height", 0.8}}, table);
  }

  std::filesystem::path folder_;
  std::uint64_t seed_;
  Chance chance_;
  Json layers_ = Json::array();
};

}  // namespace

void write_demo(const std::filesystem::path& folder, std::uint64_t seed) { DemoWriter(folder, seed).write(); }

}  // namespace placard::scenes
