#pragma once

#include <optional>
#include <string>

#include "cli/console.h"
#include "placard/backend.h"
#include "placard/bake.h"
#include "placard/cutout.h"
#include "placard/documents.h"
#include "placard/files.h"
#include "placard/renderer.h"
#include "placard/savings.h"
#include "placard/suite.h"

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
  std::optional<std::string> stats, depth, ids, rows, overdraw;
  Limits limits;
  std::optional<double> timeout;
};

struct BenchArguments {
  SceneArguments scene;
  double seconds = 1;
  bool no_peers = false;
};

struct JudgeArguments {
  std::string scene;
  std::string profile = "desktop";
  std::size_t frame = 0;
  std::optional<int> threads;
};

struct CompareArguments {
  JudgeArguments judge;
  std::string image;
  std::optional<std::string> report, mask;
};

struct ExplainArguments {
  JudgeArguments judge;
  int x = 0;
  int y = 0;
};

struct SuiteArguments {
  std::optional<std::string> folder;
  std::vector<std::string> only;
};

struct ConformArguments {
  SuiteArguments suite;
  std::optional<Backend> backend;
  std::optional<std::string> images, device, profile, known_failures, report, save;
  std::optional<int> threads;
  std::optional<LodFormula> lod_formula;
  bool update_goldens = false;
  bool pin = false;
  bool all = false;
};

struct CalibrateArguments {
  SuiteArguments suite;
  std::string images, output;
  std::optional<std::string> claims;
  std::optional<int> threads;
};

struct ExportArguments {
  SuiteArguments suite;
  std::string folder;
};

struct AssetArguments {
  std::string path;
  std::vector<int> grid;
};

struct ConvertArguments {
  AssetArguments input;
  std::string output;
};

struct CutoutArguments {
  AssetArguments asset;
  std::optional<std::string> output;
  CutoutOptions options;
  std::optional<AlphaMode> alpha;
  bool audit = false;
};

struct SavingsArguments {
  std::string source;
  SavingsOptions options;
  std::optional<AlphaMode> alpha;
  std::optional<std::string> report;
  bool csv = false;
};

struct BakeArguments {
  std::string mesh, output;
  std::optional<std::string> sheet;
  std::optional<UpAxis> up;
  BakeOptions options;
};

void bake(const BakeArguments& arguments, bool json);
void savings(const SavingsArguments& arguments, bool json);
void convert(const ConvertArguments& arguments, bool json);

void render(const RenderArguments& arguments, bool json);
void bench(const BenchArguments& arguments, bool json);
void info(bool json);
void explain(const ExplainArguments& arguments, bool json);
void export_pack(const ExportArguments& arguments, bool json);
void calibrate(const CalibrateArguments& arguments, bool json);
// These return whether all that they judged passed.
bool cutout(const CutoutArguments& arguments, bool json);
bool compare(const CompareArguments& arguments, bool json);
bool conform(const ConformArguments& arguments, bool json);

/// Loads a scene, and prints its notices.
Scene open_scene(const std::string& path, const Limits& limits = {});
Suite open_suite(const SuiteArguments& arguments);
/// Gives each scene's picture from a folder, or nothing where there is none. Names match in any letter case,
/// since some tools write `.PNG`.
std::function<std::optional<Image>(const SuiteScene&)> pictures_in(const std::filesystem::path& folder);
/// Loads an asset, and prints its notices. Without `tests_record`, a false `lossless` record stays as it is.
AssetDocument open_asset(const AssetArguments& arguments, bool tests_record);

}  // namespace placard::cli
