#include "placard/profile.h"

#include "placard/conform.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

Profile profile_from(std::string_view text) {
  const Folder folder;
  folder.write("mine.json", text);
  return load_profile(folder / "mine.json");
}

TEST(Profile, AFileChangesOnlyWhatItNames) {
  const Profile profile = profile_from(
      R"({"extends": "Spec", "precision": {"lod_error": 0.3}, "conventions": {"ignore_alpha": true}, "without": ["add"]})");
  Precision precision = load_profile("spec").precision;
  precision.lod_error = 0.3;
  EXPECT_EQ(profile.name, "mine");
  EXPECT_EQ(profile.precision, precision);
  EXPECT_EQ(profile.conventions, Conventions{.ignore_alpha = true});
  EXPECT_TRUE(profile.features->contains("blend") && !profile.features->contains("add"));
  EXPECT_EQ(profile_from("{}").precision, load_profile().precision);
  EXPECT_FALSE(profile_from("{}").features);
}

TEST(Profile, IsWrittenAsItIsRead) {
  const Profile profile = profile_from(R"({"extends": "unity", "edition": 2, "precision": {"lod_error": 0.3},
      "pipeline": {"samples": 8, "anisotropy": 6, "blend_space": "Encoded", "sort": "none", "dither": true}})");
  EXPECT_EQ(profile.pipeline, (Pipeline{.samples = 8,
                                        .anisotropy = 6,
                                        .filter_space = ColorSpace::kLinear,
                                        .sort = SortKey::kNone,
                                        .dither = true}));
  const Profile again = profile_from(json_text(profile));
  EXPECT_EQ(
      std::tie(again.precision, again.conventions, again.pipeline, again.features, again.edition),
      std::tie(profile.precision, profile.conventions, profile.pipeline, profile.features, profile.edition));
}

TEST(Profile, OfTheFirstEditionClaimsNothingAddedSince) {
  const auto claimed = [](std::string_view text) {
    const Results results =
        conform(load_suite(), "", [](const SuiteScene& entry) { return draw_golden(entry.scene); },
                {profile_from(text)});
    return std::count_if(results.scenes.begin(), results.scenes.end(),
                         [](const SceneResult& scene) { return scene.verdict; });
  };
  const std::string sprites =
      R"("without": ["world", "viewpoint", "axial", "axial_plane", "fixed", "light"]})";
  EXPECT_FALSE(profile_from("{" + sprites).features->contains("anchor"));
  EXPECT_EQ(claimed(R"({"version": 1})"), 143);
  EXPECT_EQ(claimed(R"({"version": 1, )" + sprites), 12);
  EXPECT_GT(claimed(R"({"version": 1, "edition": 2, )" + sprites), 120);
}

TEST(Profile, MistakesAreNamed) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {R"({"precision": {"lod_eror": 1}})", R"(did you mean "lod_error")"},
           {R"({"precision": {"snap_error": -1}})", "precision.snap_error: is -1"},
           {R"({"conventions": {"linear_color": "yes"}})", "true or false"},
           {R"({"features": ["axial", "blended"]})", "features[1]"},
           {R"({"pipeline": {"samples": 3}})", "pipeline.samples"},
           {R"({"pipeline": {"anisotropy": 32}})", "pipeline.anisotropy"},
           {R"({"pipeline": {"mips": "generate"}})", "generated"},
           {R"({"pipeline": {"ignore_alpha": true}})", "ignore_alpha"},
           {R"({"version": 2})", "newer"}}) {
    EXPECT_TRUE(mentions(refusal([&text = text] { profile_from(text); }), {"mine.json", cause}));
  }
  EXPECT_TRUE(mentions(refusal([] { load_profile("mobile"); }), {"desktop, spec, unity"}));
}

}  // namespace
}  // namespace placard::test
