#pragma once

#include <string_view>
#include <vector>

namespace placard {

/// An instruction set. All of them draw the same pixels.
enum class Isa { kAvx512, kAvx2, kSse4, kNeon, kScalar };

/// Lists the instruction sets that this machine can run, fastest first. The last is always `kScalar`.
std::vector<Isa> supported_isas();

/// "avx512", "avx2", "sse4", "neon" or "scalar".
std::string_view name_of(Isa isa);

}  // namespace placard
