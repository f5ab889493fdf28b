#pragma once

#include <string>
#include <string_view>

#include "base/io/folders.h"

namespace placard::test {

class Folder : public io::ScratchFolder {
 public:
  void write(std::string_view name, std::string_view bytes) const;
  [[nodiscard]] std::string read(std::string_view name) const;
};

}  // namespace placard::test
