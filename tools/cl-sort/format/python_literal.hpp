// As much of Python's literal syntax as a .npy header uses.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clsort::tool {

struct Literal {
  enum class Kind { word, integer, string, tuple, list, dictionary };

  Kind kind = Kind::word;
  std::string text{};  // a string, in UTF-8, or a word such as True
  std::uint64_t integer = 0;
  std::vector<Literal> items{};  // a dictionary's are key, value, key, ...
};

enum class Encoding { latin1, utf8 };

inline constexpr int deepest_literal = 64;

// Throws std::invalid_argument with the cause.
Literal parse_literal(std::string_view text, Encoding encoding);

}  // namespace clsort::tool
