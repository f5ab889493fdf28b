#pragma once

#include "placard/isa.h"
#include "raster/setup/primitives.h"
#include "raster/texture/material.h"

namespace placard::raster {

/// Projects cards. One that cannot cover any pixel gets empty bounds.
using SetUp = void (*)(const Cards& cards, const Projection& projection, const Material& material,
                       Primitives& primitives);
SetUp set_up_for(Isa isa);

}  // namespace placard::raster
