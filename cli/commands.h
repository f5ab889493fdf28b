#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "placard/renderer.h"

// Each command prints its result and throws on failure. Only main.cpp knows how arguments are parsed.

namespace placard::cli {

struct SceneArguments {
  std::string path;
  RenderOptions options;
};

struct RenderArguments {
  SceneArguments scene;
  std::string output;
  std::optional<std::string> frames;
  std::optional<Rect> region;
  std::optional<std::string> stats, depth, ids, overdraw;
};

struct BenchArguments {
  SceneArguments scene;
  double seconds = 1;
  bool no_peers = false;
};

void render(const RenderArguments& arguments, bool json);
void bench(const BenchArguments& arguments, bool json);
void info(bool json);

/// Loads a scene, and prints its notices.
Scene open_scene(const std::string& path);
void print_message(std::string_view message);
/// To standard output, checked.
void print_result(std::string_view bytes);

}  // namespace placard::cli
