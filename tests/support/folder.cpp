#include "tests/support/folder.h"

#include <fstream>
#include <iterator>
#include <random>

namespace placard::test {

Folder::Folder()
    : path_(std::filesystem::temp_directory_path() /
            ("placard-test-" + std::to_string(std::random_device()()))) {
  std::filesystem::create_directory(path_);
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void Folder::write(std::string_view name, std::string_view bytes) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << bytes;
}

std::string Folder::read(std::string_view name) const {
  std::ifstream file(path_ / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace placard::test
