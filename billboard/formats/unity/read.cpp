#include <charconv>
#include <iterator>
#include <map>
#include <sstream>

#include "base/io/bytes.h"
#include "billboard/formats/unity/documents.h"
#include "billboard/formats/unity/project.h"
#include "billboard/formats/unity/unity.h"
#include "billboard/scene/validate.h"

namespace placard::unity {
namespace {

namespace fs = std::filesystem;
using Properties = std::map<std::string, YAML::Node>;

std::array<double, 4> four(const YAML::Node& node, std::string_view keys) {
  std::array<double, 4> values{};
  for (std::size_t k = 0; k < keys.size(); ++k) values[k] = number(field(node, std::string(1, keys[k])));
  return values;
}

std::vector<YAML::Node> list(const YAML::Node& node) {
  if (!node.IsSequence() && !node.IsNull()) refuse_at(node, "a list was expected");
  return {node.begin(), node.end()};
}

std::vector<int> read_indices(const YAML::Node& node) {
  std::vector<int> indices;
  if (!node.IsScalar()) {
    for (const YAML::Node& item : list(node)) {
      const double index = number(item);
      if (!(index >= 0 && index <= 65535) || index != std::floor(index))
        refuse_at(item, "an index must be a whole number from 0 to 65535");
      indices.push_back(static_cast<int>(index));
    }
    return indices;
  }
  // Little-endian 16-bit values in hexadecimal, even if that has only digits.
  const std::string& hex = node.Scalar();
  for (std::size_t at = 0; at < hex.size(); at += 4) {
    unsigned bytes = 0;
    const char* end = hex.data() + std::min(at + 4, hex.size());
    if (hex.size() % 4 != 0 || std::from_chars(&hex[at], end, bytes, 16).ptr != end)
      refuse_at(node, "indices must be groups of four hexadecimal digits");
    indices.push_back(static_cast<int>(bytes >> 8 | (bytes & 255) << 8));
  }
  return indices;
}

/// Unity has written them as a map, as a list of maps with one key each, and as pairs of `first` and
/// `second`.
Properties read_properties(const YAML::Node& material) {
  Properties properties;
  const auto add = [&](const YAML::Node& entries) {
    const auto add_pair = [&](const YAML::Node& pair) {
      properties.emplace(field(field(pair, "first"), "name").Scalar(), field(pair, "second"));
    };
    if (find(entries, "first")) return add_pair(entries);
    for (auto entry = entries.begin(); entries.IsMap() && entry != entries.end(); ++entry) {
      if (find(entry->second, "first")) {
        add_pair(entry->second);
      } else {
        properties.emplace(entry->first.Scalar(), entry->second);
      }
    }
  };
  for (const char* kind : {"m_TexEnvs", "m_Floats", "m_Colors"}) {
    const auto group = find(field(material, "m_SavedProperties"), kind);
    if (!group) continue;
    for (const YAML::Node& entries : group->IsSequence() ? list(*group) : std::vector{*group}) add(entries);
  }
  return properties;
}

bool has_keyword(const YAML::Node& material, const std::string& keyword) {
  for (const char* key : {"m_ShaderKeywords", "m_ValidKeywords"}) {
    const auto keywords = find(material, key);
    if (!keywords) continue;
    for (const YAML::Node& node : keywords->IsSequence() ? list(*keywords) : std::vector{*keywords}) {
      std::istringstream words(node.Scalar());
      if (std::count(std::istream_iterator<std::string>(words), {}, keyword) > 0) return true;
    }
  }
  return false;
}

/// A reference with no guid is to the same file.
std::optional<fs::path> follow(const YAML::Node& reference, std::string_view what, const fs::path& from,
                               const fs::path& start) {
  if (field(reference, "fileID").Scalar() == "0") return std::nullopt;
  const auto guid = find(reference, "guid");
  if (!guid) return from;
  if (auto file = find_by_guid(lower_case(guid->Scalar()), start)) return file;
  refuse_at(reference, fmt::format("the {} is missing: no .meta file under the project's Assets folder has "
                                   "the guid {}. Restore that file "
                                   "with its .meta, or assign another {} in Unity",
                                   what, printable(guid->Scalar()), what));
}

void read_material(const YAML::Node& material, const fs::path& path, const fs::path& start,
                   const ImageLoader& load, Asset& asset) {
  const Properties properties = read_properties(material);
  const auto texture = [&](const std::string& name) {
    const auto file = properties.contains(name)
                          ? follow(field(properties.at(name), "m_Texture"), name + " texture", path, start)
                          : std::nullopt;
    return file ? load(*file) : nullptr;
  };
  asset.texture = texture("_MainTex");
  if (!asset.texture)
    refuse_at(material, "the material has no _MainTex texture; assign the billboard's atlas to it in Unity");
  asset.normal_texture = texture("_BumpMap");
  if (properties.contains("_Cutoff")) asset.cutoff = number(properties.at("_Cutoff"));
  if (properties.contains("_Color")) asset.color = four(properties.at("_Color"), "rgba");
  // Materials keep properties from shaders that they once had, so only the keyword says that this one is in
  // use.
  if (has_keyword(material, "EFFECT_HUE_VARIATION") && properties.contains("_HueVariation"))
    asset.hue_variation = four(properties.at("_HueVariation"), "rgba");
}

}  // namespace

Asset read_billboard(const fs::path& path, const ImageLoader& load) {
  return in_file(path, [&] {
    const YAML::Node billboard = read_object(path, "BillboardAsset");
    Asset asset;
    asset.width = number(field(billboard, "width"));
    asset.height = number(field(billboard, "height"));
    asset.bottom = number(field(billboard, "bottom"));
    asset.images.clear();
    for (const YAML::Node& rect : list(field(billboard, "imageTexCoords"))) {
      const auto [x, y, z, w] = four(rect, "xyzw");
      asset.images.push_back({x, y, z, w});
    }
    for (const YAML::Node& vertex : list(field(billboard, "vertices"))) {
      // Exported vertices overshoot the square by a rounding error.
      const auto settled = [](double value) {
        return value > -1e-3 && value < 1 + 1e-3 ? std::clamp(value, 0.0, 1.0) : value;
      };
      asset.vertices.push_back({settled(four(vertex, "xy")[0]), settled(four(vertex, "xy")[1])});
    }
    asset.indices = read_indices(field(billboard, "indices"));

    const YAML::Node reference = field(billboard, "material");
    const auto material = follow(reference, "material", path, path);
    if (!material) refuse_at(reference, "the billboard has no material; assign one in Unity");
    in_file(*material, [&] {
      read_material(read_object(*material, "Material", field(reference, "fileID").Scalar()), *material, path,
                    load, asset);
    });
    billboard::validate(asset);
    return asset;
  });
}

}  // namespace placard::unity
