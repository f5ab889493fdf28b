// An OBJ file is gone through three times: to count its triangles, so that too many are refused before any
// memory is taken; for its vertices and libraries, which a face may come before; and for its faces.

#include <charconv>
#include <utility>

#include "base/io/confinement.h"
#include "base/io/signatures.h"
#include "billboard/formats/memory_costs.h"
#include "billboard/formats/mesh/corner_map.h"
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

/// The statements that come by the million. The first three are in the order of a corner's indices.
enum Statement { kPosition, kUv, kNormal, kFace, kOtherStatement };

Statement statement_of(std::string_view keyword) {
  if (keyword.size() == 1) return keyword[0] == 'v' ? kPosition : keyword[0] == 'f' ? kFace : kOtherStatement;
  if (keyword.size() != 2 || keyword[0] != 'v') return kOtherStatement;
  return keyword[1] == 't' ? kUv : keyword[1] == 'n' ? kNormal : kOtherStatement;
}

/// The text has no blanks at either end.
std::size_t count_words(std::string_view text) {
  std::uint32_t gaps = 0;
  for (std::size_t k = 1; k < text.size(); ++k)
    gaps += static_cast<int>(is_blank(text[k - 1])) & static_cast<int>(!is_blank(text[k]));
  return text.empty() ? 0 : gaps + 1;
}

struct ObjSize {
  std::array<std::size_t, kOtherStatement + 1> lines{};
  std::size_t triangles = 0;
};

ObjSize checked_size(std::string_view text) {
  ObjSize size;
  std::size_t vertex_lines = 0;
  Statements(text).for_each([&](std::string_view keyword, std::string_view rest) {
    if (keyword.starts_with('v') && ++vertex_lines > 9 * kMaxTriangles)
      throw InputError(
          fmt::format("has more vertices than the limit of {} triangles can use", kMaxTriangles));
    const Statement statement = statement_of(keyword);
    ++size.lines[statement];
    if (statement != kFace) return;
    const std::size_t corners = count_words(rest);
    if (corners < 3 || corners > kMaxCorners)
      throw InputError(fmt::format("a face has {} corners, but must have from 3 to the limit of {}", corners,
                                   kMaxCorners));
    billboard::validate_triangle_count(size.triangles += corners - 2);
  });
  // A position takes its coordinates, its colour, and an entry in each of two CornerMaps.
  constexpr double kBytesPerVertexLine = 136;
  spend(kBytesPerTriangle * static_cast<double>(size.triangles) +
            kBytesPerVertexLine * static_cast<double>(vertex_lines),
        "the mesh");
  return size;
}

class ObjReader {
 public:
  ObjReader(const std::filesystem::path& folder, const ObjSize& size, Notices& notices)
      : size_(size),
        materials_(folder, notices),
        vertex_numbers_(size.lines[kPosition]),
        smooth_sums_(size.lines[kPosition]) {
    positions_.reserve(size.lines[kPosition]);
    uvs_.reserve(size.lines[kUv]);
    normals_.reserve(size.lines[kNormal]);
  }

  TriangleMesh read(std::string_view text) && {
    Statements(text).for_each(
        [&](std::string_view keyword, std::string_view rest) { read_vertex_data(keyword, rest); });
    Statements(text).for_each(
        [&](std::string_view keyword, std::string_view rest) { read_face_data(keyword, rest); });
    vertex_numbers_.for_each([&](const CornerKey& key, std::uint32_t number) {
      if (key.smoothing_group == 0) return;
      const auto& [normal, area] = smooth_sums_.find_or_add(smoothing_key(key)).first;
      // The two sides of a sheet cancel, and then each triangle keeps its own normal.
      if (length(normal) <= 1e-6 * area) return;
      const auto [x, y, z] = unit(normal);
      mesh_.parts[key.part].vertices[number].normal = {static_cast<float>(x), static_cast<float>(y),
                                                       static_cast<float>(z)};
    });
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
    const Statement statement = statement_of(keyword);
    std::array<double, 6> numbers{};
    if (statement == kPosition) {
      const bool has_color = read_numbers(keyword, rest, 3, numbers) >= 6;
      positions_.push_back({numbers[0], numbers[1], numbers[2]});
      if (!has_color) return;
      colors_.reserve(size_.lines[kPosition]);
      colors_.resize(positions_.size() - 1);
      colors_.emplace_back(Vec3{numbers[3], numbers[4], numbers[5]});
      // Some scanners write colours from 0 to 255.
      if (std::max({numbers[3], numbers[4], numbers[5]}) > 2) full_color_ = 255;
    } else if (statement == kUv) {
      read_numbers(keyword, rest, 1, numbers);
      uvs_.push_back({numbers[0], numbers[1]});
    } else if (statement == kNormal) {
      read_numbers(keyword, rest, 3, numbers);
      base::check_vector(keyword, {numbers[0], numbers[1], numbers[2]});
      normals_.push_back(
          {static_cast<float>(numbers[0]), static_cast<float>(numbers[1]), static_cast<float>(numbers[2])});
    } else if (keyword == "mtllib") {
      materials_.add_libraries(rest);
    }
  }

  void read_face_data(std::string_view keyword, std::string_view rest) {
    const Statement statement = statement_of(keyword);
    if (statement == kFace) {
      add_face(rest);
    } else if (statement != kOtherStatement) {
      ++lines_so_far_[statement];
    } else if (keyword == "usemtl") {
      material_ = materials_.find(rest);
    } else if (keyword == "s") {
      const std::string group = lower_case(rest);
      const bool is_flat = group.empty() || group == "off" || group == "0" || group == "null";
      smoothing_group_ =
          is_flat ? 0 : smoothing_groups_.try_emplace(group, smoothing_groups_.size() + 1).first->second;
    }
  }

  /// Takes off a word such as `7`, `7/2`, `7//3` or `7/2/3`. A negative number counts back from the face.
  [[nodiscard]] CornerKey take_corner(std::string_view& words) const {
    std::array<std::int32_t, 3> indices{CornerKey::kNone, CornerKey::kNone, CornerKey::kNone};
    const char* end = words.data() + words.size();
    const char* at = words.data() + (words.starts_with('+') ? 1 : 0);
    for (std::size_t k = 0; k < 3; ++k) {
      std::int64_t number = 0;
      at = std::from_chars(at, end, number).ptr;
      if (!is_between_words({at, end}) && *at++ != '/')
        throw InputError(fmt::format("a face's corner must be whole numbers, as in 7/2/3, but is {}",
                                     excerpt(take_word(words))));
      if (number == 0 && k > 0) continue;
      const std::int64_t index = number < 0 ? lines_so_far_[k] + number : number - 1;
      if (index < 0 || std::cmp_greater_equal(index, size_.lines[k]))
        throw InputError(fmt::format("a face's index {} is out of range for {} `{}` lines",
                                     excerpt(take_word(words)), size_.lines[k],
                                     std::array{"v", "vt", "vn"}[k]));
      indices[k] = static_cast<std::int32_t>(index);
    }
    words = {at, end};
    take_word(words);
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

  void add_part() {
    MeshPart& part =
        mesh_.parts.emplace_back(material_ != nullptr ? materials_.part_of(*material_) : MeshPart());
    // The first part is often the only one, and room that is never filled takes no memory.
    if (mesh_.parts.size() > 1) return;
    base::reserve_huge_pages(part.vertices, std::min(positions_.size(), 3 * size_.triangles));
    base::reserve_huge_pages(part.indices, 3 * size_.triangles);
  }

  void add_face(std::string_view words) {
    const auto [entry, is_new_part] = part_numbers_.try_emplace(material_, mesh_.parts.size());
    if (is_new_part) add_part();
    MeshPart& part = mesh_.parts[entry->second];

    keys_.clear();
    points_.clear();
    while (!words.empty()) {
      keys_.push_back(take_corner(words));
      keys_.back().part = entry->second;
      points_.push_back(positions_[keys_.back().position]);
    }
    billboard::triangulate_polygon(points_, triangles_);
    for (const std::uint32_t corner : triangles_) {
      const auto [vertex, is_new] = vertex_numbers_.find_or_add(keys_[corner], part.vertices.size());
      if (is_new) part.vertices.push_back(vertex_of(keys_[corner]));
      part.indices.push_back(vertex);
    }
    if (std::all_of(keys_.begin(), keys_.end(),
                    [](const CornerKey& key) { return key.smoothing_group == 0; }))
      return;
    const Vec3 normal = billboard::polygon_normal(points_);
    for (const CornerKey& key : keys_) {
      SmoothSum& sum = smooth_sums_.find_or_add(smoothing_key(key)).first;
      sum = {sum.normal + normal, sum.area + length(normal)};
    }
  }

  ObjSize size_;
  Materials materials_;
  base::LargeVector<Vec3> positions_;
  /// The positions' colours. The list ends with the last position that has one.
  base::LargeVector<std::optional<Vec3>> colors_;
  double full_color_ = 1;
  base::LargeVector<std::array<double, 2>> uvs_;
  base::LargeVector<std::array<float, 3>> normals_;

  std::array<std::int64_t, 3> lines_so_far_{};
  const Material* material_ = nullptr;
  std::int32_t smoothing_group_ = 0;
  std::map<std::string, std::int32_t> smoothing_groups_;
  std::map<const Material*, std::int32_t> part_numbers_;
  CornerMap<std::uint32_t> vertex_numbers_;
  /// For each position in each smoothing group, its faces' normals, weighted by their areas.
  CornerMap<SmoothSum> smooth_sums_;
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
  return wavefront::ObjReader(path.parent_path(), wavefront::checked_size(text), notices).read(text);
}

}  // namespace placard::io
