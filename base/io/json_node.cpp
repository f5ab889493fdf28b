#include "base/io/json_node.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace placard::io {

void JsonNode::refuse(std::string_view cause) const { placard::refuse(place_, cause); }

void JsonNode::refuse_type(std::string_view wanted) const {
  const std::string found = value_->is_array()    ? fmt::format("a list of {}", value_->size())
                            : value_->is_object() ? "an object"
                            : value_->is_string() ? excerpt(text())
                                                  : value_->dump();
  refuse(fmt::format("must be {}, not {}", wanted, found));
}

std::size_t JsonNode::one_of(std::span<const std::string_view> names) const {
  return index_of_word(place_, text(), names);
}

std::vector<std::string> JsonNode::keys() const {
  if (!value_->is_object()) refuse_type("an object");
  if (value_->empty()) refuse("is empty");
  std::vector<std::string> keys;
  for (const auto& entry : value_->items()) keys.push_back(entry.key());
  return keys;
}

void JsonNode::allow_keys(std::span<const std::string_view> keys) const {
  if (!value_->is_object()) refuse_type("an object");
  for (const auto& entry : value_->items()) {
    if (std::find(keys.begin(), keys.end(), entry.key()) != keys.end()) continue;
    refuse(fmt::format("unknown key {}{}", excerpt(entry.key()),
                       suggestion(entry.key(), keys)
                           .value_or(fmt::format("; the keys here are {}", fmt::join(keys, ", ")))));
  }
}

void JsonNode::forbid_together(std::string_view key, std::initializer_list<std::string_view> others) const {
  for (const std::string_view other : others) {
    if (find(key) && find(other)) refuse(fmt::format(R"(has both "{}" and "{}"; keep one)", key, other));
  }
}

std::optional<JsonNode> JsonNode::find(std::string_view key) const {
  const auto entry = value_->find(key);
  if (entry == value_->end() || entry->is_null()) return std::nullopt;
  return JsonNode(*entry, key_prefix().append(key));
}

JsonNode JsonNode::operator[](std::string_view key) const {
  const auto node = find(key);
  if (!node) refuse(fmt::format("the key \"{}\" is missing", key));
  return *node;
}

std::size_t JsonNode::size() const {
  if (!value_->is_array()) refuse_type("a list");
  return value_->size();
}

JsonNode JsonNode::item(std::size_t index) const {
  return JsonNode((*value_)[index], fmt::format("{}[{}]", place_, index));
}

void JsonNode::require_list_of(std::size_t count, std::string_view what) const {
  if (!value_->is_array() || value_->size() != count)
    refuse_type(fmt::format("a list of {} {}", count, what));
}

double JsonNode::number() const {
  if (!value_->is_number()) refuse_type("a number");
  const auto value = value_->get<double>();
  base::check_number(place_, value);
  return value;
}

std::int64_t JsonNode::whole(std::int64_t low, std::int64_t high) const {
  const double value = value_->is_number() ? value_->get<double>() : 0.5;
  if (value != std::floor(value) || value < static_cast<double>(low) || value > static_cast<double>(high)) {
    refuse_type(fmt::format("a whole number from {} to the limit of {}", low, high));
  }
  return static_cast<std::int64_t>(value);
}

int JsonNode::natural() const { return static_cast<int>(whole(0, std::numeric_limits<int>::max())); }

const std::string& JsonNode::text() const {
  if (!value_->is_string()) refuse(fmt::format("must be text in quotes, not a JSON {}", value_->type_name()));
  return value_->get_ref<const std::string&>();
}

bool JsonNode::flag() const {
  if (!value_->is_boolean()) refuse_type("true or false");
  return value_->get<bool>();
}

Vec3 JsonNode::vec3() const {
  const auto [x, y, z] = numbers<3>();
  return {x, y, z};
}

Color JsonNode::color() const {
  constexpr std::string_view kForms =
      R"(a colour: [r, g, b] or [r, g, b, a] from 0 to 255, "#rrggbb" or "#rrggbbaa")";
  std::array<std::uint8_t, 4> channels{0, 0, 0, 255};
  if (value_->is_string()) {
    const std::string& hex = text();
    if (!hex.starts_with('#') || (hex.size() != 7 && hex.size() != 9)) refuse_type(kForms);
    for (std::size_t k = 0; k < hex.size() / 2; ++k) {
      const char* digits = &hex[1 + 2 * k];
      if (std::from_chars(digits, digits + 2, channels.at(k), 16).ptr != digits + 2) refuse_type(kForms);
    }
  } else {
    if (!value_->is_array() || (size() != 3 && size() != 4)) refuse_type(kForms);
    for (std::size_t k = 0; k < size(); ++k)
      channels.at(k) = static_cast<std::uint8_t>(item(k).whole(0, 255));
  }
  return {channels[0], channels[1], channels[2], channels[3]};
}

std::filesystem::path JsonNode::path(const std::filesystem::path& folder) const {
  const std::string& name = text();
  if (name.empty() || name.find('\0') != std::string::npos) refuse_type("a file's path");
  return folder / with_slashes(name);
}

void check_version(const JsonNode& root) {
  const auto version = root.find("version");
  if (version && version->number() > kFormatVersion) {
    version->refuse(fmt::format("version {} is newer than this program, which reads up to version {}",
                                version->number(), kFormatVersion));
  }
  if (version && version->number() != kFormatVersion)
    version->refuse(fmt::format("there is no version {}", version->number()));
}

}  // namespace placard::io
