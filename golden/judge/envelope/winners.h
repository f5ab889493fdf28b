#pragma once

#include "golden/judge/envelope/envelope.h"

namespace placard::envelope {

/// Most pixels of an honest picture show the billboard that won in Placard's. That is always among a pixel's
/// outcomes, and far quicker to work out alone. This returns those of `pixels` that it does not settle.
/// `winners` has an instance's number through all layers for each pixel, or a negative one.
PixelSet unsettled_by_winners(const Envelope& envelope, const PixelSet& pixels,
                              std::span<const std::int32_t> winners, const Image& picture,
                              const base::Workers& workers);

}  // namespace placard::envelope
