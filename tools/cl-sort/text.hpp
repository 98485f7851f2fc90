// Errors, and numbers and names as messages show them.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace clsort::tool {

// A message names the thing, the cause and, on a second line, the way out.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw std::runtime_error(fmt::format(message, std::forward<Arguments>(arguments)...));
}

// Fails with "NAME: cannot ACTION: " and what errno says.
[[noreturn]] void fail_call(std::string_view name, std::string_view action);

// Thrown when nobody reads a pipe any more, which needs no message.
struct ReaderGone : std::exception {};
[[noreturn]] void fail_write(std::string_view name);

// To standard output.
void print(std::string_view text);

// With control characters and invalid UTF-8 escaped.
std::string printable(std::string_view text);

// "1,000,003"
std::string grouped(std::uint64_t number);

// "1.5 GiB"
std::string size_text(std::uint64_t size);

inline constexpr char32_t last_code_point = 0x10ffff;

// Writes one to four bytes, and returns their end.
inline char* put_utf8(char32_t code, char* out) {
  if (code < 0x80) {
    *out = static_cast<char>(code);
    return out + 1;
  }
  const unsigned following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  *out++ = static_cast<char>(0xff80U >> following | code >> 6 * following);
  for (unsigned i = following; i-- > 0;) *out++ = static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
  return out;
}

void append_utf8(std::string& text, char32_t code);

}  // namespace clsort::tool
