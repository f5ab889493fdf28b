#include "golden/backends/gl/pipeline.h"
#include "golden/backends/gpu/device.h"
#include "placard/cutout.h"
#include "placard/gtest.h"
#include "placard/suite.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

Scene forest(const std::optional<CutoutOptions>& options, bool any_size) {
  Scene scene = load_suite(installed_suite(), {"forest_wide"}).scenes[0].scene;
  scene.layers.resize(1);
  if (!options) return scene;
  Asset asset = make_cutout(*scene.layers[0].asset, *options).asset;
  if (any_size) asset.lossless.reset();
  scene.layers[0].asset = std::make_shared<Asset>(asset);
  return scene;
}

/// The samples that pass an occlusion query when each billboard is drawn once by each of `passes`.
double samples(const Scene& scene, const std::vector<std::function<void(gpu::Pass&)>>& passes) {
  const gpu::Job job = gpu::job_of(scene, {});
  auto setup = std::make_shared<gpu::Setup>(*job.setup);
  setup->passes.resize(passes.size(), gpu::Pass(setup->passes[0]));
  for (std::size_t k = 0; k < passes.size(); ++k) passes[k](setup->passes[k]);
  gpu::Frame frame = job.frame;
  frame.uniforms.resize(passes.size(), job.frame.uniforms[0]);
  frame.draws.clear();
  for (const gpu::Draw& draw : job.frame.draws) {
    for (std::uint32_t k = 0; k < draw.instance_count * passes.size(); ++k) {
      const auto count = static_cast<std::uint32_t>(passes.size());
      frame.draws.push_back(
          {k % count, draw.first_index, draw.index_count, draw.first_instance + k / count, 1});
    }
  }
  gl::use_context();
  gl::Pipeline pipeline(setup);
  pipeline.upload(frame);
  return static_cast<double>(pipeline.draw_measuring(GL_SAMPLES_PASSED));
}

void as_it_is(gpu::Pass& /*pass*/) {}
void writing_no_depth(gpu::Pass& pass) { pass.writes_depth = false; }
void discarding_nothing(gpu::Pass& pass) {
  pass.writes_depth = false;
  for (auto& [name, value] : pass.switches) value = name == "TESTED" ? 0 : value;
}

TEST(Counts, EqualOpenGlsOcclusionQueries) {
  for (const Scene& scene : {forest({}, false), forest(CutoutOptions{8}, true),
                             forest(CutoutOptions{.vertices = 32, .per_image = true}, true)}) {
    const FragmentCounts counts = Renderer(scene).count(scene.cameras[0]);
    const auto ratio = [](double theirs, std::uint64_t ours) { return theirs / static_cast<double>(ours); };
    EXPECT_NEAR(ratio(samples(scene, {discarding_nothing}), counts.fragments), 1, 0.001);
    EXPECT_NEAR(ratio(samples(scene, {writing_no_depth}), counts.alpha_passed), 1, 0.005);
    if (!scene.layers[0].asset->meshes.empty())
      continue;  // Those are drawn grouped by mesh, not strictly by depth.
    EXPECT_NEAR(ratio(samples(scene, {discarding_nothing, as_it_is}) - samples(scene, {as_it_is}),
                      counts.after_depth),
                1, 0.002);
  }
}

TEST(Counts, SmallBillboardsDrawTheQuadOnEveryBackEnd) {
  // Lossless for level 0 alone, this mesh would clip the blur of the deeper levels that this scene reads.
  Scene scene = forest(
      CutoutOptions{.vertices = 32, .per_image = true, .use = {.alpha = AlphaMode::kBlend, .max_lod = 0}},
      false);
  scene.layers[0].alpha = AlphaMode::kBlend;
  scene.layers[0].instances.resize(200);
  Scene quads = scene;
  quads.layers[0].geometry = Geometry::kQuad;
  Scene clipped = scene;
  Asset any_size = *scene.layers[0].asset;
  any_size.lossless.reset();
  clipped.layers[0].asset = std::make_shared<Asset>(any_size);
  for (const Backend backend :
       {Backend::kGl, PLACARD_HAS_VULKAN ? Backend::kVulkan : Backend::kGl, Backend::kWebGl}) {
    const auto pictures = draw_on_backend(std::vector{scene, clipped}, {backend}).pictures;
    const IsRenderingOf as_quads(
        quads, {.profile = load_profile(backend == Backend::kWebGl ? "spec" : "desktop"), .diagnose = false});
    EXPECT_THAT(pictures[0], as_quads);
    EXPECT_THAT(pictures[1], testing::Not(as_quads));
  }
}

}  // namespace
}  // namespace placard::test
