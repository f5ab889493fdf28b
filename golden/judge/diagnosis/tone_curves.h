#pragma once

#include "golden/judge/envelope/ranges.h"
#include "placard/choices.h"

namespace placard::diagnosis {

/// Takes linear light, in which 1 is white, to the same.
using ToneCurve = Eigen::Array3f (*)(const Eigen::Array3f& light);

/// Those that engines offer, by their usual names.
Choices<ToneCurve> tone_curves();

}  // namespace placard::diagnosis
