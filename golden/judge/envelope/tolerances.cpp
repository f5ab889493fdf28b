#include "golden/judge/envelope/tolerances.h"

namespace placard::envelope {
namespace {

/// The errors of a depth's last few operations, in steps of the depth buffer.
constexpr double kDepthSteps = 4;

}  // namespace

Tolerances::Tolerances(const Model& model, const Precision& precision)
    : model(model), precision(precision), pattern(model.state.samples) {
  const raster::Projection& p = model.view.projection;
  clip = p.perspective ? Range{1 / p.far_depth, 1 / p.near_depth} : Range{-p.far_depth, -p.near_depth};
  const golden::RenderState& state = model.state;
  const bool generates = state.mips == MipSource::kGenerated;
  for (const ModelLayer& layer : model.layers) {
    const Asset* asset = layer.source->asset.get();
    layer_texels.push_back(model.cache->uploaded(
        layer.textures, {state.premultiplied_textures, generates && asset != nullptr && asset->mips.empty(),
                         state.filters_light()}));
  }
  for (const ModelPart& part : model.parts)
    part_texels.push_back(model.cache->uploaded(part.textures, {false, generates, state.filters_light()}));
}

void Tolerances::fit_depth_range(double deepest) {
  const raster::Projection& p = model.view.projection;
  // An engine has to put an orthographic far plane somewhere.
  const double span = std::isinf(clip.low) ? 4 * (deepest - p.near_depth + 1) : clip.high - clip.low;
  depth_error =
      model.state.reversed_depth && p.perspective ? 0 : kDepthSteps * std::ldexp(span, -precision.depth_bits);
}

}  // namespace placard::envelope
