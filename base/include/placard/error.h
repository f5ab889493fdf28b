#pragma once

#include <stdexcept>

namespace placard {

/// The caller's scene, file or argument is wrong. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The input is fine but the machine could not do the job: a full disk, a missing driver.
class MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller asked the work to stop. Its output is part old and part new.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the work was cancelled") {}
};

}  // namespace placard
