#pragma once

#include <gmock/gmock.h>

#include <ostream>

#include "placard/compare.h"
#include "placard/error.h"

namespace placard {

/// A GoogleTest matcher for an Image: `EXPECT_THAT(picture, placard::IsRenderingOf(scene))`.
class IsRenderingOf {
 public:
  using is_gtest_matcher = void;

  explicit IsRenderingOf(Scene scene, CompareOptions options = {})
      : scene_(std::move(scene)), options_(std::move(options)) {}

  // NOLINTBEGIN(readability-identifier-naming): GoogleTest's names
  bool MatchAndExplain(const Image& picture, std::ostream* out) const {
    CompareOptions options = options_;
    options.diagnose = options.diagnose && out != nullptr;
    try {
      const Verdict verdict = compare(scene_, picture, options);
      if (out != nullptr) *out << "which is " << describe(verdict);
      return verdict.passed;
    } catch (const InputError& error) {
      // Returning false would let Not(...) pass.
      ADD_FAILURE() << error.what();
      return false;
    }
  }
  void DescribeTo(std::ostream* out) const {
    *out << "is a rendering of the scene within " << options_.profile.name;
  }
  void DescribeNegationTo(std::ostream* out) const {
    *out << "is no rendering of the scene within " << options_.profile.name;
  }

 private:
  Scene scene_;
  CompareOptions options_;
};

inline void PrintTo(const Image& picture, std::ostream* out) {
  *out << "a " << picture.width() << "x" << picture.height() << " picture";
}
// NOLINTEND(readability-identifier-naming)

}  // namespace placard
