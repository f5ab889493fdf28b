#pragma once

#include <span>

#include "placard/compare.h"

namespace placard::diagnosis {

/// A picture that has been judged.
struct Case {
  const Scene& scene;
  const Image& picture;
  Verdict& verdict;
};

/// Gives a failure its causes: what leaves no offending pixel when the picture is judged as if it were meant.
void diagnose(const Case& failure, const CompareOptions& options);

/// The same for one engine's pictures, passed or not. A cause must then hold for most scenes in which it
/// would show, and the one that explains most failures is preferred.
void diagnose_together(std::span<const Case> cases, const CompareOptions& options);

}  // namespace placard::diagnosis
