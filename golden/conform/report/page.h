#pragma once

#include "placard/json.h"
#include "placard/outputs.h"

namespace placard::golden {

/// Puts `data` where a page says `{"data": null}`, inside a script element, such that no text in it can end
/// that element.
std::string page_with_data(std::string_view page, const Json& data);

/// Returns the picture as a data URL, for an image element.
std::string data_url(const Image& image);

/// The pages of verdicts and of the cutout study have one name, and each may replace the other.
FileKind page_kind();

}  // namespace placard::golden
