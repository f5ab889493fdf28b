#include "golden/judging.h"
#include "placard/explain.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

// `compare` takes this on trust, and accepts a pixel that equals Placard's without a look.
TEST(Envelope, HoldsPlacardsOwnPicture) {
  for_random_scenes(40, [](const Scene& scene, Dice&) {
    const CompareOptions options{.threads = 1};
    const golden::Subject subject(scene, options, {0, 0, scene.width, scene.height});
    envelope::PixelSet all(scene.width, scene.height);
    for (int k = 0; k < scene.width * scene.height; ++k) all.add(k % scene.width, k / scene.width);
    auto result = testing::AssertionSuccess();
    envelope::Envelope(subject.model, options.profile.precision, subject.workers)
        .visit(all, [&](int x, int y, const envelope::Outcomes& outcomes, int /*worker*/) {
          if (envelope::excess(outcomes, subject.expected.at(x, y), false) <= 0) return true;
          result = testing::AssertionFailure() << describe(explain(scene, x, y));
          return false;
        });
    return result;
  });
}

}  // namespace
}  // namespace placard::test
