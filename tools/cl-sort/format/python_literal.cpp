#include "format/python_literal.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "text.hpp"

namespace clsort::tool {
namespace {

using Kind = Literal::Kind;

class Parser {
 public:
  Parser(std::string_view text, Encoding encoding)
      : rest_(text), size_(text.size()), encoding_(encoding) {}

  Literal whole() {
    Literal parsed = value(0);
    skip_space();
    if (!rest_.empty()) reject("text follows its end");
    return parsed;
  }

 private:
  [[noreturn]] void reject(std::string_view cause) const {
    throw std::invalid_argument(fmt::format("{} at character {}", cause, size_ - rest_.size()));
  }

  void skip_space() {
    using namespace std::string_view_literals;
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n\0"sv), rest_.size()));
  }

  bool accept(char expected) {
    skip_space();
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  char take() {
    if (rest_.empty()) reject("a string is cut short");
    const char taken = rest_.front();
    rest_.remove_prefix(1);
    return taken;
  }

  Literal value(int depth) {
    if (depth > deepest_literal) reject(fmt::format("it nests deeper than {}", deepest_literal));
    if (accept('(')) return sequence(Kind::tuple, ')', depth);
    if (accept('[')) return sequence(Kind::list, ']', depth);
    if (accept('{')) return sequence(Kind::dictionary, '}', depth);
    if (rest_.starts_with("u'") || rest_.starts_with("u\"")) rest_.remove_prefix(1);  // Python 2
    if (rest_.starts_with('\'') || rest_.starts_with('"')) return string();
    for (const std::string_view word : {"True", "False", "None"}) {
      if (!rest_.starts_with(word)) continue;
      rest_.remove_prefix(word.size());
      return {.text = std::string(word)};
    }
    Literal parsed{.kind = Kind::integer, .integer = number(rest_.size(), 10)};
    accept('L');  // Python 2
    return parsed;
  }

  std::uint64_t number(std::size_t most_digits, int base) {
    const std::string_view digits = rest_.substr(0, most_digits);
    std::uint64_t parsed = 0;
    const auto [end, failure] =
        std::from_chars(digits.data(), digits.data() + digits.size(), parsed, base);
    if (failure == std::errc::result_out_of_range) reject("a number is too large");
    if (failure != std::errc()) reject("a value is missing");
    rest_.remove_prefix(static_cast<std::size_t>(end - digits.data()));
    return parsed;
  }

  Literal sequence(Kind kind, char closing, int depth) {
    Literal parsed{.kind = kind};
    while (!accept(closing)) {
      parsed.items.push_back(value(depth + 1));
      if (kind == Kind::dictionary) {
        if (!accept(':')) reject("a colon is missing");
        parsed.items.push_back(value(depth + 1));
      }
      if (accept(closing)) break;
      if (!accept(',')) reject("a comma is missing");
    }
    return parsed;
  }

  Literal string() {
    Literal parsed{.kind = Kind::string};
    const char quote = take();
    for (char next = take(); next != quote; next = take()) {
      if (next == '\\') {
        append_utf8(parsed.text, escaped());
      } else if (encoding_ == Encoding::latin1) {
        append_utf8(parsed.text, static_cast<unsigned char>(next));
      } else {
        parsed.text += next;
      }
    }
    return parsed;
  }

  // The escapes that repr writes.
  char32_t escaped() {
    const char letter = take();
    constexpr std::string_view letters = "nrt\\'\"";
    constexpr std::u32string_view meanings = U"\n\r\t\\'\"";
    if (const std::size_t found = letters.find(letter); found != std::string_view::npos) {
      return meanings[found];
    }
    const std::size_t width = std::string_view("xuU").find(letter);
    if (width == std::string_view::npos) reject("an escape is unknown");
    const std::uint64_t code = number(std::size_t{2} << width, 16);
    if (code > last_code_point) reject("an escape is no character");
    return static_cast<char32_t>(code);
  }

  std::string_view rest_;
  std::size_t size_;
  Encoding encoding_;
};

}  // namespace

Literal parse_literal(std::string_view text, Encoding encoding) {
  return Parser(text, encoding).whole();
}

}  // namespace clsort::tool
