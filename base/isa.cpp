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

/// Highway's own answer would load its library, which spends 3 ms of every process on timing a clock.
std::int64_t targets_of_processor() {
#if HWY_ARCH_X86
  const bool sse4 = __builtin_cpu_supports("sse4.2");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  return (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) | (avx512 ? HWY_AVX3 : 0);
#else
  return HWY_NEON;
#endif
}

}  // namespace

std::vector<Isa> supported_isas() {
  const std::int64_t usable = (targets_of_processor() & HWY_TARGETS) | HWY_SCALAR;
  std::vector<Isa> isas;
  for (const Target& target : kTargets) {
    if ((usable & target.highway_bit) != 0) isas.push_back(target.isa);
  }
  return isas;
}

std::string_view name_of(Isa isa) { return kTargets.at(static_cast<std::size_t>(isa)).name; }

}  // namespace placard
