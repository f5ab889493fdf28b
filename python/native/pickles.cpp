// Each struct is taken apart by a structured binding, so that a new member cannot be forgotten here.

#include <fmt/core.h>

#include "placard/documents.h"
#include "placard/error.h"
#include "python/native/pickles.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

namespace placard {

template <class T, class... Types>
concept OneOf = (std::is_same_v<T, Types> || ...);

/// These hold no pointers, so their bytes are their value.
template <class Archive,
          OneOf<Vec3, Color, Instance, AtlasRect, Lossless, MeshVertex, LookAt, CameraMatrices, Light, Fog> T>
void serialize(Archive& archive, T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  archive(cereal::binary_data(&value, sizeof value));
}

template <class Archive>
void serialize(Archive& archive, Image& image) {
  int width = image.width();
  int height = image.height();
  archive(width, height);
  if constexpr (Archive::is_loading::value) image = Image(width, height);
  archive(cereal::binary_data(image.pixels().data(), image.pixels().size_bytes()));
}

template <class Archive>
void serialize(Archive& archive, CutoutMesh& value) {
  auto& [vertices, indices] = value;
  archive(vertices, indices);
}

template <class Archive>
void serialize(Archive& archive, Asset& value) {
  auto& [texture, mips, normals, images, frames, width, height, bottom, vertices, indices, meshes, lossless,
         cutoff, prepare, color, hue, pivots, prepare_is_required] = value;
  archive(texture, mips, normals, images, frames, width, height, bottom, vertices, indices, meshes, lossless,
          cutoff, prepare, color, hue, pivots, prepare_is_required);
}

template <class Archive>
void serialize(Archive& archive, MeshPart& value) {
  auto& [vertices, indices, texture, wrap, nearest, color, alpha, cutoff, double_sided, lit, emission,
         emission_strength, emission_texture] = value;
  archive(vertices, indices, texture, wrap, nearest, color, alpha, cutoff, double_sided, lit, emission,
          emission_strength, emission_texture);
}

template <class Archive>
void serialize(Archive& archive, TriangleMesh& value) {
  auto& [parts] = value;
  archive(parts);
}

template <class Archive>
void serialize(Archive& archive, Layer& value) {
  auto& [asset, instances, facing, axis, units, geometry, filter, lod, lod_bias, alpha, cutoff, cross_fade,
         lit, fogged, mesh, mesh_within, anchor, on_top, anchors_at_pivots, tests_blended_parts, name, rows,
         snap] = value;
  archive(asset, instances, facing, axis, units, geometry, filter, lod, lod_bias, alpha, cutoff, cross_fade,
          lit, fogged, mesh, mesh_within, anchor, on_top, anchors_at_pivots, tests_blended_parts, name, rows,
          snap);
}

template <class Archive>
void serialize(Archive& archive, Scene& value) {
  auto& [width, height, background, cameras, layers, light, fog, srgb, supersample, background_image,
         max_threads] = value;
  archive(width, height, background, cameras, layers, light, fog, srgb, supersample, background_image,
          max_threads);
}

template <class Archive>
void serialize(Archive& archive, SceneDocument& document) {
  archive(document.scene, document.left_handed);
}

namespace python {

/// The structs' sizes are part of the stamp, since their layout may change while the version number does not.
const std::string kStamp =
    fmt::format("placard {} {} {} {}", PLACARD_VERSION, sizeof(Scene), sizeof(Layer), sizeof(Asset));

template <class T>
std::string to_bytes(const T& value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(kStamp, value);
  return std::move(bytes).str();
}

template <class T>
T from_bytes(const std::string& bytes) try {
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive archive(stream);
  std::string stamp;
  archive(stamp);
  if (stamp != kStamp)
    throw InputError("this pickle is from another release of Placard; load the scene's own files");
  T value;
  archive(value);
  return value;
} catch (const cereal::Exception&) {
  throw InputError("this pickle is truncated");
}

template std::string to_bytes(const Asset&);
template std::string to_bytes(const SceneDocument&);
template Asset from_bytes(const std::string&);
template SceneDocument from_bytes(const std::string&);

}  // namespace python
}  // namespace placard
