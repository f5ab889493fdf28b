#pragma once

#include <array>
#include <cstddef>

#include "placard/isa.h"

/// The build of a kernel file's function for one instruction set. Highway's own dispatch holds a single
/// choice for the whole process, and renderers with different choices must be able to run side by side.
#define PLACARD_FOR_ISA(isa, function)                                                 \
  (std::array<decltype(&HWY_STATIC_DISPATCH(function)), 5>{                            \
      HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_SSE4(function), \
      HWY_CHOOSE_NEON(function), HWY_CHOOSE_FALLBACK(function)}[static_cast<std::size_t>(isa)])
