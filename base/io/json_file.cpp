#include <algorithm>
#include <set>
#include <vector>

#include "base/io/confinement.h"
#include "base/io/json_node.h"
#include "base/io/signatures.h"

namespace placard::io {
namespace {

using nlohmann::json;

constexpr std::size_t kMaxJsonBytes = std::size_t{256} << 20;
constexpr std::size_t kMaxNesting = 32;

/// A first pass for what the parser lets through: a repeated key, which it would drop, and endless nesting.
class Screening final : public nlohmann::json_sax<json> {
 public:
  Screening(std::string_view text, std::vector<std::string>* repeated) : text_(text), repeated_(repeated) {}

  bool null() override { return value(); }
  bool boolean(bool /*unused*/) override { return value(); }
  bool number_integer(number_integer_t /*unused*/) override { return value(); }
  bool number_unsigned(number_unsigned_t /*unused*/) override { return value(); }
  bool number_float(number_float_t /*unused*/, const string_t& /*unused*/) override { return value(); }
  bool string(string_t& /*unused*/) override { return value(); }
  bool binary(binary_t& /*unused*/) override { return value(); }
  bool start_object(std::size_t /*unused*/) override { return enter(false); }
  bool start_array(std::size_t /*unused*/) override { return enter(true); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    open_.back().key = name;
    if (open_.back().keys.insert(name).second) return true;
    if (repeated_ == nullptr) refuse_repeated_key(place());
    constexpr std::size_t kMostListed = 1000;
    if (repeated_->size() < kMostListed) repeated_->push_back(place());
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const json::exception& error) override {
    const std::string_view before = text_.substr(0, std::max<std::size_t>(position, 1) - 1);
    const std::string_view rest = text_.substr(before.size());
    // The library's message starts with its own code and, for syntax errors, the position.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    if (cause.starts_with("parse error")) cause.remove_prefix(cause.find(": ") + 2);
    cause = cause.substr(0, std::min(cause.find("; last read"), std::size_t{200}));
    if (rest.starts_with("NaN") || rest.starts_with("Infinity"))
      cause = "NaN and Infinity are not allowed: numbers must be finite";
    const auto line = static_cast<std::size_t>(1 + std::count(before.begin(), before.end(), '\n'));
    throw InputError({.line = line, .column = before.size() - before.rfind('\n'), .key = place()}, cause);
  }

 private:
  struct Container {
    bool is_list;
    std::size_t index;
    std::string key;
    std::set<std::string> keys;
  };

  bool value() {
    if (!open_.empty()) ++open_.back().index;
    return true;
  }
  bool enter(bool is_list) {
    if (open_.size() == kMaxNesting)
      refuse(place(), fmt::format("nesting is deeper than the limit of {} levels", kMaxNesting));
    open_.push_back({is_list, 0, {}, {}});
    return true;
  }
  bool leave() {
    open_.pop_back();
    return value();
  }

  [[nodiscard]] std::string place() const {
    std::string path;
    for (const Container& container : open_) {
      if (container.is_list) {
        path += fmt::format("[{}]", container.index);
      } else if (!container.key.empty()) {
        path.append(path.empty() ? "" : ".").append(printable(container.key));
      }
    }
    return path;
  }

  std::string_view text_;
  std::vector<std::string>* repeated_;
  std::vector<Container> open_;
};

}  // namespace

void refuse_repeated_key(std::string_view place) { refuse(place, "this key is given twice"); }

json read_json(const std::filesystem::path& path, std::vector<std::string>* repeated) {
  return parse_json(read_file(path, kMaxJsonBytes), repeated);
}

std::vector<std::string> keys_in_file_order(const std::filesystem::path& path,
                                            std::optional<std::string_view> key) {
  std::vector<std::string> keys;
  bool inside = false;
  const auto listen = [&](int depth, json::parse_event_t event, const json& parsed) {
    if (event != json::parse_event_t::key) return true;
    if (depth == 1) inside = parsed.get_ref<const std::string&>() == key;
    if (key ? depth == 2 && inside : depth == 1) keys.push_back(parsed);
    return depth == 1;
  };
  std::ignore = json::parse(read_file(path, kMaxJsonBytes), listen, true, true);
  return keys;
}

json parse_json(std::string_view text, std::vector<std::string>* repeated) {
  if (text.empty()) throw InputError("is empty");
  if (const auto signature = signature_of(text); signature && signature->family != Signature::Family::kJson)
    refuse_by_format(text, "a JSON file in UTF-8 is needed here");
  if (has_budget()) {
    constexpr double kPerValue = 128;
    const auto values = std::count_if(text.begin(), text.end(),
                                      [](char c) { return c == ',' || c == ':' || c == '[' || c == '{'; });
    spend(kPerValue * static_cast<double>(values) + 3.0 * static_cast<double>(text.size()), "its JSON");
  }
  constexpr bool kIgnoreComments = true;
  Screening screening(text, repeated);
  json::sax_parse(text, &screening, json::input_format_t::json, true, kIgnoreComments);
  return json::parse(text, nullptr, true, kIgnoreComments);
}

}  // namespace placard::io
