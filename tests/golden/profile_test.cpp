#include "placard/profile.h"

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

TEST(Profile, MistakesAreNamed) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {R"({"precision": {"lod_eror": 1}})", R"(did you mean "lod_error")"},
           {R"({"precision": {"snap_error": -1}})", "precision.snap_error: is -1"},
           {R"({"conventions": {"linear_color": "yes"}})", "true or false"},
           {R"({"features": ["axial", "blended"]})", "features[1]"},
           {R"({"version": 2})", "newer"}}) {
    EXPECT_TRUE(mentions(refusal([&text = text] { profile_from(text); }), {"mine.json", cause}));
  }
  EXPECT_TRUE(mentions(refusal([] { load_profile("mobile"); }), {"desktop, spec, unity"}));
}

}  // namespace
}  // namespace placard::test
