#include "billboard/formats/image/companions.h"

#include <fmt/core.h>

#include "placard/files.h"
#include "placard/writers.h"

namespace placard::io {

bool was_read_from(Outputs& outputs, const std::filesystem::path& file, const Image& image) {
  std::error_code ignored;
  return outputs.is_source(file) && std::filesystem::exists(file, ignored) && load_image(file) == image;
}

}  // namespace placard::io

std::filesystem::path placard::companion_path(const std::filesystem::path& asset_path,
                                              std::string_view ending) {
  return asset_path.parent_path() / fmt::format("{}_placard{}", asset_path.stem().string(), ending);
}
