#include "placard/cutout.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

/// Opaque in columns 0 to 15 of 64, and at texel (40, 5). Its mesh is the left part, up to `right`.
Asset strip_with_mesh(double right, bool with_stray) {
  Asset asset = asset_of(
      painted(64, 64,
              [&](int x, int y) { return x < 16 || (with_stray && x == 40 && y == 5) ? kWhite : kClear; }),
      1, 1);
  asset.prepare = Prepare::kRaw;
  asset.vertices = {{0, 0}, {right, 0}, {right, 1}, {0, 1}};
  asset.indices = {0, 1, 2, 0, 2, 3};
  return asset;
}

TEST(Audit, NamesTheTexelsCutOff) {
  const Audit audit = audit_cutout(strip_with_mesh(0.5, true));
  EXPECT_EQ(audit.visible_texels, 16U * 64 + 1);
  ASSERT_EQ(audit.cut_texels, 1U);
  EXPECT_EQ(std::pair(audit.first_cut[0].x, audit.first_cut[0].y), std::pair(40, 5));
  EXPECT_EQ(audit.picture.at(40, 5), (Color{255, 0, 64, 255}));
  EXPECT_FALSE(audit.lossless_to);
  EXPECT_EQ(audit_cutout(strip_with_mesh(0.125, false)).cut_texels, 8U * 64);
}

TEST(Audit, FollowsARotatedImage) {
  Asset asset = strip_with_mesh(0.5, false);
  // Now u runs up the texture, so the mesh keeps the lower half of the strip.
  asset.images = {{1, 0, 1, -1}};
  const Audit audit = audit_cutout(asset);
  EXPECT_EQ(audit.cut_texels, 16U * 32);
  EXPECT_EQ(audit.first_cut.at(0).y, 31);
}

TEST(Audit, FindsTheLevelAtWhichBlurReachesTheEdge) {
  // Blended, level k shows up to half of its texel past the art: 16.5, 17, 18 and then 20 of level 0's.
  EXPECT_EQ(
      audit_cutout(strip_with_mesh(19.0 / 64, false), {.alpha = AlphaMode::kBlend, .max_lod = 5}).lossless_to,
      2);
  EXPECT_EQ(audit_cutout(strip_with_mesh(1, false), {.alpha = AlphaMode::kBlend, .max_lod = 20}).lossless_to,
            20);
}

}  // namespace
}  // namespace placard::test
