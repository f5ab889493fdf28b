#include "base/checks.h"
#include "billboard/scene/validate.h"

namespace placard {

std::vector<AtlasRect> atlas_grid(int columns, int rows) {
  if (columns < 1 || rows < 1 || std::int64_t{columns} * rows > std::int64_t{billboard::kMaxImages}) {
    refuse("grid", fmt::format("is {} by {}, but must hold from 1 to {} images", columns, rows,
                               billboard::kMaxImages));
  }
  std::vector<AtlasRect> cells;
  for (int row = rows - 1; row >= 0; --row) {
    for (int column = 0; column < columns; ++column) {
      cells.push_back({1.0 * column / columns, 1.0 * row / rows, 1.0 / columns, 1.0 / rows});
    }
  }
  return cells;
}

}  // namespace placard
