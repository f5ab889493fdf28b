#include "base/io/json_node.h"
#include "embedded/profiles.h"
#include "golden/judge/features.h"
#include "golden/judge/settings.h"
#include "golden/shared/render_state.h"
#include "placard/json.h"
#include "placard/profile.h"

namespace placard {
namespace {

using io::JsonNode;

const Choices<std::string_view> kBuiltIn{
    {"desktop", embedded::kDesktopJson}, {"spec", embedded::kSpecJson}, {"unity", embedded::kUnityJson}};

struct Bound {
  std::string_view key;
  double Precision::*member;
  double most;
};

constexpr std::array<Bound, 9> kBounds{{{"snap_error", &Precision::snap_error, 1},
                                        {"float_error", &Precision::float_error, 0.01},
                                        {"world_extent", &Precision::world_extent, base::kLargestNumber},
                                        {"angle_error", &Precision::angle_error, 0.1},
                                        {"sub_texel_error", &Precision::sub_texel_error, 1},
                                        {"lod_error", &Precision::lod_error, 16},
                                        {"filter_error", &Precision::filter_error, 255},
                                        {"blend_error", &Precision::blend_error, 255},
                                        {"output_error", &Precision::output_error, 255}}};

void read_precision(const JsonNode& node, Precision& precision) {
  std::vector<std::string_view> keys{"depth_bits", "lod_estimated", "lod_by_ellipse"};
  for (const Bound& bound : kBounds) keys.push_back(bound.key);
  node.allow_keys(keys);
  for (const Bound& bound : kBounds) {
    node.read(bound.key, precision.*bound.member);
    node.within([&] { check_range(bound.key, precision.*bound.member, 0, bound.most); });
  }
  if (const auto bits = node.find("depth_bits")) precision.depth_bits = static_cast<int>(bits->whole(8, 32));
  node.read("lod_estimated", precision.lod_estimated);
  node.read("lod_by_ellipse", precision.lod_by_ellipse);
}

Json precision_changes(const Precision& precision, const Precision& base) {
  Json out = Json::object();
  for (const Bound& bound : kBounds) {
    if (precision.*bound.member != base.*bound.member) out[std::string(bound.key)] = precision.*bound.member;
  }
  if (precision.depth_bits != base.depth_bits) out["depth_bits"] = precision.depth_bits;
  if (precision.lod_estimated != base.lod_estimated) out["lod_estimated"] = precision.lod_estimated;
  if (precision.lod_by_ellipse != base.lod_by_ellipse) out["lod_by_ellipse"] = precision.lod_by_ellipse;
  return out;
}

void read_conventions(const JsonNode& node, Conventions& conventions) {
  node.allow_keys({"later_wins_ties", "linear_color", "reversed_depth", "ignore_alpha"});
  node.read("later_wins_ties", conventions.later_wins_ties);
  node.read("linear_color", conventions.linear_color);
  node.read("reversed_depth", conventions.reversed_depth);
  node.read("ignore_alpha", conventions.ignore_alpha);
}

int read_setting(const JsonNode& node, const golden::Setting& setting) {
  const std::string_view usual = setting.values[0].json;
  if (usual == "false") return node.flag() ? 1 : 0;
  std::vector<std::string_view> words;
  for (const golden::Setting::Value& value : setting.values)
    words.push_back(usual[0] == '"' ? value.json.substr(1, value.json.size() - 2) : value.json);
  const std::size_t index =
      usual[0] == '"'
          ? node.one_of(words)
          : index_of_word(node.place(), std::to_string(node.whole(1, setting.values.back().number)), words);
  return setting.values[index].number;
}

void read_pipeline(const JsonNode& node, Profile& profile) {
  std::vector<std::string_view> keys;
  for (const golden::Setting& setting : golden::settings()) {
    if (!setting.is_convention) keys.push_back(setting.key);
  }
  node.allow_keys(keys);
  // Either colour space may then be set apart from the other.
  golden::spell_out_linear_color(profile.conventions, profile.pipeline);
  for (const golden::Setting& setting : golden::settings()) {
    if (const auto value = node.find(setting.key)) setting.set(profile, read_setting(*value, setting));
  }
}

std::set<std::string> read_features(const JsonNode& node) {
  std::set<std::string> features;
  const std::vector<std::string_view> known = golden::feature_names();
  for (std::size_t k = 0; k < node.size(); ++k) features.emplace(known[node.item(k).one_of(known)]);
  return features;
}

void amend(const JsonNode& root, Profile& profile) {
  root.allow_keys({"version", "name", "extends", "precision", "conventions", "pipeline", "edition",
                   "any_facing", "features", "without"});
  root.forbid_together("features", {"without"});
  if (const auto name = root.find("name")) profile.name = printable(name->text());
  if (const auto precision = root.find("precision")) read_precision(*precision, profile.precision);
  if (const auto conventions = root.find("conventions")) read_conventions(*conventions, profile.conventions);
  if (const auto pipeline = root.find("pipeline")) read_pipeline(*pipeline, profile);
  if (const auto edition = root.find("edition"))
    profile.edition = static_cast<int>(edition->whole(1, kLatestEdition));
  root.read("any_facing", profile.any_facing);
  if (const auto features = root.find("features")) {
    profile.features = read_features(*features);
    // In the first edition, every engine selects images by view.
    if (profile.edition == 1) profile.features->insert("view_selection");
  }
  if (const auto without = root.find("without")) {
    const std::vector<std::string_view> all = golden::feature_names(profile.edition);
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
    // A first-edition file that pins its version keeps to the scenes that it has always claimed.
    profile.any_facing = !root.find("version") || root.find("pipeline") || root.find("edition");
    amend(root, profile);
    return profile;
  });
}

std::string json_text(const Profile& profile) {
  const bool is_spec = profile.precision == load_profile("spec").precision;
  const std::string base = is_spec ? "spec" : "desktop";
  Json out{{"version", io::kFormatVersion},
           {"name", profile.name},
           {"extends", base},
           {"edition", profile.edition}};
  if (!profile.any_facing) out["any_facing"] = false;
  if (const Json changes = precision_changes(profile.precision, load_profile(base).precision);
      !changes.empty())
    out["precision"] = changes;
  Profile spelled_out = profile;
  golden::spell_out_linear_color(spelled_out.conventions, spelled_out.pipeline);
  if (profile.conventions.reversed_depth) out["conventions"]["reversed_depth"] = true;
  for (const golden::Setting& setting : golden::settings()) {
    out[setting.is_convention ? "conventions" : "pipeline"][std::string(setting.key)] =
        Json::parse(setting.value(setting.get(spelled_out)).json);
  }
  if (profile.features) out["features"] = *profile.features;
  return to_text(out);
}

}  // namespace placard
