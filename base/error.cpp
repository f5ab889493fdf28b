#include "placard/error.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace placard {
namespace {

std::string message_of(const Location& location, std::string_view cause) {
  std::string place = location.key;
  if (location.column > 0) {
    place = fmt::format("line {}, column {}{}", location.line, location.column,
                        place.empty() ? "" : " (" + place + ")");
  } else if (location.line > 0) {
    place = fmt::format("line {}{}", location.line, place.empty() ? "" : ": " + place);
  }
  std::string message;
  for (const std::string& part : {location.file.string(), place}) message += part.empty() ? "" : part + ": ";
  return message.append(cause);
}

}  // namespace

Error::Error(const Location& location, std::string_view cause)
    : Error(message_of(location, cause), location, std::string(cause)) {}

Error::Error(const std::string& message, Location location, std::string cause)
    : std::runtime_error(message),
      details_(std::make_shared<Details>(Details{std::move(location), std::move(cause)})) {}

InputError InputError::in_file(const std::filesystem::path& file) const {
  Location place = location();
  if (place.file.empty()) place.file = file;
  return {fmt::format("{}: {}", file.string(), what()), place, cause()};
}

InputError InputError::on_line(std::size_t line) const {
  Location place = location();
  if (place.file.empty() && place.line == 0) place.line = line;
  return {fmt::format("line {}: {}", line, what()), place, cause()};
}

InputError InputError::under(std::string_view prefix) const {
  Location place = location();
  if (place.file.empty())
    place.key.insert(0, place.key.empty() ? prefix.substr(0, prefix.find_last_not_of(".: ") + 1) : prefix);
  return {fmt::format("{}{}", prefix, what()), place, cause()};
}

void refuse(std::string_view key, std::string_view cause) {
  throw InputError({.key = std::string(key)}, cause);
}

void refuse_file(const std::filesystem::path& file, std::string_view cause) {
  throw InputError({.file = file}, cause);
}

void refuse_line(std::size_t line, std::string_view cause) { throw InputError({.line = line}, cause); }

void refuse_range(std::string_view key, double value, double low, double high) {
  refuse(key, std::isnan(value) ? "is NaN, not a number"
                                : fmt::format("is {}, but must be from {:g} to {:g}", value, low, high));
}

}  // namespace placard
