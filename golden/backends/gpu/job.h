#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "billboard/scene/shape.h"
#include "billboard/scene/view.h"
#include "golden/shared/render_state.h"
#include "placard/backend.h"
#include "raster/texture/material.h"

// A scene as the textures, state, buffers and draws of any graphics API. A back end only hands these over.
// Clip y points down, so that rows are read back from the top.

namespace placard::gpu {

/// An array texture. Each level holds its slices one after another, with rows from the bottom.
struct Texture {
  int width = 1;
  int height = 1;
  int slices = 1;
  std::vector<std::vector<Color>> levels{};
  bool generates_mips = false;  ///< Whether the device replaces the levels below the first with its own.
};

/// One program, texture and state. A layer needs one for each size of its textures.
struct Pass {
  /// The shaders' constants, by their names in common.glsl.
  std::vector<std::pair<std::string_view, std::int32_t>> switches;
  Texture texture;
  Texture normals{};  ///< It has no levels unless the pass uses a normal texture. It is never sRGB.
  bool srgb_texture = false;
  bool linear_texels = true;
  bool linear_levels = true;
  std::array<Wrap, 2> wrap{Wrap::kClamp, Wrap::kClamp};
  bool wins_ties = false;  ///< Whether the depth test passes at equal depth.
  bool writes_depth = true;
  AlphaMode blending = AlphaMode::kTest;
  bool premultiplied = false;  ///< Whether the shader's colour is blended without being multiplied by alpha.
  bool alpha_to_coverage = false;
  int anisotropy = 1;
  float lod_offset = 0;
  float cutoff = 0;
  std::vector<std::array<float, 4>> images{};  ///< The shaders' `images`.
  raster::Shading shading{};
  bool mesh = false;  ///< Only OpenGL draws these, with shaders and vertices of their own.
  bool culls_backs = false;
};

struct MeshVertex {
  std::array<float, 3> position, normal;
  std::array<float, 2> uv;
  std::array<float, 4> color;
};

/// A layer's mesh, with a pass for each part.
struct MeshSetup {
  std::size_t layer, first_pass;
  billboard::Shape shape;
  Vec3 origin;
  std::vector<std::vector<std::uint32_t>> part_indices;
};

/// A layer's billboards. It has no passes if there are none.
struct LayerSetup {
  billboard::Shape shape;
  std::size_t first_pass, pass_count;
  std::vector<CutoutMesh> meshes;  ///< The quad, and then those of the cutout.
  /// It has an atlas only where billboards differ in their mesh.
  raster::Material fill;
};

struct Options {
  Conventions conventions{};
  std::optional<Geometry> geometry{};  ///< Overrides every layer's.
  bool instanced = true;               ///< Otherwise each billboard has its own vertices.
  bool depth_from_minus_one =
      false;  ///< Set it for an API whose depth runs only from -1 to 1, and so cannot be reversed.
  LodFormula lod_formula = LodFormula::kDriver;
  Pipeline pipeline{};
};

/// What does not depend on the camera.
struct Setup {
  int width, height;  ///< The target's, which is the picture's times `supersample`.
  int supersample;
  Options options;
  golden::RenderState state;
  Color background;
  bool float_target;  ///< RGBA32F with premultiplied colour, in place of RGBA8.
  std::array<float, 4> clear_color;
  std::string vertex_shader, fragment_shader;
  std::vector<LayerSetup> layers{};
  std::vector<Pass> passes{};
  std::vector<MeshSetup> meshes{};
  std::vector<MeshVertex> mesh_vertices{};
  std::optional<std::size_t> backdrop_pass{};  ///< It draws the background image.
};

struct Instance {
  /// The position minus the eye; and the image, or -1 to select by view, plus half of the share of the hue.
  std::array<float, 4> position_image;
  std::array<float, 4> yaw_roll_scale;
  Color tint;
};

/// The shaders' uniform block, up to its `images`.
struct Uniforms {
  std::array<std::array<float, 4>, 4> view_projection;  ///< Columns.
  std::array<std::array<float, 4>, 3> camera;
  std::array<float, 4> axis_pixel_size, size_perspective, lod_offset_cutoff_anchor, asset_color, hue;
  std::array<float, 4> toward_light, ambient_fog_start, direct_fog_per_depth, fog_color, frame_size;
};

struct Draw {
  std::uint32_t pass, first_index, index_count, first_instance, instance_count;
  bool mirrored = false;      ///< Whether a mesh's fronts are clockwise.
  bool clears_depth = false;  ///< Whether the depth buffer is cleared first, for the layers on top.
};

struct Frame {
  std::vector<Uniforms> uniforms;  ///< For each pass.
  std::vector<std::array<float, 2>> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<Instance> instances;  ///< Unless drawing is instanced, one for each vertex.
  std::vector<Draw> draws;
  std::vector<Instance> mesh_instances;
};

struct Job {
  std::shared_ptr<const Setup> setup;
  Frame frame;
  /// If set, the frame is drawn once to warm up, and then timed for about this long.
  std::optional<double> timed_seconds{};
};

/// Timing goes on until it has had its seconds and this many samples, unless those take kPatience times as
/// long.
inline constexpr std::size_t kLeastSamples = 3;
inline constexpr double kPatience = 5;
inline constexpr std::size_t kMostSamples = 200;

struct Drawn {
  Image picture;
  std::vector<double> clock_ms{};  ///< From the first command until the device has finished.
  std::vector<double> query_ms{};  ///< By the device's own timer, if it has one.
};

/// Calls `draw` as often as a job with these seconds asks. It returns the device's timer's milliseconds, if
/// it can.
void draw_timed(std::optional<double> seconds, const std::function<std::optional<double>()>& draw,
                Drawn& drawn);

/// The sampler, state and switches that billboards and meshes have alike.
Pass pass_of(const Layer& layer, const raster::Material& settings, const raster::Shading& shading,
             const golden::RenderState& state);
void add_slice(const raster::MipChain& chain, Texture& texture);

Setup setup_of(const Scene& scene, Options options);
Instance instance_of(const placard::Instance& instance, const Asset& asset, const billboard::Shape& shape,
                     const Vec3& eye);
/// Culls and sorts: tested billboards from near to far, and then blended ones as the pipeline sorts them.
Frame frame_of(const Scene& scene, const Setup& setup, const Camera& camera);

std::vector<std::byte> uniform_block(const Uniforms& uniforms, const Pass& pass);
/// The whole text of one of the setup's shaders, for an API that compiles GLSL of this version.
std::string glsl_of(std::string_view version, const Pass& pass, const std::string& shader);
/// The id that common.glsl gives a switch as a specialisation constant, if it is one.
std::optional<std::uint32_t> constant_id_of(std::string_view name);
/// The picture in the bytes of a colour target.
Image picture_of(const Setup& setup, std::span<const std::byte> target);

inline std::size_t target_bytes(const Setup& setup) {
  return std::size_t{setup.float_target ? 16U : 4U} * setup.width * setup.height;
}

/// The ticks from one timestamp to a later one, of a counter that has this many valid bits and then wraps.
inline std::uint64_t ticks_between(std::uint64_t start, std::uint64_t end, std::uint32_t valid_bits) {
  return valid_bits < 64 ? (end - start) % (std::uint64_t{1} << valid_bits) : end - start;
}

inline int level_side(int side, std::size_t level) { return std::max(side >> level, 1); }

}  // namespace placard::gpu
