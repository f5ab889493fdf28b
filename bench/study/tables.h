#pragma once

#include "placard/savings.h"

namespace placard::study {

/// Rows of cells, of which the first row names the columns.
using Table = std::vector<std::vector<std::string>>;

/// With `every_column`, also the pixels that change on each back end.
Table rows_table(const Savings& savings, bool every_column);
Table pays_table(const Savings& savings);
/// One line of advice for each renderer.
std::vector<std::string> recommendations(const Savings& savings);

}  // namespace placard::study
