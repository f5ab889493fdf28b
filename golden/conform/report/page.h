#pragma once

#include "base/io/file_kinds.h"
#include "base/io/json_writer.h"

namespace placard::golden {

/// Puts `data` where a page says `{"data": null}`, inside a script element, such that no text in it can end
/// that element.
std::string page_with_data(std::string_view page, const io::Json& data);

/// For an image element's source.
std::string data_url(const Image& image);

/// The pages of verdicts and of the cutout study have one name, and each may replace the other.
io::FileKind page_kind();

}  // namespace placard::golden
