#include "base/system/platform.h"
#include "base/vectors.h"
#include "golden/backends/gpu/job.h"
#include "placard/gtest.h"
#include "placard/opengl.h"
#include "placard/report.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

/// A back end fades only within one texture, or between textures of one size.
Scene shaded_for_a_back_end(const Scene& plain, Dice& dice) {
  Scene scene = with_shading(plain, dice);
  for (Layer& layer : scene.layers)
    layer.cross_fade = layer.cross_fade && layer.asset->prepare == Prepare::kRaw;
  return scene;
}

/// A GPU blends twice where a mesh overlaps itself, so such a mesh is cut down to two triangles that cannot.
Scene drawable_scene(std::uint64_t seed, bool tested_also_blends = false) {
  Scene scene = random_scene(seed);
  Dice dice(seed);
  if (seed % 4 == 1) scene = with_colors_and_frames(scene, dice);
  if (seed % 3 == 2) scene = shaded_for_a_back_end(scene, dice);
  if (seed % 5 == 4) return with_a_mesh_for_each_image(scene, dice);
  for (Layer& layer : scene.layers) {
    if ((layer.alpha == AlphaMode::kTest && !tested_also_blends) || layer.asset->indices.empty()) continue;
    Asset asset = *layer.asset;
    asset.vertices = {{0, 0.25},
                      {1, 0.5},
                      {asset.vertices[0][0], 0.2 * asset.vertices[0][1]},
                      {asset.vertices[1][0], 1 - 0.4 * asset.vertices[1][1]}};
    asset.indices = {0, 1, 2, 0, 1, 3};
    layer.asset = std::make_shared<Asset>(asset);
  }
  return scene;
}

Pipeline random_pipeline(Dice& dice) {
  const auto space = [&] { return dice.pick({ColorSpace::kEncoded, ColorSpace::kLinear}); };
  return {dice.pick({1, 4}),
          dice.one_in(3),
          dice.pick({1, 1, 2, 4, 16}),
          dice.pick({MipSource::kGiven, MipSource::kGenerated}),
          space(),
          space(),
          dice.one_in(3),
          dice.one_in(3),
          dice.one_in(3),
          dice.pick({SortKey::kDepth, SortKey::kDistance, SortKey::kNone}),
          dice.one_in(4),
          dice.pick({SortPoint::kPosition, SortPoint::kPosition, SortPoint::kCentre})};
}

/// Now and then adds meshes, anchors, layers on top and a background image.
Scene as_a_whole_frame(Scene scene, bool may_have_meshes, Dice& dice) {
  if (may_have_meshes && dice.one_in(4)) scene = with_meshes(scene, dice);
  scene.supersample = 1;
  for (Layer& layer : scene.layers) {
    layer.on_top = dice.one_in(8);
    if (!layer.mesh && dice.one_in(6))
      layer.anchor = {dice.pick({0.0, 0.25, 1.5}), dice.pick({-0.5, 0.5, 1.0})};
  }
  if (!dice.one_in(8)) return scene;
  scene.background_image = std::make_shared<Image>(painted(scene.width, scene.height, [](int x, int y) {
    return Color{static_cast<std::uint8_t>(7 * x), static_cast<std::uint8_t>(11 * y), 90,
                 static_cast<std::uint8_t>(255 - x % 2 * 100)};
  }));
  return scene;
}

struct Driver {
  std::string name;
  Backend backend;
  std::string profile;
  int random_scenes;
  LodFormula lod_formula = LodFormula::kDriver;
};

void PrintTo(const Driver& driver, std::ostream* out) { *out << driver.name; }  // NOLINT(*-identifier-naming)

/// Mesa chooses its driver once in a process, and CTest gives each test its own.
class HonestDriver : public testing::TestWithParam<Driver> {
 protected:
  HonestDriver() {
    if (GetParam().name == "softpipe") io::set_environment("GALLIUM_DRIVER", "softpipe");
  }
  ~HonestDriver() override { io::set_environment("GALLIUM_DRIVER", "llvmpipe"); }

  const Profile profile = load_profile(GetParam().profile);
  const BackendOptions options{GetParam().backend, "", profile.conventions, GetParam().lod_formula};
};

TEST_P(HonestDriver, PassesTheSuite) {
  const Results results = conform(load_suite(), options, {profile});
  EXPECT_TRUE(results.ok()) << describe(results);
  for (const SceneResult& scene : results.scenes) {
    EXPECT_FALSE(scene.needs_attention()) << describe(scene);
    EXPECT_TRUE(profile.features || scene.status == SceneResult::Status::kPassed ||
                scene.remark == "needs mesh")
        << describe(scene);
  }
}

void expect_legal(const std::vector<Scene>& scenes, std::size_t first_seed, const BackendOptions& options,
                  const Profile& profile) {
  const BackendPictures drawn = draw_on_backend(scenes, options);
  for (std::size_t k = 0; k < scenes.size(); ++k) {
    const Verdict verdict = compare(scenes[k], drawn.pictures[k], {.profile = profile, .diagnose = false});
    EXPECT_TRUE(verdict.passed) << "seed " << first_seed + k << " on " << drawn.device << "\n"
                                << json_text(profile) << describe(verdict)
                                << describe(
                                       explain(scenes[k], verdict.worst->x, verdict.worst->y, {profile}));
  }
}

TEST_P(HonestDriver, PassesRandomScenes) {
  std::vector<Scene> scenes(scaled(GetParam().random_scenes));
  for (std::size_t seed = 0; seed < scenes.size(); ++seed) scenes[seed] = drawable_scene(seed);
  expect_legal(scenes, 0, options, profile);
}

TEST_P(HonestDriver, SnapsMarkersAtAndNearTies) {
  Dice dice(1);
  std::vector<Scene> scenes;
  for (const AlphaMode alpha : {AlphaMode::kTest, AlphaMode::kBlend}) {
    Layer layer = layer_of(asset_of(random_texture(dice, 7, 6), 7, 6), {});
    layer.units = Units::kPixels;
    layer.alpha = alpha;
    layer.snap = true;
    // Each corner lies at a half, or on or beside the place where rounding switches.
    const auto past_a_half = [&] {
      return dice.one_in(3) ? 0 : dice.real(-1, 1) * dice.pick({0.0, 1e-5, 1e-3}) - 1.0 / 512;
    };
    for (int row = 0; row < 10; ++row) {
      for (int column = 0; column < 10; ++column)
        layer.instances.push_back({{10.0 * column + past_a_half(), 10.0 * row + 0.5 - past_a_half(), 0}});
    }
    scenes.push_back(pixel_scene(100, 100, {layer}));
    scenes.push_back(lens_scene({50, 50, 50}, {50, 50, 0}, {layer}));
  }
  expect_legal(scenes, 0, options, profile);
  for (Scene scene : scenes) {
    scene.layers[0].snap = false;
    const Image unsnapped = render(scene);
    scene.layers[0].snap = true;
    EXPECT_FALSE(compare(scene, unsnapped, {.profile = profile, .diagnose = false}).passed);
  }
}

class HonestPipeline : public HonestDriver {
 protected:
  /// Mesa 22's anisotropic filter blurs even a square footprint. Mesa 26's is a usual one.
  [[nodiscard]] bool filters_anisotropically() const {
    const std::string device =
        draw_on_backend({}, {options.backend == Backend::kWebGl ? Backend::kWebGl : Backend::kGl}).device;
    const std::size_t version = device.find("Mesa ");
    return version == std::string::npos || std::stoi(device.substr(version + 5)) >= 26;
  }
};

TEST_P(HonestPipeline, PassesTheSuiteWithEverySettingOn) {
  const int anisotropy = filters_anisotropically() ? 16 : 1;
  Suite suite = load_suite();
  // The forests would take most of the time, so they wait for the longer runs.
  std::erase_if(suite.scenes,
                [](const SuiteScene& entry) { return scaled(1) == 1 && entry.name.starts_with("forest"); });
  // Between them these have every setting, and each pair that interacts.
  for (const Pipeline& pipeline : std::initializer_list<Pipeline>{{.samples = 4,
                                  .mips = MipSource::kGenerated,
                                  .filter_space = ColorSpace::kLinear,
                                  .tested_also_blends = true,
                                  .blended_writes_depth = true,
                                  .sort = SortKey::kNone},
                                                                  {.samples = 4,
                                                                  .alpha_to_coverage = true,
                                                                  .anisotropy = anisotropy,
                                                                  .blend_space = ColorSpace::kLinear,
                                                                  .premultiplied_textures = true,
                                                                  .sort = SortKey::kDistance,
                                                                  .dither = true,
                                                                  .sort_point = SortPoint::kCentre}}) {
    Profile own = profile;
    own.pipeline = pipeline;
    const Results results = conform(suite, options, {.profile = own, .diagnose = false});
    EXPECT_TRUE(results.ok()) << describe_problems(results) << describe(results);
  }
}

TEST_P(HonestPipeline, PassesRandomScenesWithRandomSettings) {
  const bool is_anisotropic = filters_anisotropically();
  // A browser takes a second to start, so there several scenes share their settings.
  const int batch = traits_of(options.backend).runs_in_browser ? 5 : 1;
  for (int seed = 0; seed < scaled(GetParam().random_scenes); seed += batch) {
    Dice dice(seed + 77777);
    Profile own = profile;
    own.pipeline = random_pipeline(dice);
    own.conventions.later_wins_ties = dice.one_in(2);
    if (!is_anisotropic) own.pipeline.anisotropy = 1;
    std::vector<Scene> scenes(batch);
    for (int k = 0; k < batch; ++k)
      scenes[k] = as_a_whole_frame(drawable_scene(seed + k, own.pipeline.tested_also_blends),
                                   traits_of(options.backend).draws_meshes, dice);
    expect_legal(scenes, seed,
                 {.backend = options.backend, .conventions = own.conventions, .pipeline = own.pipeline}, own);
  }
}

const std::vector<Driver> kDrivers {
#if PLACARD_HAS_OPENGL
  {"gl", Backend::kGl, "desktop", 20}, {"gl_as_unity", Backend::kGl, "unity", 8},
      {"softpipe", Backend::kGl, "spec", 20}, {"ellipse", Backend::kGl, "desktop", 12, LodFormula::kEllipse},
      {"ellipse_estimated", Backend::kGl, "desktop", 12, LodFormula::kEllipseEstimated},
#endif
#if PLACARD_HAS_VULKAN
      {"vulkan", Backend::kVulkan, "desktop", 20},
#endif
  {
    "webgl", Backend::kWebGl, "spec", 20
  }
};

INSTANTIATE_TEST_SUITE_P(, HonestDriver, testing::ValuesIn(kDrivers), testing::PrintToStringParamName());

std::vector<Driver> drivers_with_pipelines() {
  std::vector<Driver> drivers = kDrivers;
  std::erase_if(drivers, [](const Driver& driver) { return driver.name != traits_of(driver.backend).word; });
  return drivers;
}

INSTANTIATE_TEST_SUITE_P(, HonestPipeline, testing::ValuesIn(drivers_with_pipelines()),
                         testing::PrintToStringParamName());

TEST(Timestamps, WrapAtTheirValidBits) {
  EXPECT_EQ(gpu::ticks_between((std::uint64_t{1} << 36) - 2, 3, 36), 5U);
  EXPECT_EQ(gpu::ticks_between(~std::uint64_t{0}, 3, 64), 4U);
}

#if PLACARD_HAS_OPENGL
TEST(LodFormula, TheEllipseFailsAProfileThatDoesNotAllowIt) {
  Profile profile = load_profile("desktop");
  profile.precision.lod_by_ellipse = false;
  for (const LodFormula formula : {LodFormula::kEllipse, LodFormula::kEllipseEstimated})
    EXPECT_FALSE(
        conform(load_suite(installed_suite(), {"roll_axial"}), {.lod_formula = formula}, {profile}).ok());
}

TEST(GlRenderer, DrawsLegalPicturesInstancedOrBatched) {
  const Scene scene = load_suite(installed_suite(), {"forest_mixed"}).scenes[0].scene;
  for (const bool instanced : {true, false}) {
    GlRenderer renderer(scene, {.instanced = instanced});
    renderer.prepare(scene.cameras[0]);
    renderer.draw();
    EXPECT_THAT(renderer.read(), IsRenderingOf(scene));
  }
}

/// The envelope allows any colour where a mesh blends, so this counts the pixels that are far apart. Noise
/// would magnify every rounding, so textures are made smooth.
TEST(GlRenderer, DrawsMeshesAsPlacardDoes) {
  int drawn = 0;
  int apart = 0;
  for (int seed = 0; seed < scaled(24); ++seed) {
    Dice dice(seed);
    Scene scene = with_meshes(shaded_for_a_back_end(random_scene(seed), dice), dice);
    std::erase_if(scene.layers, [](const Layer& layer) { return !layer.mesh; });
    scene.background = kBlack;
    scene.cameras = {LookAt{.eye = dice.point(4) + Vec3{0, 0, 1}, .fov_y = 70}};
    if (seed % 4 == 3) std::get<LookAt>(scene.cameras[0]).ortho_height = 7;
    for (Layer& layer : scene.layers) {
      TriangleMesh mesh = *layer.mesh;
      for (MeshPart& part : mesh.parts) {
        // Parts in one plane would fight for depth.
        for (MeshVertex& vertex : part.vertices)
          vertex.position.z += 0.75 * static_cast<double>(&part - mesh.parts.data());
        if (!part.texture) continue;
        part.texture = std::make_shared<Image>(painted(16, 16, [](int x, int y) {
          return Color{static_cast<std::uint8_t>(120 + 8 * x), static_cast<std::uint8_t>(120 + 8 * y), 200,
                       static_cast<std::uint8_t>(30 * std::abs(x - 8))};
        }));
      }
      layer = {.instances = {layer.instances[0]},
               .filter = layer.filter,
               .alpha = layer.alpha,
               .mesh = std::make_shared<TriangleMesh>(mesh)};
      layer.instances[0].position = dice.point(1);
      layer.instances[0].scale_x = dice.pick({-1.0F, 1.0F, 2.0F});
      layer.instances[0].scale_y = dice.pick({-2.0F, 1.0F, 2.0F});
    }
    const Image ours = render(scene);
    const Image theirs = draw_on_backend({&scene, 1}, {}).pictures[0];
    int far_apart = 0;
    for (std::size_t k = 0; k < ours.pixels().size(); ++k) {
      const Color a = ours.pixels()[k];
      const Color b = theirs.pixels()[k];
      drawn += a != kBlack ? 1 : 0;
      far_apart += std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) > 8 ? 1 : 0;
    }
    EXPECT_LT(far_apart, 4 + scene.width * scene.height / 100) << "seed " << seed;
    apart += far_apart;
  }
  EXPECT_GT(drawn, 10000);
  EXPECT_LT(apart, drawn / 200);
  std::cout << apart << " of " << drawn << " drawn pixels are far apart\n";
}

TEST(GlRenderer, SnapsToPixelsAndNotToSamples) {
  // The second lies wholly outside the frame until it is snapped.
  Layer layer =
      layer_of(asset_of(Image(1, 1, kRed), 0.4, 2), {{{3.6, 2.3, 0}}, {{-0.25, 5, 0}, 0, 0, 1, 0.1F}});
  layer.units = Units::kPixels;
  layer.snap = true;
  Scene scene = pixel_scene(8, 8, {layer});
  scene.supersample = 4;
  ASSERT_EQ(drawn_bounds(render(scene)), (Rect{0, 2, 4, 4}));
  EXPECT_TRUE(same_pixels(draw_on_backend({&scene, 1}, {}).pictures[0], render(scene)));
}

TEST(GlRenderer, SwapsMeshesForBillboardsWherePlacardDoes) {
  Layer layer = layer_of(asset_of(Image(1, 1, kRed), 1, 1), {{{-2, 0, 0}}, {{3, 0, -5}}});
  layer.mesh = std::make_shared<TriangleMesh>(
      TriangleMesh{{{.vertices = {{{0, 0, 0}}, {{1.03, 0, 0}}, {{0, 1.07, 0}}}, .indices = {0, 1, 2}}}});
  layer.mesh_within = 8;
  const Scene scene = lens_scene({0, 0, 5}, {}, {layer});
  EXPECT_TRUE(same_pixels(draw_on_backend({&scene, 1}, {}).pictures[0], render(scene)));
  Scene billboards = scene;
  billboards.layers[0].mesh_within = 0;
  EXPECT_FALSE(compare(scene, render(billboards)).passed);
}
#endif

}  // namespace
}  // namespace placard::test
