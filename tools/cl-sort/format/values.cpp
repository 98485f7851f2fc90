#include "format/values.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdint>

#include "text.hpp"

namespace clsort::tool {
namespace {

// NumPy pads strings with zeros.
std::string quoted(std::string_view text) {
  return '"' + printable(text.substr(0, text.find_last_not_of('\0') + 1)) + '"';
}

std::string plain_text(const ValueType& type, const std::byte* stored) {
  const auto as = [&](auto zero) { return load<decltype(zero)>(stored, type.big_endian); };
  switch (type.part) {
    case uint8:
      return fmt::to_string(as(std::uint8_t{}));
    case uint16:
      return fmt::to_string(as(std::uint16_t{}));
    case uint32:
      return fmt::to_string(as(std::uint32_t{}));
    case uint64:
      return fmt::to_string(as(std::uint64_t{}));
    case uint128:
      return fmt::format("{}", as(__uint128_t{}));
    case int8:
      return fmt::to_string(as(std::int8_t{}));
    case int16:
      return fmt::to_string(as(std::int16_t{}));
    case int32:
      return fmt::to_string(as(std::int32_t{}));
    case int64:
      return fmt::to_string(as(std::int64_t{}));
    case float16:
      return fmt::to_string(static_cast<float>(as(_Float16{})));
    case bfloat16:
      return fmt::to_string(std::bit_cast<float>(std::uint32_t{as(std::uint16_t{})} << 16));
    case float32:
      return fmt::to_string(as(float{}));
    case float64:
      return fmt::to_string(as(double{}));
    case bytes:
      break;
  }
  return quoted({reinterpret_cast<const char*>(stored), type.size});
}

std::string complex_text(const ValueType& half, const std::byte* stored) {
  const std::string imaginary = value_text(half, stored + half.size);
  return fmt::format("{}{}{}j", value_text(half, stored), imaginary[0] == '-' ? "" : "+",
                     imaginary);
}

std::string unicode_text(const ValueType& type, const std::byte* stored) {
  std::string text;
  for (std::size_t at = 0; at < type.size; at += sizeof(char32_t)) {
    append_utf8(text, std::min(load<char32_t>(stored + at, type.big_endian), last_code_point));
  }
  return quoted(text);
}

}  // namespace

std::string value_text(const ValueType& type, const std::byte* stored) {
  using enum ValueType::Kind;
  switch (type.kind) {
    case complex:
      return complex_text({plain, type.part, type.size / 2, type.big_endian}, stored);
    case long_complex:
      return complex_text({long_double, {}, type.size / 2, type.big_endian}, stored);
    case long_double:
      return fmt::to_string(load<long double>(stored, type.big_endian));
    case unicode:
      return unicode_text(type, stored);
    case time:
      if (load<std::int64_t>(stored, type.big_endian) == INT64_MIN) return "NaT";
      break;
    case plain:
      break;
  }
  return plain_text(type, stored);
}

}  // namespace clsort::tool
