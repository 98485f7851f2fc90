// Numbers, sizes, types and keys as users type them. `option` names the option in messages.
#pragma once

#include <clsort/request.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "format/field.hpp"

namespace clsort::tool {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

// "20000", "20,000", "20_000" or "0x4e20".
std::uint64_t parse_number(std::string_view option, std::string_view text);
// A place among `length`, which counts from the end if it is negative. Empty if there is none.
std::optional<std::uint64_t> find_index(std::string_view text, std::uint64_t length);
// From "2" or "1,2": an element's place in C order. Empty unless each dimension has a valid index.
std::optional<std::uint64_t> find_element(std::string_view text, const Shape& shape);
// "512M", "1.5 GiB"
std::uint64_t parse_size(std::string_view option, std::string_view text);
// "LO:HI"
bit_range parse_bits(std::string_view option, std::string_view text);

// "float32", "f32", "bytes10"
ValueType parse_type(std::string_view option, std::string_view text);
// "TYPE@OFFSET"
Field parse_place(std::string_view option, std::string_view text);

// Takes ":asc" or ":desc" off the end of a key, and returns whether it descends.
bool take_direction(std::string_view& key);

}  // namespace clsort::tool
