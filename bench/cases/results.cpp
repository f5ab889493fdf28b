#include "bench/cases/results.h"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "bench/cases/peers.h"

namespace placard {

Results::Results(std::span<const std::filesystem::path> paths) {
  for (const std::filesystem::path& path : paths) read(path);
}

void Results::read(const std::filesystem::path& path) {
  // Rounding and the choice of mip level stay under this.
  constexpr double kMostDifference = 0.1;
  std::ifstream file(path);
  if (!file) throw std::runtime_error(path.string() + " cannot be read");
  const nlohmann::json results = nlohmann::json::parse(file);
  set_ = results.at("context").value("set", "");
  for (const auto& run : results.at("benchmarks")) {
    const auto name = run.at("name").get<std::string>();
    const std::string row = name.substr(0, name.find("/iterations"));
    const std::string scene = name.substr(0, name.find('/'));
    if (run.value("error_occurred", false)) {
      warnings_.push_back(fmt::format("{} failed: {}", row, run.value("error_message", "")));
      continue;
    }
    if (const double difference = run.value("difference", 0.0); difference > kMostDifference)
      warnings_.push_back(fmt::format("{} differs from Placard's picture by {:.0f}%", row, 100 * difference));
    const double time = run.at("real_time").get<double>();
    keep_fastest(row, time);
    if (row == scene + "/placard") labels_[scene] = run.value("label", "");
    for (const auto& [peer, backend] : kPeers) {
      if (row == fmt::format("{}/{}", scene, peer)) keep_fastest(scene + "/best_peer", time);
    }
  }
}

void Results::keep_fastest(const std::string& row, double milliseconds) {
  double& fastest = milliseconds_.try_emplace(row, milliseconds).first->second;
  fastest = std::min(fastest, milliseconds);
}

bool Results::has(std::string_view scene, std::string_view variant) const {
  return milliseconds_.contains(fmt::format("{}/{}", scene, variant));
}

double Results::time(std::string_view scene, std::string_view variant) const {
  const std::string row = fmt::format("{}/{}", scene, variant);
  if (!has(scene, variant)) throw std::runtime_error(row + " was not run");
  return milliseconds_.at(row);
}

std::string Results::cell(std::string_view scene, std::string_view variant) const {
  if (!has(scene, variant)) return "";
  const double value = time(scene, variant);
  return value < 1000 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
}

}  // namespace placard
