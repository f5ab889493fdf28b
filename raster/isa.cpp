#include "placard/isa.h"

#include <hwy/targets.h>

#include <array>
#include <cstdint>

namespace placard {
namespace {

struct Target {
  Isa isa;
  std::string_view name;
  std::int64_t highway_bit;
};

constexpr std::array<Target, 5> kTargets{{{Isa::kAvx512, "avx512", HWY_AVX3},
                                          {Isa::kAvx2, "avx2", HWY_AVX2},
                                          {Isa::kSse4, "sse4", HWY_SSE4},
                                          {Isa::kNeon, "neon", HWY_NEON},
                                          {Isa::kScalar, "scalar", HWY_SCALAR}}};

}  // namespace

std::vector<Isa> supported_isas() {
  static const std::int64_t usable = (hwy::SupportedTargets() & HWY_TARGETS) | HWY_SCALAR;
  std::vector<Isa> isas;
  for (const Target& target : kTargets) {
    if ((usable & target.highway_bit) != 0) isas.push_back(target.isa);
  }
  return isas;
}

std::string_view name_of(Isa isa) { return kTargets.at(static_cast<std::size_t>(isa)).name; }

}  // namespace placard
