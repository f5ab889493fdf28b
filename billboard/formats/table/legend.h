#pragma once

#include <map>
#include <optional>
#include <string>

namespace placard::io {

/// Takes the words in a column to numbers.
class Legend {
 public:
  /// The word "*" stands for all the others.
  void add(const std::string& word, std::size_t number);
  [[nodiscard]] bool empty() const { return exact_.empty(); }

  /// In any letter case and with accents in either form, where that leaves no doubt. Nothing if it is not
  /// listed. Each throws InputError as "column: cause".
  [[nodiscard]] std::optional<std::size_t> find_listed(std::string_view word, std::string_view column);
  /// The same, but a word that is not listed falls to "*".
  [[nodiscard]] std::size_t find(std::string_view word, std::string_view column);

  /// Names the commonest words that fell to "*", with their counts. Empty if none did.
  [[nodiscard]] std::string describe_others() const;

 private:
  struct Seen {
    std::optional<std::size_t> number;
    std::size_t times_fallen = 0;
  };

  Seen& look_up(std::string_view word, std::string_view column);

  std::map<std::string, std::size_t, std::less<>> exact_;
  std::multimap<std::string, std::size_t> folded_;
  /// Folding is slow, so each word's answer is kept. In a column of very many words, the later share one
  /// entry.
  std::map<std::string, Seen, std::less<>> seen_;
  Seen overflow_;
};

/// Throws InputError as "column: cause" for a word that would match nothing because it is not UTF-8.
void check_word_is_utf8(std::string_view word, std::string_view column);

}  // namespace placard::io
