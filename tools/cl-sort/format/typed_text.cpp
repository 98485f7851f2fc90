#include "format/typed_text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

#include "text.hpp"

namespace clsort::tool {
namespace {

// Sums of a few such numbers cannot overflow.
constexpr std::uint64_t largest_number = std::uint64_t{1} << 60;

std::optional<std::uint64_t> find_number(std::string_view text) {
  std::string digits = lower_case(trimmed(text));
  const bool hexadecimal = digits.starts_with("0x");
  // A separator counts only before three digits, so that "1,5" is not taken for 15.
  for (std::size_t end = digits.size();
       end > 4 && (digits[end - 4] == ',' || digits[end - 4] == '_'); end -= 4) {
    digits.erase(end - 4, 1);
  }
  std::uint64_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, failure] =
      std::from_chars(digits.data() + (hexadecimal ? 2 : 0), end, number, hexadecimal ? 16 : 10);
  if (failure != std::errc() || stop != end || number > largest_number) return std::nullopt;
  return number;
}

struct TypeName {
  std::string_view name;
  std::string_view short_name;
  clsort::type type;
};

constexpr std::array<TypeName, 13> type_names{{
    {"uint8", "uint8", uint8},
    {"uint16", "u16", uint16},
    {"uint32", "u32", uint32},
    {"uint64", "u64", uint64},
    {"uint128", "u128", uint128},
    {"int8", "int8", int8},
    {"int16", "i16", int16},
    {"int32", "i32", int32},
    {"int64", "i64", int64},
    {"float16", "float16", float16},
    {"bfloat16", "bf16", bfloat16},
    {"float32", "f32", float32},
    {"float64", "f64", float64},
}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> ambiguous_names{{
    {"u8", "uint8 or uint64"},
    {"i8", "int8 or int64"},
    {"f16", "float16 or, in a .npy file only, float128"},
    {"int", "int32 or int64"},
    {"float", "float32 or float64"},
}};

// For one of NumPy's codes, such as "<f4", what to write in its place.
std::optional<std::string> spelling_of_code(std::string_view code) {
  const bool big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  for (const TypeName& known : type_names) {
    if (known.type == bfloat16) continue;
    if (code != fmt::format("{}{}", known.name[0], clsort_type_size(known.type))) continue;
    return std::string(known.name) + (big_endian ? ", and give --endian big" : "");
  }
  return std::nullopt;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lower;
}

std::uint64_t parse_number(std::string_view option, std::string_view text) {
  if (const auto number = find_number(text)) return *number;
  fail("{}: \"{}\" is not a whole number from 0 to 2^60.", option, printable(text));
}

std::optional<std::uint64_t> find_index(std::string_view text, std::uint64_t length) {
  text = trimmed(text);
  const bool from_end = text.starts_with('-');
  const auto number = find_number(text.substr(from_end ? 1 : 0));
  if (!number) return std::nullopt;
  const std::uint64_t index = from_end ? length - *number : *number;
  return index < length ? std::optional(index) : std::nullopt;
}

std::optional<std::uint64_t> find_element(std::string_view text, const Shape& shape) {
  std::uint64_t place = 0;
  for (const std::uint64_t length : shape) {
    const std::size_t comma = std::min(text.find(','), text.size());
    const auto index = find_index(text.substr(0, comma), length);
    if (!index) return std::nullopt;
    place = place * length + *index;
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  return text.empty() ? std::optional(place) : std::nullopt;
}

std::uint64_t parse_size(std::string_view option, std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  double amount = 0;
  const char* end = lower.data() + lower.size();
  const char* stop = std::from_chars(lower.data(), end, amount, std::chars_format::fixed).ptr;
  const std::string_view unit = trimmed({stop, end});
  const std::size_t power =
      unit.empty() ? std::string::npos : std::string_view("kmgt").find(unit[0]);
  if (power != std::string::npos &&
      (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib")) {
    const double size = std::ldexp(amount, 10 * static_cast<int>(power + 1));
    if (size >= 1 && size <= largest_number) return static_cast<std::uint64_t>(size);
  }
  fail("{}: \"{}\" is not a size with a unit.\nWrite it as 512M or 1.5G, with K, M, G or T.",
       option, printable(text));
}

bit_range parse_bits(std::string_view option, std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto begin = find_number(text.substr(0, colon));
  const auto end = colon == std::string::npos ? std::nullopt : find_number(text.substr(colon + 1));
  if (!begin || !end || *begin > *end || *end > 128) {
    fail("{}: \"{}\" is not a range of bits.\nWrite LO:HI, such as 0:16 for the low 16.", option,
         printable(text));
  }
  return {static_cast<std::uint32_t>(*begin), static_cast<std::uint32_t>(*end)};
}

ValueType parse_type(std::string_view option, std::string_view text) {
  const std::string name = lower_case(trimmed(text));
  for (const TypeName& known : type_names) {
    if (name == known.name || name == known.short_name) {
      return {.part = known.type, .size = clsort_type_size(known.type)};
    }
  }
  for (const auto& [ambiguous, meanings] : ambiguous_names) {
    if (name != ambiguous) continue;
    fail("{}: {} means one size in NumPy and another elsewhere.\nWrite {}.", option, name,
         meanings);
  }
  if (const auto spelling = spelling_of_code(name)) {
    fail("{}: sizes count bits here, not bytes as in NumPy's \"{}\".\nWrite {}.", option, name,
         *spelling);
  }
  constexpr std::string_view string_prefix = "bytes";
  if (name.starts_with(string_prefix)) {
    const std::uint64_t length = find_number(name.substr(string_prefix.size())).value_or(0);
    if (length > 0) return {.part = bytes, .size = length};
  }
  std::string names;
  for (const TypeName& known : type_names) names.append(known.name).append(", ");
  fail("{}: unknown type \"{}\".\nThe types are {}and bytesN for a string of N bytes.", option,
       printable(text), names);
}

Field parse_place(std::string_view option, std::string_view text) {
  const std::size_t at = text.find('@');
  const auto offset = at == std::string::npos ? std::nullopt : find_number(text.substr(at + 1));
  if (!offset) {
    fail("{}: \"{}\" is not TYPE@OFFSET{}.\nIn a raw file, f32@4 means a float32 at byte 4.",
         option, printable(text), option == "--key" ? " or TYPE@OFFSET:desc" : "");
  }
  return {std::string(trimmed(text)), parse_type(option, text.substr(0, at)), *offset};
}

bool take_direction(std::string_view& key) {
  const std::size_t colon = key.rfind(':');
  if (colon == std::string::npos) return false;
  const std::string direction = lower_case(trimmed(key.substr(colon + 1)));
  const bool descending = direction == "desc" || direction == "descending";
  if (descending || direction == "asc" || direction == "ascending") key = key.substr(0, colon);
  return descending;
}

}  // namespace clsort::tool
