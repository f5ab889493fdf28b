#include "bench/workloads/meshes.h"

#include <fmt/format.h>

#include "placard/files.h"

namespace placard::scenes {

MeshPart sheet_of(int columns, int rows, const std::function<MeshVertex(double, double)>& vertex_at,
                  double sea_level) {
  MeshPart part;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const std::size_t last = part.vertices.size();
      part.vertices.push_back(vertex_at(1.0 * column / columns, 1.0 * row / rows));
      if (row == 0 || column == 0) continue;
      const std::array corners{
          last - columns - 2, last - columns - 1, last, last - columns - 2, last, last - 1};
      if (std::any_of(corners.begin(), corners.end(),
                      [&](std::size_t k) { return part.vertices[k].position.y > sea_level; }))
        part.indices.insert(part.indices.end(), corners.begin(), corners.end());
    }
  }
  return part;
}

void save_obj(const MeshPart& part, const std::filesystem::path& path) {
  std::string text;
  const auto out = std::back_inserter(text);
  if (part.texture) {
    const std::string name = path.stem().string();
    save_image(*part.texture, path.parent_path() / (name + ".png"));
    save_file(fmt::format("newmtl surface\nmap_Kd {}.png\n", name), path.parent_path() / (name + ".mtl"));
    fmt::format_to(out, "mtllib {}.mtl\nusemtl surface\n", name);
  }
  for (const auto& [position, normal, uv, color] : part.vertices) {
    fmt::format_to(out, "v {:.3f} {:.3f} {:.3f} {:.3f} {:.3f} {:.3f}\nvn {:.3f}\n", position.x, position.y,
                   position.z, color.r / 255.0, color.g / 255.0, color.b / 255.0, fmt::join(normal, " "));
    if (part.texture) fmt::format_to(out, "vt {:.4f}\n", fmt::join(uv, " "));
  }
  for (std::size_t k = 0; k < part.indices.size(); ++k) {
    const std::uint32_t number = part.indices[k] + 1;
    fmt::format_to(out, "{} {}/{}/{}{}", k % 3 == 0 ? "f" : "", number,
                   part.texture ? std::to_string(number) : "", number, k % 3 == 2 ? "\n" : "");
  }
  save_file(text, path);
}

}  // namespace placard::scenes
