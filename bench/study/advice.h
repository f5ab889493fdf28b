#pragma once

#include "placard/savings.h"

namespace placard::study {

/// Fills in each renderer's recommended row, and the size from which each mesh of the sweep pays.
void advise(Savings& savings);

}  // namespace placard::study
