#include "text.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace clsort::tool {

void fail_call(std::string_view name, std::string_view action) {
  fail("{}: cannot {}: {}.", name, action, std::generic_category().message(errno));
}

void fail_write(std::string_view name) {
  if (errno == EPIPE) throw ReaderGone();
  fail_call(name, "write");
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size()) fail_write("standard output");
}

std::string printable(std::string_view text) {
  const std::string quoted = fmt::format("{:?}", text);
  return quoted.substr(1, quoted.size() - 2);
}

std::string grouped(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string size_text(std::uint64_t size) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (std::uint64_t rest = size; rest >= 1024; rest /= 1024) ++unit;
  const double amount =
      static_cast<double>(size) / static_cast<double>(std::uint64_t{1} << 10 * unit);
  return fmt::format("{:.{}f} {}", amount, unit > 0 && amount < 10 ? 1 : 0, units[unit]);
}

void append_utf8(std::string& text, char32_t code) {
  std::array<char, 4> encoded{};
  text.append(encoded.data(), put_utf8(code, encoded.data()));
}

}  // namespace clsort::tool
