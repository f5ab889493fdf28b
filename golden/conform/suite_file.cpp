#include "golden/conform/suite_file.h"

#include <set>

#include "base/io/json_node.h"
#include "base/system/platform.h"
#include "golden/judge/envelope/model.h"
#include "golden/shared/digest.h"
#include "placard/files.h"
#include "placard/json.h"
#include "placard/profile.h"
#include "placard/renderer.h"
#include "placard/writers.h"

namespace placard {
namespace {

namespace fs = std::filesystem;
using io::JsonNode;

SuiteScene read_entry(const JsonNode& node, std::set<std::string>& taken) {
  // The features and facings are written for readers of the index. Placard works them out from the scene.
  node.allow_keys({"name", "rule", "edition", "features", "facings", "sha256"});
  const std::string& name = node["name"].text();
  const std::string lowered = lower_case(name);
  if (name.empty() ||
      lowered.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos)
    node["name"].refuse("may have only letters, digits, _ and -");
  if (!taken.insert(lowered).second) node["name"].refuse(fmt::format("{} is given twice", excerpt(name)));
  const auto text = [&](std::string_view key) { return node.find(key) ? node[key].text() : ""; };
  return {name,
          text("rule"),
          lower_case(text("sha256")),
          {},
          node.find("edition") ? static_cast<int>(node["edition"].whole(1, kLatestEdition)) : 1};
}

}  // namespace

fs::path Suite::golden_path(const SuiteScene& scene) const {
  return folder / "goldens" / (scene.name + ".png");
}

fs::path installed_suite() {
  const fs::path beside_program =
      (io::program_path().parent_path() / PLACARD_SUITE_FROM_PROGRAM).lexically_normal();
  std::error_code ignored;
  return fs::is_directory(beside_program, ignored) ? beside_program : PLACARD_SUITE_SOURCE;
}

Suite load_suite(const fs::path& folder, const std::vector<std::string>& only) {
  Suite suite{folder, read_suite_index(folder)};
  for (const std::string& word : only) {
    if (std::none_of(suite.scenes.begin(), suite.scenes.end(),
                     [&](const SuiteScene& scene) { return io::contains(scene.name, word); }))
      throw InputError(fmt::format("no scene of the suite has {} in its name", excerpt(word)));
  }
  std::erase_if(suite.scenes, [&](const SuiteScene& scene) {
    return !only.empty() && std::none_of(only.begin(), only.end(), [&](const std::string& word) {
      return io::contains(scene.name, word);
    });
  });
  for (SuiteScene& entry : suite.scenes) {
    const fs::path path = folder / "scenes" / (entry.name + ".json");
    std::vector<fs::path> sources;
    entry.scene = load_scene(path, nullptr, &sources);
    suite.sources.insert(sources.begin(), sources.end());
    in_file(path, [&] { envelope::check_can_be_judged(entry.scene); });
    if (entry.scene.cameras.size() > 1) refuse_file(path, "a suite's scene must have just one camera");
  }
  return suite;
}

std::vector<std::string> update_goldens(const fs::path& folder) {
  Suite suite = load_suite(folder);
  std::vector<SuiteScene*> stale;
  for (SuiteScene& entry : suite.scenes) {
    try {
      golden::checked_golden(suite, entry);
    } catch (const InputError&) {
      stale.push_back(&entry);
    }
  }
  Outputs outputs(std::vector(suite.sources.begin(), suite.sources.end()));
  outputs.claim_folder(folder / "goldens");
  std::vector<std::string> changed;
  for (SuiteScene* entry : stale) {
    const Image image = draw_golden(entry->scene);
    write_image(outputs, suite.golden_path(*entry), image.view());
    entry->pixel_hash = golden::pixel_hash(image);
    changed.push_back(entry->name);
  }
  golden::write_index(outputs, folder, suite.scenes);
  outputs.commit();
  return changed;
}

std::vector<SuiteScene> read_suite_index(const fs::path& folder) {
  const fs::path path = folder / "suite.json";
  return in_file(path, [&] {
    const nlohmann::json json = io::read_json(path);
    const JsonNode root(json);
    io::check_version(root);
    root.allow_keys({"version", "scenes"});
    std::vector<SuiteScene> scenes;
    std::set<std::string> taken;
    for (std::size_t k = 0; k < root["scenes"].size(); ++k)
      scenes.push_back(read_entry(root["scenes"].item(k), taken));
    if (scenes.empty()) root["scenes"].refuse("the list is empty");
    return scenes;
  });
}

Image draw_golden(const Scene& scene, std::optional<int> threads) {
  Image image(scene.width, scene.height);
  Renderer(scene, {.threads = threads}).render(scene.cameras.at(0), image.view());
  return image;
}

namespace golden {

void write_index(Outputs& outputs, const fs::path& folder, const std::vector<SuiteScene>& scenes) {
  Json index{{"version", io::kFormatVersion}};
  for (const SuiteScene& entry : scenes) {
    index["scenes"].push_back({{"name", entry.name},
                               {"rule", entry.rule},
                               {"edition", entry.edition},
                               {"features", features_of(entry.scene)},
                               {"facings", facings_alike(entry.scene)},
                               {"sha256", entry.pixel_hash}});
  }
  outputs.write(folder / "suite.json", json_kind("a suite's index", {{"scenes"}}), to_text(index));
}

Image checked_golden(const Suite& suite, const SuiteScene& scene, std::optional<int> threads) {
  const fs::path path = suite.golden_path(scene);
  std::error_code ignored;
  if (!fs::exists(path, ignored))
    refuse_file(path, "the golden is missing; if the scene is new, make it with --update-goldens");
  Image image = load_image(path);
  if (pixel_hash(image) != scene.pixel_hash)
    refuse_file(path, "the golden does not have the hash that suite.json lists");
  if (image != draw_golden(scene.scene, threads))
    refuse_file(path, "the golden is not what Placard draws for its scene");
  return image;
}

}  // namespace golden
}  // namespace placard
