#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace placard::io {

inline constexpr int kFormatVersion = 1;

template <class Value>
using Choices = std::initializer_list<std::pair<std::string_view, Value>>;

template <class Value>
std::string_view name_in(Choices<Value> choices, Value value) {
  return std::find_if(choices.begin(), choices.end(),
                      [&](const auto& choice) { return choice.second == value; })
      ->first;
}

}  // namespace placard::io
