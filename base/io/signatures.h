#pragma once

#include <optional>
#include <string_view>

namespace placard::io {

/// A format that a file's first bytes give away.
struct Signature {
  enum class Family { kPicture, kArray, kJson, kOther };

  std::string_view name;  ///< With its article, as in "a PNG image".
  Family family;
  std::string_view mark;
  std::size_t offset = 0;
};

std::optional<Signature> signature_of(std::string_view bytes);

/// For bytes that a reader could not make sense of. If they are of a known format, throws InputError as
/// "is NAME; advice".
void refuse_by_format(std::string_view bytes, std::string_view advice);

}  // namespace placard::io
