#include <CLI/CLI.hpp>
#include <iostream>

#include "bench/workloads/scenes.h"

int main(int argc, char** argv) try {
  CLI::App app("Writes Placard's own scenes, with generated art.", "placard-scenes");
  using namespace placard::scenes;
  const std::map<std::string, decltype(&write_demo)> sets{
      {"breadth", write_breadth},    {"demo", write_demo},       {"hunt", write_hunt},
      {"jobs", write_jobs},          {"sprites", write_sprites}, {"suite-art", write_suite_art},
      {"workloads", write_workloads}};
  std::string set;
  std::string folder;
  std::uint64_t seed = 1;
  app.add_option("SET", set)->required()->check(CLI::IsMember(sets));
  app.add_option("FOLDER", folder)->required();
  app.add_option("--seed", seed)->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  std::filesystem::create_directories(folder);
  sets.at(set)(folder, seed);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "placard-scenes: " << error.what() << "\n";
  return 1;
}
