#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "placard/image.h"
#include "placard/vec3.h"

namespace placard {

// Writes JSON as Placard's own files and reports have it. Only this header needs nlohmann's.

using Json = nlohmann::ordered_json;

/// Laid out for people to read: a value that fits on a line takes only one.
std::string to_text(const Json& value);
/// On one line. Bytes that are not UTF-8, as a path may have, are replaced.
std::string to_line(const Json& value);
/// The shortest decimal that reads back as this single.
double as_decimal(float value);

void to_json(Json& out, const Vec3& vector);
void to_json(Json& out, const Color& color);
void to_json(Json& out, const Rect& rect);

}  // namespace placard
