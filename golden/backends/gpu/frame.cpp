#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "base/vectors.h"
#include "billboard/draw/place.h"
#include "billboard/prepare/materials.h"
#include "golden/backends/gpu/meshes.h"
#include "golden/shared/cards.h"
#include "golden/shared/clip.h"
#include "golden/shared/srgb.h"
#include "raster/setup/cards.h"

namespace placard::gpu {
namespace {

using billboard::View;

/// Tested layers are interleaved in this many slabs of depth: nearly the full gain of sorting, in few draws.
constexpr std::size_t kSlabs = 32;

struct Seen {
  float depth;
  float key;  ///< Blended billboards are drawn from the greatest to the least.
  std::uint32_t layer, index;
  std::uint32_t mesh;  ///< The index into its layer's meshes.
  int image;           ///< The instance's image, or the one that the host selected in order to choose a mesh.
  std::uint32_t batch;  ///< Tested billboards of one layer are grouped by this.
};

struct InView {
  std::vector<Seen> tested, blended;
  double deepest;
};

std::array<float, 4> floats(const Vec3& vector, double last) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z),
          static_cast<float>(last)};
}

double radius_of(const placard::Instance& instance, const billboard::Shape& shape, double depth,
                 const raster::Projection& projection) {
  const auto [u, v] = shape.anchor;
  const double tallest = std::abs(shape.bottom) + shape.height * std::max(std::abs(v), std::abs(1 - v));
  const double radius = length({shape.width * std::max(std::abs(u), std::abs(1 - u)) * instance.scale_x,
                                tallest * instance.scale_y, 0});
  if (shape.units == Units::kWorld) return radius;
  const double in_world = radius * (projection.perspective ? std::abs(depth) : 1) / projection.focal_y;
  return in_world + shape.snap_grid * golden::longest_snap(std::abs(depth) + in_world, projection);
}

InView cull(const Scene& scene, const Setup& setup, const View& view, bool on_top) {
  const golden::Frustum frustum(view);
  InView seen{{}, {}, view.projection.near_depth};
  for (std::uint32_t k = 0; k < scene.layers.size(); ++k) {
    const Layer& layer = scene.layers[k];
    for (std::uint32_t i = 0; i < layer.instances.size() && layer.asset && layer.on_top == on_top; ++i) {
      const Vec3 offset = layer.instances[i].position - view.eye;
      const double depth = -dot(offset, view.back);
      const double radius = radius_of(layer.instances[i], setup.layers[k].shape, depth, view.projection);
      if (frustum.sides_excluding(offset, radius) != 0 ||
          setup.layers[k].shape.draws_as_mesh(layer.instances[i], offset, view.projection))
        continue;
      seen.deepest = std::max(seen.deepest, depth + radius);
      const double key =
          setup.state.sort_key(setup.state.sort_point == SortPoint::kCentre
                                   ? golden::card_of(layer.instances[i], setup.layers[k].shape, view).centre()
                                   : golden::in_view(offset, view));
      (setup.state.blends(layer.alpha) ? seen.blended : seen.tested)
          .push_back({static_cast<float>(depth), static_cast<float>(key), k, i,
                      setup.layers[k].fill.cutout ? 1U : 0U, layer.instances[i].image, 0});
    }
  }
  return seen;
}

/// Chooses each billboard's mesh, where a cutout is lossless only above some size or differs between images.
/// Each layer's billboards must lie together in `seen`.
void choose_meshes(const Scene& scene, const Setup& setup, const View& view, std::span<Seen> seen) {
  const Isa isa = supported_isas().front();
  billboard::InstanceBatch batch{};
  raster::Cards cards;
  raster::Primitives primitives;
  for (std::size_t count = 0; !seen.empty(); seen = seen.subspan(count)) {
    const std::uint32_t index = seen[0].layer;
    for (count = 0; count < std::min(raster::kBatch, seen.size()) && seen[count].layer == index; ++count)
      batch.set(count, scene.layers[index].instances[seen[count].index], 0);
    const LayerSetup& layer = setup.layers[index];
    if (!layer.fill.atlas) continue;
    billboard::place_for(isa)(batch, count, 0, layer.shape, view, cards);
    raster::set_up_for(isa)(cards, view.projection, layer.fill, primitives);
    const raster::Cutout& cutout = *layer.fill.cutout;
    for (std::size_t lane = 0; lane < count; ++lane) {
      const bool too_small =
          cutout.deepest_level &&
          (primitives.box(lane).empty() || primitives.deepest_lod[lane] > 256 * *cutout.deepest_level);
      seen[lane].mesh = too_small ? 0 : 1 + cutout.index_of(cards.paint.image[lane]);
      if (cutout.meshes.size() > 1 && !layer.fill.cross_fades) seen[lane].image = cards.paint.image[lane];
    }
  }
}

void sort(InView& seen) {
  std::vector<Seen>& tested = seen.tested;
  std::stable_sort(tested.begin(), tested.end(),
                   [](const Seen& a, const Seen& b) { return a.depth < b.depth; });
  // Billboards that may tie in depth keep their order.
  for (std::size_t k = 0; k < tested.size(); ++k)
    tested[k].batch = k > 0 && tested[k].depth == tested[k - 1].depth ? tested[k - 1].batch : tested[k].mesh;
  for (std::size_t slab = 0; slab < kSlabs; ++slab) {
    const auto boundary = [&](std::size_t k) {
      return tested.begin() + static_cast<std::ptrdiff_t>(tested.size() * k / kSlabs);
    };
    std::stable_sort(boundary(slab), boundary(slab + 1), [](const Seen& a, const Seen& b) {
      return std::tie(a.layer, a.batch) < std::tie(b.layer, b.batch);
    });
  }
  std::stable_sort(seen.blended.begin(), seen.blended.end(),
                   [](const Seen& a, const Seen& b) { return a.key > b.key; });
}

void add_uniforms(const Scene& scene, const Setup& setup, const View& view, double deepest, Frame& frame) {
  const bool conventional = setup.options.depth_from_minus_one;
  Uniforms uniforms{};
  Eigen::Map<Eigen::Matrix4f>(uniforms.view_projection[0].data()) =
      golden::clip_matrix(view, {true, !conventional, conventional}, deepest).cast<float>();
  uniforms.camera = {floats(view.right, 0), floats(view.up, 0), floats(view.back, 0)};
  uniforms.frame_size = {static_cast<float>(scene.width), static_cast<float>(scene.height)};
  if (scene.light) uniforms.toward_light = floats(unit(scene.light->from), 0);
  frame.uniforms.resize(setup.passes.size(), uniforms);
  for (const LayerSetup& layer : setup.layers) {
    if (layer.pass_count == 0) continue;
    const billboard::Shape& shape = layer.shape;
    const Asset& asset = *scene.layers[&layer - setup.layers.data()].asset;
    uniforms.asset_color = golden::working_color(asset.color, setup.state.filters_light());
    uniforms.hue =
        golden::working_color(asset.hue_variation.value_or(asset.color), setup.state.filters_light());
    uniforms.lod_offset_cutoff_anchor = {0, 0, static_cast<float>(shape.anchor[0]),
                                         static_cast<float>(shape.anchor[1])};
    uniforms.axis_pixel_size = floats(shape.axis, 1 / view.projection.focal_y);
    uniforms.size_perspective =
        floats({shape.width, shape.height, shape.bottom}, view.projection.perspective ? 1 : 0);
    std::fill_n(&frame.uniforms[layer.first_pass], layer.pass_count, uniforms);
  }
  for (std::size_t k = 0; k < setup.passes.size(); ++k) {
    const raster::Shading& shading = setup.passes[k].shading;
    const auto with = [](const std::array<float, 3>& color, float last) {
      return std::array{color[0], color[1], color[2], last};
    };
    frame.uniforms[k].lod_offset_cutoff_anchor[0] = setup.passes[k].lod_offset;
    frame.uniforms[k].lod_offset_cutoff_anchor[1] = setup.passes[k].cutoff;
    frame.uniforms[k].ambient_fog_start = with(shading.ambient, shading.fog_start);
    frame.uniforms[k].direct_fog_per_depth = with(shading.direct, shading.fog_per_depth);
    if (shading.emission) frame.uniforms[k].asset_color = with(*shading.emission, 0);
    frame.uniforms[k].fog_color = with(shading.fog, shading.most_fog);
  }
}

/// Returns where its indices start.
std::uint32_t add_mesh(const CutoutMesh& mesh, Frame& frame) {
  const auto first = static_cast<std::uint32_t>(frame.indices.size());
  for (const int index : mesh.indices) frame.indices.push_back(frame.vertices.size() + index);
  for (const auto& [u, v] : mesh.vertices)
    frame.vertices.push_back({static_cast<float>(u), static_cast<float>(v)});
  return first;
}

/// Joins it to the last draw where it can.
void add_draw(const Draw& draw, bool instanced, Frame& frame) {
  if (frame.draws.empty() || frame.draws.back().pass != draw.pass ||
      (instanced && frame.draws.back().first_index != draw.first_index)) {
    frame.draws.push_back(draw);
  } else if (instanced) {
    ++frame.draws.back().instance_count;
  } else {
    frame.draws.back().index_count += draw.index_count;
  }
}

void add_backdrop(const Setup& setup, Frame& frame) {
  const auto first_instance =
      static_cast<std::uint32_t>(setup.options.instanced ? frame.instances.size() : 0);
  frame.draws.push_back({static_cast<std::uint32_t>(*setup.backdrop_pass),
                         add_mesh(Asset().mesh_of(0), frame), 6, first_instance, 1});
  frame.instances.resize(setup.options.instanced ? 1 : frame.vertices.size());
}

/// Draws the layers that share a depth buffer.
void add_draws(const Scene& scene, const Setup& setup, const View& view, InView seen, MeshDraws meshes,
               Frame& frame) {
  choose_meshes(scene, setup, view, seen.tested);
  choose_meshes(scene, setup, view, seen.blended);
  sort(seen);
  meshes.add_tested(frame);

  const bool instanced = setup.options.instanced;
  std::vector<std::vector<std::uint32_t>> shared_meshes;
  for (const LayerSetup& layer : setup.layers) {
    shared_meshes.emplace_back();
    for (const CutoutMesh& mesh : layer.meshes)
      shared_meshes.back().push_back(instanced ? add_mesh(mesh, frame) : 0);
  }
  seen.tested.insert(seen.tested.end(), seen.blended.begin(), seen.blended.end());
  const Seen* last = nullptr;
  for (const Seen& billboard : seen.tested) {
    const LayerSetup& layer = setup.layers[billboard.layer];
    const bool blends = setup.state.blends(layer.fill.alpha);
    if (blends) meshes.add_blended_behind(billboard.depth, billboard.layer, frame);
    const CutoutMesh& mesh = layer.meshes[billboard.mesh];
    placard::Instance instance = scene.layers[billboard.layer].instances[billboard.index];
    instance.image = billboard.image;
    Draw draw{0, instanced ? shared_meshes[billboard.layer][billboard.mesh] : add_mesh(mesh, frame),
              static_cast<std::uint32_t>(mesh.indices.size()),
              static_cast<std::uint32_t>(instanced ? frame.instances.size() : 0), 1};
    frame.instances.resize(
        instanced ? frame.instances.size() + 1 : frame.vertices.size(),
        instance_of(instance, *scene.layers[billboard.layer].asset, layer.shape, view.eye));
    // Tested billboards at different depths may be drawn in any order, so each pass can take a run of them.
    const bool joins_run = instanced && layer.pass_count > 1 && !blends && last != nullptr &&
                           last->layer == billboard.layer && last->mesh == billboard.mesh &&
                           last->depth != billboard.depth;
    last = &billboard;
    if (joins_run) {
      for (Draw& run : std::span(frame.draws).last(layer.pass_count)) ++run.instance_count;
      continue;
    }
    for (draw.pass = layer.first_pass; draw.pass < layer.first_pass + layer.pass_count; ++draw.pass)
      add_draw(draw, instanced, frame);
  }
  meshes.add_blended_behind(-std::numeric_limits<float>::infinity(), 0, frame);
}

}  // namespace

Instance instance_of(const placard::Instance& instance, const Asset& asset, const billboard::Shape& shape,
                     const Vec3& eye) {
  const int image = shape.selects_by_view() ? instance.image : std::max(instance.image, 0);
  const auto scale_x = static_cast<float>(instance.scale_x * (shape.size_of(image)[0] / shape.width));
  return {floats(instance.position - eye, image + billboard::hue_share(asset, instance.position) / 2.0),
          {instance.yaw, instance.roll, scale_x, instance.scale_y},
          instance.tint};
}

Frame frame_of(const Scene& scene, const Setup& setup, const Camera& camera) {
  const View view = billboard::view_of(camera, setup.width, setup.height);
  InView below = cull(scene, setup, view, false);
  InView on_top = cull(scene, setup, view, true);
  MeshDraws meshes_below(scene, setup, view, false);
  MeshDraws meshes_on_top(scene, setup, view, true);
  Frame frame;
  add_uniforms(scene, setup, view,
               std::max({below.deepest, on_top.deepest, meshes_below.deepest(), meshes_on_top.deepest()}),
               frame);
  if (setup.backdrop_pass) add_backdrop(setup, frame);
  add_draws(scene, setup, view, std::move(below), std::move(meshes_below), frame);
  if (std::none_of(scene.layers.begin(), scene.layers.end(), std::mem_fn(&Layer::on_top))) return frame;
  const std::size_t first_on_top = frame.draws.size();
  add_draws(scene, setup, view, std::move(on_top), std::move(meshes_on_top), frame);
  if (first_on_top < frame.draws.size()) frame.draws[first_on_top].clears_depth = true;
  return frame;
}

}  // namespace placard::gpu
