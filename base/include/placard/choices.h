#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace placard {

/// The words by which files and flags name the values of a setting.
template <class Value>
using Choices = std::initializer_list<std::pair<std::string_view, Value>>;

/// Which of `names` the word is, in any letter case. Throws InputError, naming `key`, if it is none.
std::size_t index_of_word(std::string_view key, std::string_view word,
                          std::span<const std::string_view> names);

template <class Value>
Value value_named(std::string_view key, std::string_view word, Choices<Value> choices) {
  std::vector<std::string_view> names;
  for (const auto& [name, value] : choices) names.push_back(name);
  return choices.begin()[index_of_word(key, word, names)].second;
}

template <class Value>
std::string_view name_in(Choices<Value> choices, Value value) {
  return std::find_if(choices.begin(), choices.end(),
                      [&](const auto& choice) { return choice.second == value; })
      ->first;
}

}  // namespace placard
