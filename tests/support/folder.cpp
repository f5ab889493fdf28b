#include "tests/support/folder.h"

#include <fstream>
#include <iterator>

namespace placard::test {

void Folder::write(std::string_view name, std::string_view bytes) const {
  std::filesystem::create_directories((path() / name).parent_path());
  std::ofstream(path() / name, std::ios::binary) << bytes;
}

std::string Folder::read(std::string_view name) const {
  std::ifstream file(path() / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace placard::test
