#include "placard/json.h"

#include <fmt/core.h>

#include <charconv>

namespace placard {
namespace {

constexpr std::size_t kLineLength = 110;

// NOLINTNEXTLINE(misc-no-recursion): only as deep as the program's own documents
void write(const Json& value, std::size_t indent, std::string& out) {
  if (!value.is_structured() || value.size() < kLineLength / 2) {
    const std::string line = to_line(value);
    if (!value.is_structured() || indent + line.size() <= kLineLength) {
      out += line;
      return;
    }
  }
  const char* separator = value.is_array() ? "[\n" : "{\n";
  for (auto entry = value.begin(); entry != value.end(); ++entry, separator = ",\n") {
    out.append(separator).append(indent + 2, ' ');
    if (value.is_object()) out.append(to_line(entry.key())).append(": ");
    write(*entry, indent + 2, out);
  }
  out.append("\n").append(indent, ' ').append(value.is_array() ? "]" : "}");
}

}  // namespace

std::string to_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string to_text(const Json& value) {
  std::string text;
  write(value, 0, text);
  return text + "\n";
}

double as_decimal(float value) {
  const std::string digits = fmt::format("{}", value);
  double decimal = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), decimal);
  // Rounding twice, to a double and then to a single, can miss by one.
  return static_cast<float>(decimal) == value ? decimal : value;
}

void to_json(Json& out, const Vec3& vector) { out = {vector.x, vector.y, vector.z}; }
void to_json(Json& out, const Color& color) { out = {color.r, color.g, color.b, color.a}; }
void to_json(Json& out, const Rect& rect) { out = {rect.x, rect.y, rect.width, rect.height}; }

}  // namespace placard
