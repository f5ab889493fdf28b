#include "tests/faults/faults.h"

#include "placard/conform.h"
#include "placard/files.h"
#include "placard/gtest.h"
#include "placard/scatter.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

TEST(Faults, EachFailsTheSceneAimedAtItWithTheRightCause) {
  const Suite suite = load_suite();
  const auto device = gpu::open_gl();
  for (const Fault& fault : faults()) {
    const auto entry = std::find_if(suite.scenes.begin(), suite.scenes.end(),
                                    [&](const SuiteScene& s) { return s.name == fault.scene; });
    ASSERT_NE(entry, suite.scenes.end()) << fault.scene;
    const Verdict verdict = compare(entry->scene, draw_with_fault(*device, entry->scene, fault),
                                    {.diagnose = !fault.cause.empty()});
    EXPECT_FALSE(verdict.passed) << fault.name;
    EXPECT_FALSE(verdict.suspects.empty()) << fault.name;
    EXPECT_TRUE(mentions(verdict.likely_cause, {fault.cause})) << fault.name;
  }
}

TEST(Faults, TwoAtOnceAreBothNamed) {
  const Scene scene = load_suite(installed_suite(), {"blend_soft"}).scenes[0].scene;
  const Fault both{"", "", "", [](Victim& victim) {
                     fault_named("roll reversed").inject(victim);
                     fault_named("alpha premultiplied twice").inject(victim);
                   }};
  std::set<std::string> ids;
  for (const Cause& cause : compare(scene, draw_with_fault(*gpu::open_gl(), scene, both)).causes)
    ids.insert(cause.id);
  EXPECT_EQ(ids, (std::set<std::string>{"roll_reversed", "double_premultiplication"}));
}

/// Alone, the first scene is explained by reversed sorting too, but the second shows that it is not so.
TEST(Faults, ASuiteRulesOutWhatOneSceneCannot) {
  const auto device = gpu::open_gl();
  const Results results =
      conform(load_suite(installed_suite(), {"blend_by_depth", "blend_far_to_near", "blend_over"}), "",
              [&](const SuiteScene& entry) {
                return draw_with_fault(*device, entry.scene, fault_named("blend sorted by distance"));
              });
  ASSERT_EQ(results.failure_groups().size(), 1U);
  EXPECT_EQ(results.failure_groups()[0].causes.at(0).id, "sort");
}

TEST(Faults, OneThatIsNotKnownGetsNoCause) {
  const auto device = gpu::open_gl();
  for (const auto* name : {"affine interpolation", "fog by distance", "roll done in clip space"}) {
    const Fault& fault = fault_named(name);
    const Scene scene = load_suite(installed_suite(), {fault.scene}).scenes[0].scene;
    EXPECT_EQ(compare(scene, draw_with_fault(*device, scene, fault)).likely_cause, "") << name;
  }
}

TEST(Faults, SubtleOnesFailAnArbitraryLeafyScene) {
  Asset oak = asset_of(load_image(installed_suite() / "art/oak.png"), 6, 12);
  oak.images = atlas_grid(4, 2);
  const Scene scene{400,
                    300,
                    {144, 192, 224, 255},
                    {LookAt{{9, 9, 40}, {0, 6, 0}}},
                    {layer_of(oak,
                              scatter({.count = 40,
                                       .seed = 11,
                                       .min = {-18, 0, -18},
                                       .max = {18, 0, 18},
                                       .yaw = {0, 360},
                                       .scale = {0.7, 1.3}}),
                              Facing::kAxial)}};
  EXPECT_THAT(draw_on_backend({&scene, 1}, {}).pictures[0], IsRenderingOf(scene));
  const auto device = gpu::open_gl();
  for (const auto* name :
       {"half-texel shift", "1% too wide", "cutoff +0.1", "no mips", "nearest for bilinear"}) {
    const Fault& fault = fault_named(name);
    const Verdict verdict = compare(scene, draw_with_fault(*device, scene, fault));
    EXPECT_GT(verdict.offending, 100U) << name;
    EXPECT_TRUE(mentions(verdict.likely_cause, {fault.cause})) << name;
  }
}

}  // namespace
}  // namespace placard::test
