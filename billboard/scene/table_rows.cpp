#include "placard/scene.h"

namespace placard {

std::vector<std::int32_t> table_rows(const Scene& scene) {
  std::vector<std::int32_t> rows;
  for (const Layer& layer : scene.layers) {
    const bool is_listed = layer.rows.size() == layer.instances.size();
    for (std::int32_t k = 0; k < std::ssize(layer.instances); ++k)
      rows.push_back(is_listed ? layer.rows[k] : k);
  }
  return rows;
}

}  // namespace placard
