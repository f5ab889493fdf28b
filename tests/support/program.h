#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>

#include "tests/support/folder.h"

namespace placard::test {

/// Runs the `placard` program in a folder of its own.
class ProgramTest : public testing::Test {
 protected:
  /// Returns the exit status. `shell` comes before the command.
  int run(std::string_view arguments, std::string_view shell = "") {
    const std::string command = fmt::format("cd '{}' && ({} '{}' {}) >.out 2>.err", folder.path().string(),
                                            shell, PLACARD_PROGRAM, arguments);
    const int status = std::system(command.c_str());
    out = folder.read(".out");
    err = folder.read(".err");
    return WEXITSTATUS(status);
  }

  Folder folder;
  std::string out, err;
};

}  // namespace placard::test
