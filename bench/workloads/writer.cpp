#include "bench/workloads/writer.h"

#include <fmt/format.h>

#include <numbers>

#include "placard/files.h"

namespace placard::scenes {

Json SceneWriter::layer(const Json& asset, int count, double extent, double height, Json spread, Json keys) {
  spread.update({{"count", count},
                 {"seed", static_cast<int>(chance_.between(0, 1e9))},
                 {"min", {-extent, 0, -extent}},
                 {"max", {extent, height, extent}}});
  keys.update({{"asset", asset}, {"instances", {{"scatter", spread}}}});
  return keys;
}

void SceneWriter::scene(std::string_view name, double radius, double eye_height, double target_height,
                        const std::vector<Json>& layers, const Json& keys) {
  Json cameras;
  const double start = chance_.between(0, 360);
  for (int frame = 0; frame < frames_; ++frame) {
    const double angle = (start + frame / 4.0) * std::numbers::pi / 180;
    cameras.push_back({{"eye", {radius * std::cos(angle), eye_height, radius * std::sin(angle)}},
                       {"target", {0, target_height, 0}},
                       {"near", 1}});
  }
  Json scene{{"version", 1},
             {"size", {1920, 1080}},
             {"background", "#90c0e0"},
             {"camera", cameras},
             {"layers", layers}};
  scene.update(keys);
  save_file(scene.dump(), folder_ / (std::string(name) + ".json"));
}

void align_to_pixels(Instance& sprite, double width, double height) {
  sprite.position.x = std::round(sprite.position.x - width / 2) + width / 2;
  sprite.position.z = std::round(sprite.position.z - height / 2) + height / 2;
}

void save_instances(std::span<const Instance> instances, const std::filesystem::path& path) {
  const auto varies = [&](auto member) {
    return std::any_of(instances.begin(), instances.end(),
                       [&](const Instance& instance) { return instance.*member != Instance().*member; });
  };
  const bool posed = varies(&Instance::yaw) || varies(&Instance::roll) || varies(&Instance::scale_x) ||
                     varies(&Instance::scale_y);
  const bool framed = varies(&Instance::image);
  const bool tinted = varies(&Instance::tint);
  std::string text = fmt::format("x,y,z{}{}{}\n", posed ? ",yaw,roll,scale_x,scale_y" : "",
                                 framed ? ",image" : "", tinted ? ",r,g,b,a" : "");
  const auto out = std::back_inserter(text);
  for (const auto& [position, yaw, roll, scale_x, scale_y, image, tint] : instances) {
    fmt::format_to(out, "{:.7g},{:.7g},{:.7g}", position.x, position.y, position.z);
    if (posed) fmt::format_to(out, ",{:.5g},{:.5g},{:.4g},{:.4g}", yaw, roll, scale_x, scale_y);
    if (framed) fmt::format_to(out, ",{}", image);
    if (tinted) fmt::format_to(out, ",{},{},{},{}", tint.r, tint.g, tint.b, tint.a);
    text += '\n';
  }
  save_file(text, path);
}

}  // namespace placard::scenes
