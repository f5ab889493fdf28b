#include "placard/savings.h"

#include "bench/study/advice.h"
#include "golden/backends/webgl/browser.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

/// Two cards of 100 by 100 pixels, one behind the other, whose left halves are opaque.
Scene half_cards() {
  const Asset asset =
      asset_of(painted(100, 100, [](int x, int) { return x < 50 ? kRed : kClear; }), 100, 100);
  return pixel_scene(100, 100, {layer_of(asset, {{{50, 0, -1}}, {{50, 0, 0}}})});
}

SavingsOptions quick() {
  return {.budgets = {6},
          .meshes = {.use = {.max_lod = 0}},
          .seconds = 0,
          .backends = std::vector<Backend>(),
          .sweep = false};
}

TEST(Savings, CountsWhatCanBeWorkedOutByHand) {
  const Savings savings = study_savings(half_cards(), quick());
  ASSERT_EQ(savings.rows.size(), 3U);
  const SavingsRow& quad = savings.rows[0];
  // The far card's left half is hidden. The diagonal splits 50 blocks of each card.
  EXPECT_EQ(quad.counts, (FragmentCounts{20000, 10000, 20400, 15000}));
  EXPECT_EQ(quad.triangles, 4U);
  const SavingsRow& box = savings.rows[1];
  EXPECT_EQ(box.name, "box");
  EXPECT_EQ(std::tie(box.counts.fragments, box.counts.alpha_passed, box.counts.after_depth),
            std::tuple(10000U, 10000U, 5000U));
  EXPECT_EQ(box.timings[0].changed_pixels, 0U);
  EXPECT_GT(box.timings[1].median_ms, 0);
}

TEST(Savings, CountsThePixelsThatAnAssetsOwnMeshLoses) {
  Scene scene = half_cards();
  Asset asset = *scene.layers[0].asset;
  asset.vertices = {{0, 0}, {0.25, 0}, {0.25, 1}, {0, 1}};
  asset.indices = {0, 1, 2, 0, 2, 3};
  scene.layers[0].asset = std::make_shared<Asset>(asset);
  const Savings savings = study_savings(scene, quick());
  EXPECT_EQ(savings.rows.at(1).name, "own mesh");
  EXPECT_EQ(savings.rows[1].timings[0].changed_pixels, 2500U);
  for (const StudiedRenderer& renderer : savings.renderers) EXPECT_NE(renderer.recommended_row, 1U);
}

TEST(Savings, AdvisesTheSimplestFastMeshAndFindsTheCrossing) {
  const auto times = [](std::initializer_list<double> medians) {
    std::vector<Timing> timings;
    for (const double median : medians) timings.push_back({.median_ms = median});
    return timings;
  };
  Savings savings;
  savings.renderers.resize(1);
  for (const auto& [median, fragments] :
       {std::pair(10.0, 9U), {2.0, 9U}, {8.0, 8U}, {6.1, 7U}, {6.0, 6U}, {1.0, 5U}})
    savings.rows.push_back(
        {.name = "", .any_size = fragments == 5, .counts = {fragments}, .timings = times({median})});
  savings.sweep_heights = {4, 16, 64};
  for (const auto& medians :
       {times({103, 103, 103}), times({50, 200, 50}), times({50, 50, 101}), times({9, 9, 9})})
    savings.sweep.push_back({"", {medians}});
  study::advise(savings);
  EXPECT_EQ(savings.renderers[0].recommended_row, 3U);
  EXPECT_NEAR(savings.sweep[1].pays_from[0].value(), 32, 1e-6);
  EXPECT_FALSE(savings.sweep[2].pays_from[0]);
  EXPECT_EQ(savings.sweep[3].pays_from[0], 4);
}

TEST(Savings, TheReportHasItsPlotsAndKeepsNamesAsText) {
  SavingsOptions options = quick();
  options.sweep = true;
  options.layer_names = {R"(=1+1,"</script><b id=bold>)"};
  const Folder folder;
  save_report(study_savings(half_cards(), options), folder.path());
  EXPECT_TRUE(mentions(folder.read("areas.csv"), {R"("'=1+1,""</script><b id=bold>","box",0.50)"}));
  EXPECT_TRUE(mentions(folder.read("savings.csv"), {R"("quad",1.000,20000,10000,15000,20400,4,0,)"}));
  folder.write("page.html", folder.read("report.html") + R"(<pre id="results"></pre><script>
      const count = selector => document.querySelectorAll(selector).length;
      onload = () => element("results").textContent = JSON.stringify({
        counts: ["#rows tr", "#time-plots polyline", "#area-plot polyline", ".art", "#bold"].map(count),
        heat: [...document.images].map(image => image.naturalWidth),
        finite: [...document.querySelectorAll("polyline, polygon")].every(line => !/NaN|Inf/.test(line.getAttribute("points"))),
        named: document.querySelector("h3").textContent === data.assets[0].name});</script>)");
  EXPECT_EQ(golden::results_of_page(folder / "page.html"),
            R"({"counts":[4,4,3,2,0],"heat":[100,100,100],"finite":true,"named":true})");
}

}  // namespace
}  // namespace placard::test
