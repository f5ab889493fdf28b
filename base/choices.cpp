#include "placard/choices.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "placard/error.h"

namespace placard {

std::size_t index_of_word(std::string_view key, std::string_view word,
                          std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), lower_case(word));
  if (found != names.end()) return found - names.begin();
  refuse(key, fmt::format("{} is not one of {}{}", excerpt(word), fmt::join(names, ", "),
                          io::suggestion(word, names).value_or("")));
}

}  // namespace placard
