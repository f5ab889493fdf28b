#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/workers.h"
#include "billboard/scene/shape.h"
#include "billboard/scene/view.h"
#include "golden/judge/envelope/interval_mesh.h"
#include "golden/judge/envelope/ranges.h"
#include "golden/judge/envelope/texel_bounds.h"
#include "golden/shared/cards.h"
#include "golden/shared/render_state.h"
#include "raster/texture/material.h"

namespace placard::envelope {

struct BillboardId {
  std::uint32_t layer, instance;

  auto operator<=>(const BillboardId&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// When a texture that is filtered as light is decoded from sRGB.
enum class Decoding { kBeforeFiltering, kAfterFiltering, kNever };

/// What a diagnosis may suppose of a layer, beyond other values for its settings.
struct Mistakes {
  golden::Card (*place)(const Instance&, const billboard::Shape&, const billboard::View&) = nullptr;
  std::array<float, 2> normal_signs{1, 1};
  bool swaps_fade_weights = false;
  Decoding decoding = Decoding::kBeforeFiltering;
  bool tints_after_test = false;
  bool tints_undecoded = false;
  Wrap wrap = Wrap::kClamp;
  bool nearest_level = false;
  std::array<bool, 2> nearest{};  ///< Whether magnified, and minified, texels are read unfiltered.
  bool half_precision = false;    ///< Of the texture coordinates in the fragment shader.
  float opacity = 1;
  Eigen::Array<bool, 4, 1> tints_twice = Eigen::Array<bool, 4, 1>::Constant(false);
  double blend_cutoff = 0;
  ColorCurve curve{};
  /// How many times more than once a colour is multiplied by its alpha: 1, 0 or -1.
  int extra_premultiplications = 0;
  bool skips_depth_test = false;
  bool writes_no_depth = false;
};

/// A layer's billboards. It has no instances if the layer has only a mesh.
struct ModelLayer {
  const Layer* source;
  billboard::Shape shape{};
  raster::Material fill{};                                    ///< Settings and cutout only.
  std::shared_ptr<const std::vector<IntervalMesh>> meshes{};  ///< The meshes of that cutout.
  std::shared_ptr<const raster::TextureSet> textures{};
  std::vector<raster::Placement> images{};
  std::shared_ptr<const std::vector<Instance>> instances{};
  bool uses_sines = false;  ///< Whether a shader needs them to place its corners.
  bool on_top = false;
  bool snaps = false;  ///< `shape` does not snap: CardBounds does, since it knows how far a device may err.
  Mistakes mistakes{};
};

/// One material of a layer's mesh.
struct ModelPart {
  std::uint32_t layer;
  const MeshPart* source;
  billboard::Shape shape;
  raster::Material fill;
  std::shared_ptr<const raster::TextureSet> textures;
};

/// One frame as the envelope sees it. It is cheap to copy and change, which is how a diagnosis tries a cause.
struct Model {
  const Scene* scene;
  billboard::View view;
  Color background;
  golden::RenderState state;
  std::vector<ModelLayer> layers{};
  std::vector<ModelPart> parts{};
  bool sorts_near_to_far = false;  ///< A mistake that a diagnosis tries.
  std::shared_ptr<TextureCache> cache = std::make_shared<TextureCache>();

  [[nodiscard]] const Instance& instance(BillboardId id) const {
    return (*layers[id.layer].instances)[id.instance];
  }
  /// Whether two billboards have the same geometry, and so the same depth to the bit.
  [[nodiscard]] bool tie_exactly(BillboardId a, BillboardId b) const;
};

/// Throws InputError if the scene has what the envelope does not model.
void check_can_be_judged(const Scene& scene);

/// The scene must be valid, and outlive the model.
Model model_of(const Scene& scene, const Camera& camera, const Profile& profile,
               const base::Workers& workers);

/// Gives a layer the texture that an engine gets from the file.
void use_raw_texture(const Model& model, ModelLayer& layer);

}  // namespace placard::envelope
