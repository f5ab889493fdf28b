// placard-report RESULTS.json... [PLOT.svg]: prints the table of docs/performance.md for runs of
// placard-benchmarks on one set. The workloads also have a plot.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <numeric>

#include "bench/cases/peers.h"
#include "bench/cases/results.h"
#include "bench/workloads/scenes.h"
#include "placard/files.h"

namespace placard {
namespace {

double geometric_mean(const std::vector<double>& values) {
  return std::pow(std::reduce(values.begin(), values.end(), 1.0, std::multiplies()),
                  1.0 / static_cast<double>(values.size()));
}

void print_times(const Results& results, std::string_view label, std::string_view variant) {
  fmt::print("| {} |", label);
  for (const auto workload : scenes::kWorkloads) fmt::print(" {} |", results.cell(workload, variant));
  fmt::print(" |\n");
}

void print_ratios(const Results& results, std::string_view label, std::string_view over,
                  std::string_view under, double factor = 1) {
  fmt::print("| {} |", label);
  std::vector<double> ratios;
  for (const auto workload : scenes::kWorkloads) {
    const double ratio = factor * results.time(workload, over) / results.time(workload, under);
    fmt::print(" {:.3g} |", ratio);
    ratios.push_back(ratio);
  }
  fmt::print(" {:.3g} |\n", geometric_mean(ratios));
}

void print_table(const Results& results) {
  fmt::print("| |");
  for (const auto workload : scenes::kWorkloads) fmt::print(" {} |", workload);
  fmt::print(" geometric mean |\n|---|--:|--:|--:|--:|--:|--:|--:|\n");
  print_times(results, "Placard, ms", "placard");
  for (const auto& [peer, backend] : kPeers) print_times(results, peer + ", ms", peer);
  print_ratios(results, "**The fastest peer ÷ Placard**", "best_peer", "placard");
  if (!results.cell(scenes::kWorkloads[0], "avx2").empty())
    print_ratios(results, "The same, with Placard held to AVX2", "best_peer", "avx2");
  print_ratios(results, "llvmpipe ÷ Placard, with `clean` textures", "clean_llvmpipe", "clean");
  print_times(results, "The floor, ms", "floor");
  print_ratios(results, "Placard ÷ the floor", "placard", "floor");
  print_ratios(results, "One thread ÷ all threads", "one_thread", "placard");
  print_ratios(results, "Serial share of a one-thread frame, at most, %", "one_pixel", "one_thread", 100);
  print_ratios(results, "Time with 10× the instances, outside the view", "10x_outside", "placard");
  print_ratios(results, "Time with 10× the instances, behind a wall", "10x_behind_wall", "wall");
  print_times(results, "`compare` on llvmpipe's picture, ms", "compare");
  print_times(results, "Making a cutout of 8 vertices, ms", "make_cutout/8");
  print_times(results, "The same, of 32", "make_cutout/32");
}

void print_breadth_table(const Results& results) {
  fmt::print("| Scene | Placard, ms |");
  for (const auto& [peer, backend] : kPeers) fmt::print(" {} |", peer);
  fmt::print(" The fastest ÷ Placard |\n|---|--:|--:|--:|--:|--:|\n");
  for (const auto scene : scenes::kBreadth) {
    fmt::print("| {} | {} |", scene, results.cell(scene, "placard"));
    for (const auto& [peer, backend] : kPeers) fmt::print(" {} |", results.cell(scene, peer));
    fmt::print(" {:.1f} |\n", results.time(scene, "best_peer") / results.time(scene, "placard"));
  }
}

/// Prints nothing for no scenes.
void print_sprite_table(const Results& results, const std::vector<std::string>& names) {
  constexpr std::array<std::string_view, 3> kSpritePeers{"pixman", "pixman_bands", "llvmpipe"};
  if (names.empty()) return;
  fmt::print(
      "| Scene | Placard, ms | pixman | ÷ Placard | pixman in bands | ÷ Placard | llvmpipe | ÷ Placard |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|\n");
  std::map<std::string_view, std::vector<double>> ratios;
  for (const std::string& scene : names) {
    fmt::print("| {} | {} |", scene, results.cell(scene, "placard"));
    for (const auto peer : kSpritePeers) {
      if (!results.has(scene, peer)) {
        fmt::print(" | |");
        continue;
      }
      ratios[peer].push_back(results.time(scene, peer) / results.time(scene, "placard"));
      fmt::print(" {} | {:.2f} |", results.cell(scene, peer), ratios[peer].back());
    }
    fmt::print("\n");
  }
  fmt::print("| geometric mean | |");
  for (const auto peer : kSpritePeers)
    fmt::print(" | {} |", ratios[peer].empty() ? "" : fmt::format("{:.2f}", geometric_mean(ratios[peer])));
  fmt::print("\n\n");
}

void print_sprite_tables(const Results& results) {
  std::vector<std::string> plain;
  for (const auto scene : scenes::kSprites) {
    if (results.has(scene, "placard")) plain.emplace_back(scene);
  }
  std::vector<std::string> variations;
  for (const auto& [scene, label] : results.labels()) {
    if (std::ranges::count(plain, scene) == 0) variations.push_back(scene);
  }
  print_sprite_table(results, plain);
  print_sprite_table(results, variations);
}

void print_hunt_table(const Results& results) {
  std::vector<std::pair<double, std::string>> ratios;
  for (const auto& [scene, description] : results.labels()) {
    if (results.has(scene, "llvmpipe"))
      ratios.emplace_back(results.time(scene, "llvmpipe") / results.time(scene, "placard"), scene);
  }
  if (ratios.empty()) throw std::runtime_error("no scene was timed on both Placard and llvmpipe");
  std::sort(ratios.begin(), ratios.end());
  // By the nearest rank, so each figure is some scene's own.
  const auto percentile = [&](std::size_t percent) {
    return ratios[(ratios.size() * percent + 99) / 100 - 1].first;
  };
  fmt::print("Over {} scenes, the minimum is {:.2f}, the fifth percentile {:.2f} and the median {:.2f}.\n\n",
             ratios.size(), ratios[0].first, percentile(5), percentile(50));
  fmt::print(
      "| Scene | Placard, ms | llvmpipe | llvmpipe ÷ Placard | What it draws |\n|---|--:|--:|--:|---|\n");
  for (const auto& [ratio, scene] : ratios) {
    fmt::print("| {} | {} | {} | {:.2f} | {} |\n", scene, results.cell(scene, "placard"),
               results.cell(scene, "llvmpipe"), ratio, results.labels().at(scene));
  }
}

std::string plot(const Results& results) {
  constexpr int kRow = 48;
  constexpr double kLongest = 480;
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{}" font-family="sans-serif" font-size="13">)"
      R"(<rect width="100%" height="100%" fill="white"/><text x="90" y="20">Time for a 1080p frame; shorter is better</text>)",
      36 + kRow * scenes::kWorkloads.size());
  double slowest = 0;
  for (const auto workload : scenes::kWorkloads)
    slowest = std::max({slowest, results.time(workload, "best_peer"), results.time(workload, "placard")});
  int y = 36;
  for (const auto workload : scenes::kWorkloads) {
    const auto bar = [&](int top, std::string_view variant, std::string_view name, std::string_view color) {
      const double time = results.time(workload, variant);
      const double length = kLongest * time / slowest;
      return fmt::format(
          R"(<rect x="90" y="{}" width="{:.1f}" height="16" fill="{}"/><text x="{:.1f}" y="{}">{} {:.3g} ms</text>)",
          top, length, color, 96 + length, top + 13, name, time);
    };
    svg += fmt::format(R"(<text x="80" y="{}" text-anchor="end" font-weight="bold">{}</text>)", y + 22,
                       workload);
    svg +=
        bar(y, "placard", "Placard", "#1b7f4b") + bar(y + 18, "best_peer", "Fastest peer", "#a0a6ad") + "\n";
    y += kRow;
  }
  return svg + "</svg>\n";
}

}  // namespace
}  // namespace placard

int main(int argc, char** argv) try {
  std::vector<std::filesystem::path> paths(argv + 1, argv + argc);
  const bool plots = !paths.empty() && paths.back().extension() == ".svg";
  if (plots) paths.pop_back();
  if (paths.empty()) throw std::runtime_error("usage: placard-report RESULTS.json... [PLOT.svg]");
  const placard::Results results(paths);
  for (const std::string& warning : results.warnings()) std::cerr << warning << "\n";
  const std::map<std::string, decltype(&placard::print_table)> tables{
      {"workloads", placard::print_table},
      {"breadth", placard::print_breadth_table},
      {"sprites", placard::print_sprite_tables},
      {"hunt", placard::print_hunt_table}};
  if (!tables.contains(results.set()))
    throw std::runtime_error(fmt::format("{} is not a run of a set that has a table", argv[1]));
  tables.at(results.set())(results);
  if (plots) placard::save_file(placard::plot(results), argv[argc - 1]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "placard-report: " << error.what() << "\n";
  return 1;
}
