#include "billboard/formats/mesh/mtl.h"

#include <utility>

#include "base/io/bytes.h"
#include "base/io/confinement.h"
#include "base/io/find_file.h"
#include "billboard/formats/mesh/wavefront.h"

namespace placard::io::wavefront {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxLibraryBytes = std::size_t{64} << 20;

/// Takes off the numbers that follow an option, which may be fewer than it can have.
void take_numbers(std::string_view& text, std::span<double> out) {
  for (std::size_t k = 0; k < 3; ++k) {
    std::string_view after = text;
    const std::optional<double> value = number_of(take_word(after));
    if (!value || after.empty()) return;
    if (k < out.size()) out[k] = *value;
    text = after;
  }
}

/// Options come first, and all the rest is the file's name.
TextureMap read_map(std::string_view text) {
  static const std::set<std::string> take_numbers_only{"-t", "-mm", "-bm", "-boost", "-texres"};
  static const std::set<std::string> take_a_word{"-blendu",  "-blendv", "-cc",
                                                 "-imfchan", "-type",   "-colorspace"};
  TextureMap map;
  while (true) {
    map.file = text;
    const std::string option = lower_case(take_word(text));
    if (option == "-s" || option == "-o") {
      take_numbers(text, option == "-s" ? map.scale : map.offset);
    } else if (option == "-clamp") {
      map.clamps = lower_case(take_word(text)) == "on";
    } else if (take_numbers_only.contains(option)) {
      take_numbers(text, {});
    } else if (take_a_word.contains(option)) {
      take_word(text);
    } else {
      break;
    }
  }
  if (map.file.size() > 1 && map.file.starts_with('"') && map.file.ends_with('"'))
    map.file = map.file.substr(1, map.file.size() - 2);
  return map;
}

void read_property(std::string_view keyword, std::string_view text, Material& material) {
  const std::string property = lower_case(keyword);
  if (property == "kd") {
    const bool is_grey = text.find_first_of(" \t") == std::string_view::npos;
    read_numbers(keyword, text, is_grey ? 1 : 3, material.diffuse);
    if (is_grey) material.diffuse.fill(material.diffuse[0]);
  } else if (property == "d") {
    if (text.starts_with("-halo")) take_word(text);
    read_numbers(keyword, text, 1, {&material.dissolve.emplace(), 1});
  } else if (property == "tr") {
    material.transparency = number_of(take_word(text));
  } else if (property == "map_kd" || property == "map_d") {
    (property == "map_kd" ? material.color_map : material.alpha_map) = read_map(text);
  }
}

/// Some exporters write `Tr` as they would `d`, and nobody means a material to be invisible.
double opacity_of(const Material& material) {
  const double transparency = material.transparency.value_or(0);
  return material.dissolve.value_or(transparency >= 1 ? 1 : 1 - transparency);
}

bool has_holes(const Image& image) {
  return std::any_of(image.pixels().begin(), image.pixels().end(), [](Color texel) { return texel.a < 255; });
}

/// A mask with no alpha of its own is read by its brightness.
Image with_mask(Image texture, const Image& mask) {
  const bool by_alpha = has_holes(mask);
  for (int y = 0; y < texture.height(); ++y) {
    for (int x = 0; x < texture.width(); ++x) {
      const Color texel = mask.at(x * mask.width() / texture.width(), y * mask.height() / texture.height());
      texture.at(x, y).a = by_alpha ? texel.a : texel.g;
    }
  }
  return texture;
}

}  // namespace

void Materials::add_libraries(std::string_view names) {
  // Spaces part several names, unless they are part of one.
  if (find_referenced_file(folder_, std::string(names))) return add_library(std::string(names));
  while (!names.empty()) add_library(std::string(take_word(names)));
}

void Materials::add_library(const std::string& name) {
  if (!libraries_.insert(name).second) return;
  const auto path = find_referenced_file(folder_, name);
  if (!path)
    return notices_.push_back(fmt::format("{} is missing, so its materials are white", excerpt(name)));
  in_file(*path, [&] {
    const std::string text = read_file(*path, kMaxLibraryBytes);
    Material* current = nullptr;
    Statements(without_byte_order_mark(text)).for_each([&](std::string_view keyword, std::string_view rest) {
      if (lower_case(keyword) == "newmtl") {
        spend(4.0 * sizeof(Material), "its materials");
        // Of two with one name, the first counts.
        const auto [entry, is_new] = materials_.try_emplace(std::string(rest), Material{path->parent_path()});
        current = is_new ? &entry->second : nullptr;
      } else if (current != nullptr) {
        read_property(keyword, rest, *current);
      }
    });
  });
}

const Material* Materials::find(std::string_view name) {
  if (const auto found = materials_.find(name); found != materials_.end()) return &found->second;
  if (!materials_.empty() && !std::exchange(missed_a_name_, true))
    notices_.push_back(
        fmt::format("`usemtl` names {}, which no library has, so its faces are white", excerpt(name)));
  return nullptr;
}

fs::path Materials::locate(const Material& material, const TextureMap& map) const {
  if (map.file.empty()) return {};
  for (const fs::path& folder : {folder_, material.folder}) {
    if (auto file = find_referenced_file(folder, map.file)) return *file;
  }
  return folder_ / with_slashes(map.file);
}

MeshPart Materials::part_of(const Material& material) {
  MeshPart part{.color = {255, 255, 255, level_of(opacity_of(material))}};
  // Exporters write a grey Kd beside a texture, and do not mean it to darken that.
  if (const auto [r, g, b] = material.diffuse; material.color_map.file.empty())
    part.color = {level_of(r), level_of(g), level_of(b), part.color.a};
  if (material.main_map().clamps) part.wrap = {Wrap::kClamp, Wrap::kClamp};

  const fs::path colors = locate(material, material.color_map);
  const fs::path alphas = locate(material, material.alpha_map);
  Texture& texture = textures_[{colors, alphas}];
  if (!texture.image && !material.main_map().file.empty()) {
    Image image = load_image(alphas.empty() ? colors : alphas);
    if (!alphas.empty())
      image = with_mask(
          colors.empty() ? Image(image.width(), image.height(), {255, 255, 255, 255}) : load_image(colors),
          image);
    texture.has_holes = has_holes(image);
    texture.image = std::make_shared<Image>(std::move(image));
  }
  part.texture = texture.image;
  part.alpha = part.color.a < 255  ? MeshAlpha::kBlend
               : texture.has_holes ? MeshAlpha::kMask
                                   : MeshAlpha::kOpaque;
  return part;
}

}  // namespace placard::io::wavefront
