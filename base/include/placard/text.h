#pragma once

#include <string>
#include <string_view>

namespace placard {

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

/// The start of some text from a file, as valid UTF-8 with nothing in it that a terminal would act on.
std::string printable(std::string_view text);
/// The printable text in quotes, for a message.
std::string excerpt(std::string_view text);

}  // namespace placard
