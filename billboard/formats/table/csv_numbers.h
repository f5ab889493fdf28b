#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace placard::io {

/// Whether a cell is empty, or has what programs write for no value, such as NA or NULL.
bool marks_missing(std::string_view cell);

/// The two numbers of a cell such as `(50.1, 10.2)`, `50,1; 10,2` or `POINT(10.2 50.1)`, in their order.
std::optional<std::array<double, 2>> read_point(std::string_view cell);

/// Reads the numbers of one table, whose decimal mark may be a point or a comma.
class NumberReader {
 public:
  explicit NumberReader(char separator) : separator_(separator) {}

  /// Returns nothing if the text is not a number.
  std::optional<double> read(std::string_view text, std::size_t line);
  /// Throws if the table as a whole leaves in doubt what its marks mean, as with "1,234" alone.
  void finish() const;

 private:
  struct Use {
    std::size_t line = 0;  ///< 0 until the mark is seen.
    std::string text;
    bool proven = false;            ///< Some number could not have had it as a thousands separator.
    std::size_t grouping_line = 0;  ///< A line on which the mark can only be a thousands separator, or 0.
  };

  void note_decimal_mark(std::string_view text, std::size_t at, std::size_t line);

  char separator_;
  Use point_, comma_;
  std::string plain_;
};

}  // namespace placard::io
