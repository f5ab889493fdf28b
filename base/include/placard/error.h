#pragma once

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace placard {

/// Where a fault lies. What is not known is empty, or 0.
struct Location {
  std::filesystem::path file{};  ///< The file that holds the fault, which a scene may only refer to.
  std::size_t line = 0;          ///< Counted from 1, as the column is.
  std::size_t column = 0;
  std::string key{};  ///< A JSON key such as `layers[2].facing`, a table's column, or an argument.
};

/// The base of all that Placard throws. `what()` says how the fault was reached, where it lies, and its
/// cause.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause) : Error(cause, {}, cause) {}
  Error(const Location& location, std::string_view cause);
  /// With a message of the caller's own wording.
  Error(const std::string& message, Location location, std::string cause);

  [[nodiscard]] const Location& location() const { return details_->location; }
  [[nodiscard]] const std::string& cause() const { return details_->cause; }

 private:
  struct Details {
    Location location;
    std::string cause;
  };
  std::shared_ptr<const Details> details_;  ///< Shared, since copying an exception must not throw.
};

/// The caller's scene, file or argument is wrong.
class InputError : public Error {
 public:
  using Error::Error;

  // Each gives the same error as an outer reader sees it. The location stays in the innermost file.
  [[nodiscard]] InputError in_file(const std::filesystem::path& file) const;
  [[nodiscard]] InputError on_line(std::size_t line) const;
  /// `prefix` ends with "." if the error's key lies inside it, and otherwise with ": ".
  [[nodiscard]] InputError under(std::string_view prefix) const;
};

/// The input is fine but the machine could not do the job: a full disk, a missing driver.
class MachineError : public Error {
 public:
  using Error::Error;
};

/// The caller asked the work to stop. Its output is part old and part new.
class Cancelled : public Error {
 public:
  Cancelled() : Error("the work was cancelled") {}
};

// These throw InputError.
[[noreturn]] void refuse(std::string_view key, std::string_view cause);
[[noreturn]] void refuse_file(const std::filesystem::path& file, std::string_view cause);
[[noreturn]] void refuse_line(std::size_t line, std::string_view cause);
[[noreturn]] void refuse_range(std::string_view key, double value, double low, double high);

inline void check_range(std::string_view key, double value, double low, double high) {
  if (!(value >= low && value <= high)) refuse_range(key, value, low, high);
}

/// Runs `work`, and replaces any InputError from it by `locate(error)`.
template <class Work, class Locate>
decltype(auto) locating_errors(const Work& work, const Locate& locate) {
  try {
    return work();
  } catch (const InputError& error) {
    throw locate(error);
  }
}

/// Runs `work`, and names the file in any InputError from it.
template <class Work>
decltype(auto) in_file(const std::filesystem::path& file, const Work& work) {
  return locating_errors(work, [&](const InputError& error) { return error.in_file(file); });
}

}  // namespace placard
