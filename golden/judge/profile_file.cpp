#include "base/io/json_node.h"
#include "embedded/profiles.h"
#include "golden/judge/features.h"
#include "placard/profile.h"

namespace placard {
namespace {

using io::JsonNode;

const Choices<std::string_view> kBuiltIn{
    {"desktop", embedded::kDesktopJson}, {"spec", embedded::kSpecJson}, {"unity", embedded::kUnityJson}};

void read_precision(const JsonNode& node, Precision& precision) {
  node.allow_keys({"snap_error", "float_error", "world_extent", "angle_error", "depth_bits",
                   "sub_texel_error", "lod_error", "lod_estimated", "filter_error", "blend_error",
                   "output_error", "lod_by_ellipse"});
  const auto read = [&](std::string_view key, double& out, double most) {
    node.read(key, out);
    node.within([&] { check_range(key, out, 0, most); });
  };
  read("snap_error", precision.snap_error, 1);
  read("float_error", precision.float_error, 0.01);
  read("world_extent", precision.world_extent, base::kLargestNumber);
  read("angle_error", precision.angle_error, 0.1);
  read("sub_texel_error", precision.sub_texel_error, 1);
  read("lod_error", precision.lod_error, 16);
  read("filter_error", precision.filter_error, 255);
  read("blend_error", precision.blend_error, 255);
  read("output_error", precision.output_error, 255);
  if (const auto bits = node.find("depth_bits")) precision.depth_bits = static_cast<int>(bits->whole(8, 32));
  node.read("lod_estimated", precision.lod_estimated);
  node.read("lod_by_ellipse", precision.lod_by_ellipse);
}

void read_conventions(const JsonNode& node, Conventions& conventions) {
  node.allow_keys({"later_wins_ties", "linear_color", "reversed_depth", "ignore_alpha"});
  const auto read = [&](std::string_view key, bool& out) {
    if (const auto flag = node.find(key)) out = flag->flag();
  };
  read("later_wins_ties", conventions.later_wins_ties);
  read("linear_color", conventions.linear_color);
  read("reversed_depth", conventions.reversed_depth);
  read("ignore_alpha", conventions.ignore_alpha);
}

std::set<std::string> read_features(const JsonNode& node) {
  std::set<std::string> features;
  const std::vector<std::string_view> known = golden::feature_names();
  for (std::size_t k = 0; k < node.size(); ++k) features.emplace(known[node.item(k).one_of(known)]);
  return features;
}

void amend(const JsonNode& root, Profile& profile) {
  root.allow_keys({"version", "name", "extends", "precision", "conventions", "features", "without"});
  root.forbid_together("features", {"without"});
  if (const auto name = root.find("name")) profile.name = printable(name->text());
  if (const auto precision = root.find("precision")) read_precision(*precision, profile.precision);
  if (const auto conventions = root.find("conventions")) read_conventions(*conventions, profile.conventions);
  if (const auto features = root.find("features")) profile.features = read_features(*features);
  if (const auto without = root.find("without")) {
    const std::vector<std::string_view> all = golden::feature_names();
    if (!profile.features) profile.features.emplace(all.begin(), all.end());
    for (const std::string& feature : read_features(*without)) profile.features->erase(feature);
  }
}

/// Every built-in profile is `desktop` or extends it.
Profile built_in(std::string_view text) {
  Profile profile;
  for (const std::string_view layer : {embedded::kDesktopJson, text})
    amend(JsonNode(io::parse_json(layer)), profile);
  return profile;
}

}  // namespace

Profile load_profile(const std::string& name) {
  for (const auto& [known, text] : kBuiltIn) {
    if (lower_case(name) == known) return built_in(text);
  }
  const std::filesystem::path path = name;
  if (!path.has_extension() && !path.has_parent_path())
    refuse("profile", fmt::format("{} is not desktop, spec, unity or a .json file", excerpt(name)));
  return in_file(path, [&] {
    const nlohmann::json json = io::read_json(path);
    const JsonNode root(json);
    io::check_version(root);
    const auto base = root.find("extends");
    Profile profile = built_in(base ? base->choice(kBuiltIn) : embedded::kDesktopJson);
    profile.name = printable(path.stem().string());
    amend(root, profile);
    return profile;
  });
}

}  // namespace placard
