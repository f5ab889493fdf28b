#pragma once

#include <filesystem>

#include "placard/backend.h"
#include "placard/cutout.h"
#include "placard/files.h"
#include "placard/outputs.h"

namespace placard {

struct SavingsOptions {
  std::vector<int> budgets{4, 6, 8, 12, 16, 32};
  CutoutOptions meshes{};  ///< How meshes are made. The study sets their budgets, and each layer their cutoff
                           ///< and alpha mode.
  std::size_t frame = 0;
  double seconds = 0.2;  ///< Each frame is timed for about this long, or 200 times.
  /// By default, each that has a driver; but WebGL is then left out of the sweep, and of scenes of over
  /// 50,000 instances.
  std::optional<std::vector<Backend>> backends{};
  bool instanced = true;
  bool sweep = true;
  std::uint64_t seed = 1;  ///< Places the sweep's billboards.
  std::vector<std::string> layer_names{};
  Progress on_progress{};
};

struct Timing {
  std::vector<double> clock_ms{};
  std::vector<double> query_ms{};    ///< By the device's own timer, if it has one.
  double median_ms = 0;              ///< Of those by which its renderer is judged.
  std::uint64_t changed_pixels = 0;  ///< The pixels that differ from the same renderer's picture with quads.
};

/// One way to draw the scene.
struct SavingsRow {
  std::string name;
  int vertices = 0;       ///< The budget, or 0 for the asset's own mesh.
  bool any_size = false;  ///< Small billboards draw the mesh too, which may change the picture.
  double area = 0;        ///< The meshes' share of the quad, as a mean over the layers.
  FragmentCounts counts{};
  std::uint64_t triangles = 0;    ///< The triangles that are left after culling to the view.
  std::vector<Timing> timings{};  ///< For each renderer.
  Image overdraw{};
};

/// One mesh, drawn at each size of the sweep.
struct SweepRow {
  std::string name;
  std::vector<std::vector<Timing>> timings{};  ///< For each renderer, and then each size.
  /// For each renderer, the height in pixels from which on it beats the quad. None, if it does not at the
  /// largest.
  std::vector<std::optional<double>> pays_from{};
};

struct StudiedRenderer {
  std::string name, driver;
  bool timed_by_query = false;
  std::size_t recommended_row = 0;
};

struct StudiedAsset {
  std::string name;
  Image picture;  ///< The asset's first image.
  double needed_area = 0;
  struct Mesh {
    std::string name;
    double area = 0;
    CutoutMesh first;  ///< The first image's mesh.
  };
  std::vector<Mesh> meshes{};
};

struct Savings {
  std::string processor;
  int threads = 0;
  std::uint64_t seed = 0;
  bool instanced = true;
  std::vector<StudiedRenderer> renderers{};  ///< Placard, Placard without skipping, and then the back ends.
  std::vector<StudiedAsset> assets{};
  std::vector<SavingsRow> rows{};  ///< The quad is first.
  std::uint32_t hottest = 0;       ///< The overdraw that the heat maps' brightest colour stands for.
  std::vector<int> sweep_heights{};
  std::vector<SweepRow> sweep{};  ///< The quad is first.
  Notices notices{};
};

/// The triangles that a back end draws for the first camera, after culling.
std::uint64_t triangles_in_view(Scene scene);

/// Counts and times one frame of a scene with quads and with cutouts.
Savings study_savings(const Scene& scene, SavingsOptions options = {});

/// A 1080p scene with a layer for each PNG in a folder, spread evenly. It puts their names in `options`.
Scene scene_of_sprites(const std::filesystem::path& folder, AlphaMode alpha, SavingsOptions& options);

std::string describe(const Savings& savings);
std::string json_text(const Savings& savings);
/// The study's rows as CSV.
std::string csv_text(const Savings& savings);
/// Writes report.html, savings.json, savings.csv, sweep.csv and areas.csv together, making the folder if need
/// be. Files of those names that are not an earlier report's are refused.
void save_report(const Savings& savings, const std::filesystem::path& folder);

/// `save_report` in two steps, so that a job can refuse before its work.
void claim_savings_report(Outputs& outputs, const std::filesystem::path& folder);
void write_report(Outputs& outputs, const std::filesystem::path& folder, const Savings& savings);

}  // namespace placard
