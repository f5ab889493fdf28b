#include "billboard/formats/unity/documents.h"

#include <algorithm>
#include <charconv>

#include "base/io/bytes.h"
#include "base/io/confinement.h"
#include "placard/json.h"

namespace placard::unity {
namespace {

constexpr std::size_t kMaxYamlBytes = std::size_t{64} << 20;

YAML::Node parse(std::string_view text, std::size_t begin, std::size_t end) try {
  constexpr double kPerLetter = 512;
  io::spend(kPerLetter * static_cast<double>(end - begin), "its YAML");
  // Blank lines stand for what goes before, so that line numbers are the file's.
  return YAML::Load(std::string(std::count(text.begin(), text.begin() + begin, '\n'), '\n')
                        .append(text.substr(begin, end - begin)));
} catch (const YAML::Exception& error) {
  refuse_line(error.mark.line + 1, io::without_controls(error.msg));
}

}  // namespace

YAML::Node read_object(const std::filesystem::path& path, std::string_view type, const std::string& file_id) {
  const std::string text = io::read_file(path, kMaxYamlBytes);
  io::check_not_lfs_pointer(text);
  if (text.find('\0') != std::string::npos)
    throw InputError(
        "is binary, not text; in Unity, set Project Settings > Editor > Asset Serialization to Force Text");

  // Only the wanted document is parsed: others may be huge, and their headers are not all valid YAML.
  std::vector<std::size_t> starts;
  const std::string opening = fmt::format("\n{}:", type);
  for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at + 1)) {
    const std::size_t line = text.rfind('\n', at - 1) + 1;
    const std::string header = text.substr(line, at - line) + " ";
    const std::size_t id = header.find('&') + 1;
    if (header.compare(id, header.find_first_of(" \r", id) - id, file_id) == 0 && !file_id.empty()) {
      starts = {at + 1};
      break;
    }
    starts.push_back(at + 1);
  }
  if (starts.empty()) throw InputError(fmt::format("holds no {}", type));
  if (starts.size() > 1)
    throw InputError(fmt::format(
        "holds {} objects of type {}; move the one that you want to a file of its own", starts.size(), type));
  return field(parse(text, starts[0], std::min(text.find("\n---", starts[0]), text.size())),
               std::string(type));
}

void refuse_at(const YAML::Node& node, std::string_view cause) { refuse_line(node.Mark().line + 1, cause); }

std::optional<YAML::Node> find(const YAML::Node& map, const std::string& key) {
  return map.IsMap() && map[key] ? std::optional(map[key]) : std::nullopt;
}

YAML::Node field(const YAML::Node& map, const std::string& key) {
  if (!find(map, key)) refuse_at(map, fmt::format("{} is missing", key));
  return map[key];
}

double number(const YAML::Node& node) {
  const std::string& text = node.Scalar();
  float value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size())
    refuse_at(node, fmt::format("{} is not a number", excerpt(text)));
  return as_decimal(value);
}

}  // namespace placard::unity
