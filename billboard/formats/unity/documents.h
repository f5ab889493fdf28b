#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// Unity's YAML. Errors are InputError with the line and the cause; call these inside `in_file`.

namespace placard::unity {

/// The fields of the file's object of a type such as "Material": the one with this file ID, or else the only
/// one.
YAML::Node read_object(const std::filesystem::path& path, std::string_view type,
                       const std::string& file_id = "");

[[noreturn]] void refuse_at(const YAML::Node& node, std::string_view cause);
/// A missing key gives nothing, as does a node that is not a map.
std::optional<YAML::Node> find(const YAML::Node& map, const std::string& key);
YAML::Node field(const YAML::Node& map, const std::string& key);
/// Unity's numbers are singles, which it has spelled with more or fewer digits over the years.
double number(const YAML::Node& node);

}  // namespace placard::unity
