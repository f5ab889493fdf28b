#pragma once

#include "placard/asset.h"

// Whether an asset's `lossless` record still holds. A texture can be repainted after its cutout was made.

namespace placard::cutout {

/// Hashes all that the record's truth depends on.
std::uint64_t checksum_of(const Asset& asset);

/// The deepest level, up to the record's, down to which the mesh loses nothing. None, if not even level 0.
std::optional<int> proven_level(const Asset& asset);

}  // namespace placard::cutout
