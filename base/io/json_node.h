#pragma once

#include <filesystem>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/checks.h"
#include "base/io/bytes.h"
#include "placard/choices.h"
#include "placard/image.h"
#include "placard/vec3.h"

namespace placard::io {

/// Throws InputError with the place and the cause; call it inside `in_file`.
/// A key that is given twice is refused, unless `repeated` is there to receive its place. Then the last
/// counts.
nlohmann::json read_json(const std::filesystem::path& path, std::vector<std::string>* repeated = nullptr);
nlohmann::json parse_json(std::string_view text, std::vector<std::string>* repeated = nullptr);
[[noreturn]] void refuse_repeated_key(std::string_view place);
/// The keys of the root, or of the object under one of its keys, in a file that `read_json` accepts. That
/// sorts them.
std::vector<std::string> keys_in_file_order(const std::filesystem::path& path,
                                            std::optional<std::string_view> key);

/// A JSON value that knows its place in the file, such as `layers[2].facing`, and names it in every error.
class JsonNode {
 public:
  explicit JsonNode(const nlohmann::json& value, std::string place = "")
      : value_(&value), place_(std::move(place)) {}

  [[nodiscard]] const nlohmann::json& json() const { return *value_; }
  [[nodiscard]] const std::string& place() const { return place_; }
  [[noreturn]] void refuse(std::string_view cause) const;
  /// Runs `work`, whose errors name keys inside this value.
  template <class Work>
  decltype(auto) within(const Work& work) const {  // NOLINT(modernize-use-nodiscard): often void
    return base::with_place([&] { return key_prefix(); }, work);
  }
  /// Runs `work`, whose errors name a file that this value refers to, or only a cause.
  template <class Work>
  decltype(auto) following(const Work& work) const {  // NOLINT(modernize-use-nodiscard)
    return base::with_place([&] { return place_ + ": "; }, work);
  }

  /// Requires an object with no other keys than these.
  void allow_keys(std::span<const std::string_view> keys) const;
  void allow_keys(std::initializer_list<std::string_view> keys) const { allow_keys(std::span(keys)); }
  /// Requires an object with some, and returns them in alphabetical order.
  [[nodiscard]] std::vector<std::string> keys() const;
  /// Refuses an object that has `key` together with any of `others`.
  void forbid_together(std::string_view key, std::initializer_list<std::string_view> others) const;
  /// A null counts as absent.
  [[nodiscard]] std::optional<JsonNode> find(std::string_view key) const;
  [[nodiscard]] JsonNode operator[](std::string_view key) const;

  /// Requires a list, and returns its length.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] JsonNode item(std::size_t index) const;

  [[nodiscard]] double number() const;
  [[nodiscard]] std::int64_t whole(std::int64_t low, std::int64_t high) const;
  /// Requires a whole number from 0 to the largest int.
  [[nodiscard]] int natural() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] Vec3 vec3() const;
  [[nodiscard]] Color color() const;
  /// A path, relative to `folder`.
  [[nodiscard]] std::filesystem::path path(const std::filesystem::path& folder) const;

  template <std::size_t kCount>
  [[nodiscard]] std::array<double, kCount> numbers() const {
    require_list_of(kCount, "numbers");
    std::array<double, kCount> values{};
    for (std::size_t k = 0; k < kCount; ++k) values[k] = item(k).number();
    return values;
  }
  void require_list_of(std::size_t count, std::string_view what) const;

  /// Which of `names` this text is, in any letter case.
  [[nodiscard]] std::size_t one_of(std::span<const std::string_view> names) const;
  template <class Value>
  [[nodiscard]] Value choice(Choices<Value> choices) const {
    return value_named(place_, text(), choices);
  }

  /// Each sets `out` if the object has `key`.
  template <class Number>
  void read(std::string_view key, Number& out) const {
    if (const auto node = find(key)) out = node->number();
  }
  void read(std::string_view key, bool& out) const {
    if (const auto node = find(key)) out = node->flag();
  }
  template <class Value>
  void read(std::string_view key, Value& out, Choices<Value> choices) const {
    if (const auto node = find(key)) out = node->choice(choices);
  }

 private:
  [[nodiscard]] std::string key_prefix() const { return place_.empty() ? "" : place_ + "."; }
  [[noreturn]] void refuse_type(std::string_view wanted) const;

  const nlohmann::json* value_;
  std::string place_;
};

inline constexpr int kFormatVersion = 1;

/// Refuses a file that a later release wrote. Call it before looking at other keys.
void check_version(const JsonNode& root);

}  // namespace placard::io
