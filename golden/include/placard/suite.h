#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "placard/scene.h"

namespace placard {

struct SuiteScene {
  std::string name;
  std::string rule;        ///< What the scene is aimed at.
  std::string pixel_hash;  ///< The SHA-256 of its golden's RGBA bytes.
  Scene scene;
  int edition = 1;  ///< The edition of the suite that added it.
};

/// A folder with suite.json, scenes/NAME.json and goldens/NAME.png. An exported pack is one too.
struct Suite {
  std::filesystem::path folder;
  std::vector<SuiteScene> scenes;
  std::set<std::filesystem::path> sources{};  ///< The files that they were read from.

  [[nodiscard]] std::filesystem::path golden_path(const SuiteScene& scene) const;
};

/// The suite that came with the program.
std::filesystem::path installed_suite();

/// If `only` has any words, takes just the scenes whose names contain one of them.
Suite load_suite(const std::filesystem::path& folder = installed_suite(),
                 const std::vector<std::string>& only = {});

/// Reads suite.json, and none of the scenes that it lists.
std::vector<SuiteScene> read_suite_index(const std::filesystem::path& folder);

/// Placard's picture of a scene's first frame.
Image draw_golden(const Scene& scene, std::optional<int> threads = {});

/// Makes the goldens and their hashes what Placard now draws, and returns the names of those that changed.
std::vector<std::string> update_goldens(const std::filesystem::path& folder);

/// Writes all that another engine needs to draw the suite, into a folder that is new or empty.
void export_pack(const Suite& suite, const std::filesystem::path& folder);

}  // namespace placard
