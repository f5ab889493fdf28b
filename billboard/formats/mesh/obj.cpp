// An OBJ file is gone through three times: to count its triangles, so that too many are refused before any
// memory is taken; for its vertices and libraries, which a face may come before; and for its faces.

#include <charconv>
#include <unordered_map>
#include <utility>

#include "base/io/confinement.h"
#include "base/io/signatures.h"
#include "billboard/formats/memory_costs.h"
#include "billboard/formats/mesh/mtl.h"
#include "billboard/formats/mesh/polygon.h"
#include "billboard/formats/mesh/readers.h"
#include "billboard/formats/mesh/wavefront.h"
#include "billboard/scene/validate.h"

namespace placard::io {
namespace wavefront {
namespace {

/// Triangulating a face takes time by the square of its corners.
constexpr std::size_t kMaxCorners = 4096;

void check_size(std::string_view text) {
  std::size_t triangles = 0;
  std::size_t vertex_lines = 0;
  Statements(text).for_each([&](std::string_view keyword, std::string_view rest) {
    if (keyword.starts_with('v') && ++vertex_lines > 9 * kMaxTriangles)
      throw InputError(
          fmt::format("has more vertices than the limit of {} triangles can use", kMaxTriangles));
    if (keyword != "f") return;
    std::size_t corners = 0;
    while (!take_word(rest).empty()) ++corners;
    if (corners < 3 || corners > kMaxCorners)
      throw InputError(fmt::format("a face has {} corners, but must have from 3 to the limit of {}", corners,
                                   kMaxCorners));
    billboard::validate_triangle_count(triangles += corners - 2);
  });
  constexpr double kBytesPerVertexLine = 128;
  spend(kBytesPerTriangle * static_cast<double>(triangles) +
            kBytesPerVertexLine * static_cast<double>(vertex_lines),
        "the mesh");
}

/// What makes one vertex of a part.
struct CornerKey {
  static constexpr std::int32_t kNone = -1;

  std::int32_t position = kNone, uv = kNone, normal = kNone;
  std::int32_t smoothing_group = 0;  ///< 0 for a corner that has a normal, or that is flat.
  std::int32_t part = 0;

  bool operator==(const CornerKey&) const = default;
};

struct HashCornerKey {
  std::size_t operator()(const CornerKey& key) const noexcept {
    // The position goes in as it is, since neighbouring faces use neighbouring ones.
    std::size_t hash = 0;
    for (const std::int32_t index : {key.uv, key.normal, key.smoothing_group, key.part})
      hash = hash * 1000003 + index;
    return hash * 1000003 + key.position;
  }
};

class ObjReader {
 public:
  ObjReader(const std::filesystem::path& folder, Notices& notices) : materials_(folder, notices) {}

  TriangleMesh read(std::string_view text) && {
    Statements(text).for_each(
        [&](std::string_view keyword, std::string_view rest) { read_vertex_data(keyword, rest); });
    vertex_numbers_.reserve(positions_.size());
    Statements(text).for_each(
        [&](std::string_view keyword, std::string_view rest) { read_face_data(keyword, rest); });
    for (const auto& [key, number] : vertex_numbers_) {
      if (key.smoothing_group == 0) continue;
      const auto& [normal, area] = smooth_sums_.at(smoothing_key(key));
      // The two sides of a sheet cancel, and then each triangle keeps its own normal.
      if (length(normal) <= 1e-6 * area) continue;
      const auto [x, y, z] = unit(normal);
      mesh_.parts[key.part].vertices[number].normal = {static_cast<float>(x), static_cast<float>(y),
                                                       static_cast<float>(z)};
    }
    return std::move(mesh_);
  }

 private:
  struct SmoothSum {
    Vec3 normal;
    double area = 0;
  };

  static CornerKey smoothing_key(const CornerKey& key) {
    return {.position = key.position, .smoothing_group = key.smoothing_group};
  }

  void read_vertex_data(std::string_view keyword, std::string_view rest) {
    std::array<double, 6> numbers{};
    if (keyword == "v") {
      const bool has_color = read_numbers(keyword, rest, 3, numbers) >= 6;
      positions_.push_back({numbers[0], numbers[1], numbers[2]});
      if (!has_color) return;
      colors_.resize(positions_.size());
      colors_.back() = {numbers[3], numbers[4], numbers[5]};
      // Some scanners write colours from 0 to 255.
      if (std::max({numbers[3], numbers[4], numbers[5]}) > 2) full_color_ = 255;
    } else if (keyword == "vt") {
      read_numbers(keyword, rest, 1, numbers);
      uvs_.push_back({numbers[0], numbers[1]});
    } else if (keyword == "vn") {
      read_numbers(keyword, rest, 3, numbers);
      base::check_vector(keyword, {numbers[0], numbers[1], numbers[2]});
      normals_.push_back(
          {static_cast<float>(numbers[0]), static_cast<float>(numbers[1]), static_cast<float>(numbers[2])});
    } else if (keyword == "mtllib") {
      materials_.add_libraries(rest);
    }
  }

  void read_face_data(std::string_view keyword, std::string_view rest) {
    if (keyword == "f") {
      add_face(rest);
    } else if (keyword == "v" || keyword == "vt" || keyword == "vn") {
      ++lines_so_far_[keyword == "v" ? 0 : keyword == "vt" ? 1 : 2];
    } else if (keyword == "usemtl") {
      material_ = materials_.find(rest);
    } else if (keyword == "s") {
      const std::string group = lower_case(rest);
      const bool is_flat = group.empty() || group == "off" || group == "0" || group == "null";
      smoothing_group_ =
          is_flat ? 0 : smoothing_groups_.try_emplace(group, smoothing_groups_.size() + 1).first->second;
    }
  }

  /// As in `7`, `7/2`, `7//3` or `7/2/3`. A negative number counts back from the face.
  [[nodiscard]] CornerKey read_corner(std::string_view word) const {
    const std::array<std::size_t, 3> counts{positions_.size(), uvs_.size(), normals_.size()};
    std::array<std::int32_t, 3> indices{CornerKey::kNone, CornerKey::kNone, CornerKey::kNone};
    std::string_view rest = word.substr(word.starts_with('+') ? 1 : 0);
    for (std::size_t k = 0; k < 3; ++k) {
      std::int64_t number = 0;
      rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), number).ptr - rest.data());
      if (!rest.empty() && !rest.starts_with('/'))
        throw InputError(
            fmt::format("a face's corner must be whole numbers, as in 7/2/3, but is {}", excerpt(word)));
      if (!rest.empty()) rest.remove_prefix(1);
      if (number == 0 && k > 0) continue;
      const std::int64_t index = number < 0 ? lines_so_far_[k] + number : number - 1;
      if (index < 0 || std::cmp_greater_equal(index, counts[k]))
        throw InputError(fmt::format("a face's index {} is out of range for {} `{}` lines", excerpt(word),
                                     counts[k], std::array{"v", "vt", "vn"}[k]));
      indices[k] = static_cast<std::int32_t>(index);
    }
    return {indices[0], indices[1], indices[2], indices[2] == CornerKey::kNone ? smoothing_group_ : 0};
  }

  [[nodiscard]] MeshVertex vertex_of(const CornerKey& key) const {
    MeshVertex vertex{positions_[key.position]};
    if (std::cmp_less(key.position, colors_.size()) && colors_[key.position]) {
      const auto [r, g, b] = *colors_[key.position] / full_color_;
      vertex.color = {level_of(r), level_of(g), level_of(b), 255};
    }
    if (key.normal != CornerKey::kNone) vertex.normal = normals_[key.normal];
    static const TextureMap plain;
    const TextureMap& map = material_ != nullptr ? material_->main_map() : plain;
    for (std::size_t k = 0; k < 2 && key.uv != CornerKey::kNone; ++k) {
      const double coordinate = uvs_[key.uv][k] * map.scale[k] + map.offset[k];
      base::check_number("vt", coordinate);
      vertex.uv[k] = static_cast<float>(coordinate);
    }
    return vertex;
  }

  void add_face(std::string_view words) {
    const auto [entry, is_new_part] = part_numbers_.try_emplace(material_, mesh_.parts.size());
    if (is_new_part)
      mesh_.parts.push_back(material_ != nullptr ? materials_.part_of(*material_) : MeshPart());
    MeshPart& part = mesh_.parts[entry->second];

    keys_.clear();
    points_.clear();
    while (!words.empty()) {
      keys_.push_back(read_corner(take_word(words)));
      keys_.back().part = entry->second;
      points_.push_back(positions_[keys_.back().position]);
    }
    billboard::triangulate_polygon(points_, triangles_);
    for (const std::uint32_t corner : triangles_) {
      const auto [vertex, is_new] = vertex_numbers_.try_emplace(keys_[corner], part.vertices.size());
      if (is_new) part.vertices.push_back(vertex_of(keys_[corner]));
      part.indices.push_back(vertex->second);
    }
    if (std::all_of(keys_.begin(), keys_.end(),
                    [](const CornerKey& key) { return key.smoothing_group == 0; }))
      return;
    const Vec3 normal = billboard::polygon_normal(points_);
    for (const CornerKey& key : keys_) {
      SmoothSum& sum = smooth_sums_[smoothing_key(key)];
      sum = {sum.normal + normal, sum.area + length(normal)};
    }
  }

  Materials materials_;
  std::vector<Vec3> positions_;
  std::vector<std::optional<Vec3>>
      colors_;  ///< The positions' colours. The list ends with the last position that has one.
  double full_color_ = 1;
  std::vector<std::array<double, 2>> uvs_;
  std::vector<std::array<float, 3>> normals_;

  std::array<std::int64_t, 3> lines_so_far_{};
  const Material* material_ = nullptr;
  std::int32_t smoothing_group_ = 0;
  std::map<std::string, std::int32_t> smoothing_groups_;
  std::map<const Material*, std::int32_t> part_numbers_;
  std::unordered_map<CornerKey, std::uint32_t, HashCornerKey> vertex_numbers_;
  /// For each position in each smoothing group, its faces' normals, weighted by their areas.
  std::unordered_map<CornerKey, SmoothSum, HashCornerKey> smooth_sums_;
  TriangleMesh mesh_;

  // These are kept from face to face only for their memory.
  std::vector<CornerKey> keys_;
  std::vector<Vec3> points_;
  std::vector<std::uint32_t> triangles_;
};

}  // namespace
}  // namespace wavefront

TriangleMesh read_obj(const std::filesystem::path& path, std::string_view text, Notices& notices) {
  if (text.find('\0') != std::string_view::npos) {
    refuse_by_format(text, "an OBJ file must be UTF-8 text");
    throw InputError("is not UTF-8 text; save it as that");
  }
  wavefront::check_size(text);
  return wavefront::ObjReader(path.parent_path(), notices).read(text);
}

}  // namespace placard::io
