#pragma once

#include <filesystem>
#include <string_view>

namespace placard {

void save_file(std::string_view bytes, const std::filesystem::path& path);

}  // namespace placard
