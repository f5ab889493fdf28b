#include "placard/calibrate.h"

#include "placard/report.h"
#include "tests/faults/faults.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

Calibration calibrated(const Pipeline& pipeline, const Fault& fault = {"", "", "", [](Victim&) {}}) {
  const Suite suite =
      load_suite(installed_suite(), {"pipeline", "bilinear_magnified", "cutoff_default", "blend_",
                                     "depth_tie", "mips_raw", "lod_between", "texture_"});
  const auto device = gpu::open_gl();
  return calibrate(
      suite, [&](const SuiteScene& entry) { return draw_with_fault(*device, entry.scene, fault, pipeline); },
      {.diagnose = false});
}

TEST(Calibrate, FindsThePipelineThatDrewThePictures) {
  for (const Pipeline& pipeline :
       std::initializer_list<Pipeline>{{},
                                       {.samples = 4,
                                       .mips = MipSource::kGenerated,
                                       .filter_space = ColorSpace::kLinear,
                                       .tested_also_blends = true,
                                       .blended_writes_depth = true},
                                       {.samples = 4,
                                       .alpha_to_coverage = true,
                                       .sort = SortKey::kDistance,
                                       .sort_point = SortPoint::kCentre},
                                       {.blend_space = ColorSpace::kLinear, .sort = SortKey::kDistance},
                                       {.premultiplied_textures = true, .sort = SortKey::kNone}}) {
    const Calibration calibration = calibrated(pipeline);
    EXPECT_EQ(calibration.profile.pipeline, pipeline) << json_text(calibration.profile);
    EXPECT_EQ(calibration.profile.precision, load_profile().precision);
    EXPECT_TRUE(calibration.results.ok()) << describe_problems(calibration.results);
  }
}

TEST(Calibrate, LeavesAFaultToFail) {
  for (const char* name :
       {"cutoff +0.05", "LOD bias -0.5", "quarter-pixel offset", "alpha premultiplied twice"})
    EXPECT_FALSE(calibrated({}, fault_named(name)).results.ok()) << name;
}

TEST(Calibrate, NamesAFaultThatIsAlsoLegal) {
  const Calibration calibration = calibrated({}, fault_named("depth tie reversed"));
  EXPECT_TRUE(mentions(calibration.findings.back(), {"later_wins_ties", "a fault if you did not mean it"}));
}

}  // namespace
}  // namespace placard::test
