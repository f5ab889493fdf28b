#define TINYOBJLOADER_USE_DOUBLE
#include <tiny_obj_loader.h>

#include <map>
#include <sstream>

#include "billboard/io/bytes.h"
#include "billboard/io/confinement.h"
#include "billboard/mesh/formats.h"
#include "billboard/validate.h"

namespace placard::io {
namespace {

namespace fs = std::filesystem;

/// Modelling programs number their names as in `Material #2`.
std::string_view without_comment(std::string_view keyword, std::string_view rest) {
  const bool takes_name = keyword.size() > 2;
  std::size_t at = rest.find(" #");
  while (takes_name && at != std::string_view::npos &&
         rest.substr(at + 2, 1).find_first_of("0123456789") == 0)
    at = rest.find(" #", at + 1);
  return rest.substr(0, at);
}

/// Calls `visit(number, keyword, rest)` for each line, without its comment or outer spaces.
template <class Visit>
void for_each_statement(std::string_view text, const Visit& visit) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end =
        std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    const std::string_view line = without_blanks(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
    const std::string_view keyword = line.substr(0, line.find_first_of(" \t"));
    visit(number, keyword, without_blanks(without_comment(keyword, line.substr(keyword.size()))));
  }
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return may_read(path) && fs::is_regular_file(path, ignored);
}

/// The path as written or, since exporters write the artist's own folders, the file's name alone.
fs::path find_beside(const fs::path& folder, const std::string& written) {
  const std::string name = with_slashes(written);
  const fs::path nearby = folder / fs::path(name).filename();
  return !is_there(folder / name) && is_there(nearby) ? nearby : folder / name;
}

void check_numbers(std::size_t line, std::string_view keyword, std::string_view numbers, std::size_t least) {
  std::size_t count = 0;
  bool digits = true;
  char last = ' ';
  for (const char c : numbers) {
    const bool space = c == ' ' || c == '\t';
    count += !space && last == ' ' ? 1 : 0;
    digits = digits && (space || (c >= '0' && c <= '9') || c == '.' || c == '-' || c == '+' || c == 'e' ||
                        c == 'E' || (c == '/' && keyword == "f"));
    last = space ? ' ' : c;
  }
  if (!digits || count < least) {
    billboard::refuse(
        fmt::format("line {}", line),
        fmt::format("`{}` needs at least {} finite numbers, with a point as the decimal mark, but has {}",
                    keyword, least, excerpt(numbers)));
  }
}

/// tinyobjloader reads a bad number as 0, and splits names at their spaces. So the lines are checked here,
/// and it is given the libraries as one text, with numbers for the materials' names.
class Screened {
 public:
  Screened(const fs::path& path, std::string_view text, MeshLog& log)
      : folder_(path.parent_path()), log_(log) {
    if (text.find('\0') != std::string_view::npos) throw InputError("is not UTF-8 text; save it as that");
    std::size_t faces = 0;
    for_each_statement(text, [&](std::size_t line, std::string_view keyword, std::string_view rest) {
      if (keyword == "v" || keyword == "vn" || keyword == "vt" || keyword == "f")
        check_numbers(line, keyword, rest, keyword == "vt" ? 1 : 3);
      if (keyword == "f") billboard::validate_triangle_count(++faces);
      const auto words =
          static_cast<double>(1 + std::count_if(rest.begin(), rest.end(), [](char c) { return c <= ' '; }));
      spend(keyword == "f" ? kBytesPerTriangle * std::max(words - 2, 1.0) : 64 * (words + 1), "the mesh");
      if (keyword == "f" && words > kMaxCorners)
        billboard::refuse(fmt::format("line {}", line),
                          fmt::format("a face has more than the limit of {} corners", kMaxCorners));
      if (keyword == "usemtl") return void(statements += fmt::format("usemtl {}\n", number_of(rest)));
      if (keyword == "mtllib") return add_libraries(rest);
      statements.append(keyword).append(" ").append(rest).append("\n");
    });
  }

  std::string statements, materials;

 private:
  std::size_t number_of(std::string_view material) {
    return numbers_.try_emplace(std::string(material), numbers_.size()).first->second;
  }

  void add_libraries(std::string_view names) {
    statements += "mtllib all\n";
    if (is_there(find_beside(folder_, std::string(names)))) return add_library(std::string(names));
    std::istringstream words{std::string(names)};
    for (std::string name; words >> name;) add_library(name);
  }

  void add_library(const std::string& name) {
    const fs::path path = find_beside(folder_, name);
    if (std::find(log_.sources.begin(), log_.sources.end(), path) != log_.sources.end()) return;
    log_.sources.push_back(path);
    if (!is_there(path))
      return log_.notices.push_back(fmt::format("{} is missing, so its materials are white", excerpt(name)));
    in_file(path, [&] {
      const std::string text = read_file(path, kMaxLibraryBytes);
      for_each_statement(without_byte_order_mark(text),
                         [&](std::size_t line, std::string_view keyword, std::string_view rest) {
                           const std::string lowered = lower_case(keyword);
                           if (lowered == "kd" || lowered == "d")
                             check_numbers(line, keyword, rest, lowered == "d" ? 1 : 3);
                           if (lowered == "newmtl") {
                             spend(3.0 * sizeof(tinyobj::material_t), "its materials");
                             materials += fmt::format("newmtl {}\nKd 1 1 1\n", number_of(rest));
                           }
                           for (const std::string_view known : {"Kd", "d", "map_Kd", "map_d"}) {
                             if (lowered == lower_case(known))
                               materials += fmt::format("{} {}\n", known, rest);
                           }
                         });
    });
  }

  static constexpr std::size_t kMaxLibraryBytes = std::size_t{64} << 20;
  /// Cutting a face into triangles takes the square of their number.
  static constexpr int kMaxCorners = 4096;
  std::map<std::string, std::size_t> numbers_;
  fs::path folder_;
  MeshLog& log_;
};

std::uint8_t level_of(double share) {
  return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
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

class Textures {
 public:
  Textures(fs::path folder, MeshLog& log) : folder_(std::move(folder)), log_(log) {}

  MeshPart part_of(const tinyobj::material_t& material) {
    MeshPart part{.color = {255, 255, 255, level_of(material.dissolve)}};
    // Exporters write a grey Kd beside a texture, and do not mean it to darken that.
    if (material.diffuse_texname.empty())
      part.color = {level_of(material.diffuse[0]), level_of(material.diffuse[1]),
                    level_of(material.diffuse[2]), part.color.a};
    if (material.diffuse_texopt.clamp) part.wrap = {Wrap::kClamp, Wrap::kClamp};
    auto& [texture, masks] = textures_[{material.diffuse_texname, material.alpha_texname}];
    const bool is_new = !texture;
    if (!texture && !material.alpha_texname.empty()) {
      const Image mask = load(material.alpha_texname);
      texture = std::make_shared<Image>(with_mask(
          material.diffuse_texname.empty() ? Image(mask.width(), mask.height(), {255, 255, 255, 255})
                                           : load(material.diffuse_texname),
          mask));
    }
    if (!texture && !material.diffuse_texname.empty())
      texture = std::make_shared<Image>(load(material.diffuse_texname));
    if (is_new) masks = texture && has_holes(*texture);
    part.texture = texture;
    part.alpha = part.color.a < 255 ? MeshAlpha::kBlend : masks ? MeshAlpha::kMask : MeshAlpha::kOpaque;
    return part;
  }

 private:
  Image load(const std::string& name) {
    return load_image(log_.sources.emplace_back(find_beside(folder_, name)));
  }

  struct Loaded {
    std::shared_ptr<const Image> texture;
    bool masks = false;
  };

  fs::path folder_;
  MeshLog& log_;
  std::map<std::pair<std::string, std::string>, Loaded> textures_;
};

MeshVertex vertex_of(const tinyobj::index_t& corner, const tinyobj::attrib_t& data,
                     const tinyobj::texture_option_t& mapping) {
  const auto row = [](const std::vector<double>& table, int index, std::size_t width, std::string_view name) {
    if (index < 0 || index * width >= table.size())
      throw InputError(
          fmt::format("a face's index is out of range for {} `{}` lines", table.size() / width, name));
    return &table[index * width];
  };
  const double* position = row(data.vertices, corner.vertex_index, 3, "v");
  const double* color = row(data.colors, corner.vertex_index, 3, "v");
  MeshVertex vertex{.position = {position[0], position[1], position[2]},
                    .color = {level_of(color[0]), level_of(color[1]), level_of(color[2]), 255}};
  if (corner.normal_index != -1)
    std::copy_n(row(data.normals, corner.normal_index, 3, "vn"), 3, vertex.normal.begin());
  for (std::size_t k = 0; k < 2 && corner.texcoord_index != -1; ++k)
    vertex.uv[k] = static_cast<float>(
        row(data.texcoords, corner.texcoord_index, 2, "vt")[k] * mapping.scale[k] + mapping.origin_offset[k]);
  return vertex;
}

}  // namespace

TriangleMesh read_obj(const fs::path& path, std::string_view text, MeshLog& log) {
  Screened screened(path, text, log);
  tinyobj::ObjReader reader;
  const bool parsed = reader.ParseFromString(screened.statements, screened.materials);
  if (!parsed || contains(reader.Warning(), "invalid vertex index"))
    throw InputError("a face's index is out of range: " +
                     without_controls(parsed ? fmt::format("there are {} `v` lines",
                                                           reader.GetAttrib().vertices.size() / 3)
                                             : reader.Error().substr(0, reader.Error().find('\n'))));
  tinyobj::attrib_t data = reader.GetAttrib();
  // Some scanners write colours from 0 to 255.
  if (std::any_of(data.colors.begin(), data.colors.end(), [](double value) { return value > 2; })) {
    for (double& value : data.colors) value /= 255;
  }

  Textures textures(path.parent_path(), log);
  const tinyobj::texture_option_t unchanged = [] {
    tinyobj::texture_option_t option{};
    std::fill_n(option.scale, 3, 1);
    return option;
  }();
  TriangleMesh mesh;
  std::map<int, std::size_t> part_of_material;
  std::map<std::array<int, 4>, std::uint32_t> known_vertices;
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    for (std::size_t k = 0; k < shape.mesh.indices.size(); ++k) {
      const int material = shape.mesh.material_ids[k / 3];
      const auto [entry, is_new_part] = part_of_material.try_emplace(material, mesh.parts.size());
      if (is_new_part)
        mesh.parts.push_back(material < 0 ? MeshPart() : textures.part_of(reader.GetMaterials()[material]));
      MeshPart& part = mesh.parts[entry->second];
      const tinyobj::index_t& corner = shape.mesh.indices[k];
      const auto [vertex, is_new] = known_vertices.try_emplace(
          {corner.vertex_index, corner.texcoord_index, corner.normal_index, material}, part.vertices.size());
      if (is_new)
        part.vertices.push_back(vertex_of(
            corner, data, material < 0 ? unchanged : reader.GetMaterials()[material].diffuse_texopt));
      part.indices.push_back(vertex->second);
    }
  }
  if (part_of_material.contains(-1) && !screened.materials.empty() &&
      contains(reader.Warning(), "not found in .mtl"))
    log.notices.emplace_back("a `usemtl` names a material that no library has, so its faces are white");
  return mesh;
}

}  // namespace placard::io
