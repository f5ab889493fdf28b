#include "base/io/file_kinds.h"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "base/io/bytes.h"
#include "base/io/signatures.h"
#include "placard/outputs.h"

namespace placard {
namespace {

namespace fs = std::filesystem;
using io::Signature;
using io::signature_of;

/// Bytes of no known format go by their name, which is that of this kind.
FileKind kind_of_family(std::string name, Signature::Family family) {
  return {std::move(name), [family](const fs::path& /*path*/, std::string_view start) {
            const auto signature = signature_of(start);
            return !signature || signature->family == family;
          }};
}

/// As far as the file is valid. Values are dropped as they are read.
std::set<std::string> root_keys(const fs::path& path) {
  using nlohmann::json;
  std::set<std::string> keys;
  const auto listen = [&](int depth, json::parse_event_t event, const json& parsed) {
    if (depth == 1 && event == json::parse_event_t::key) keys.insert(parsed.get<std::string>());
    return depth == 0;
  };
  std::ignore = json::parse(std::ifstream(path, std::ios::binary), listen, false, true);
  return keys;
}

std::string what_is(const fs::path& path, std::string_view start) {
  const auto signature = signature_of(start);
  if (!signature) return "a file of another kind";
  if (signature->family != Signature::Family::kJson) return std::string(signature->name);
  const std::set<std::string> keys = root_keys(path);
  if (keys.contains("layers") || keys.contains("camera")) return "a scene";
  if (keys.contains("texture") || keys.contains("from")) return "an asset";
  return keys.contains("meta") ? "a sprite sheet" : "a JSON file of another kind";
}

}  // namespace

FileKind any_kind() {
  return {"a file", [](const fs::path& /*path*/, std::string_view /*start*/) { return true; }};
}

FileKind picture_kind() { return kind_of_family("a picture", Signature::Family::kPicture); }
FileKind array_kind() { return kind_of_family("an array", Signature::Family::kArray); }

FileKind json_kind(std::string name, std::vector<std::vector<std::string>> key_lists) {
  return {std::move(name), [lists = std::move(key_lists)](const fs::path& path, std::string_view start) {
            if (!signature_of(start)) return io::extension_of(path) == ".json";
            const std::set<std::string> keys = root_keys(path);
            return std::any_of(lists.begin(), lists.end(), [&](const std::vector<std::string>& list) {
              return std::all_of(list.begin(), list.end(),
                                 [&](const std::string& key) { return keys.contains(key); });
            });
          }};
}

FileKind marked_kind(std::string name, std::vector<std::string> marks) {
  return {std::move(name), [marks = std::move(marks)](const fs::path& /*path*/, std::string_view start) {
            return std::any_of(marks.begin(), marks.end(), [&](const std::string& mark) {
              return start.find(mark) != std::string_view::npos;
            });
          }};
}

void io::check_same_kind(const fs::path& path, const FileKind& kind) {
  std::string start(4096, '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  if (start.empty() || kind.includes(path, start)) return;
  refuse_file(path, fmt::format("is {}, and is not replaced by {}; name another file, or delete this one",
                                what_is(path, start), kind.name));
}

}  // namespace placard
