// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "format/field.hpp"

namespace clsort::tool {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
// Enough of a file's start to tell its header's size.
inline constexpr std::size_t npy_preamble_size = 12;

struct NpyHeader {
  std::size_t size = 0;  // where the data starts
  Shape shape;
  bool fortran_order = false;
  std::size_t element_size = 0;
  std::uint64_t data_size = 0;
  bool structured = false;
  std::string type_text{};      // for messages: "<f8", or "record"
  std::vector<Field> fields{};  // without padding; a plain type is one nameless field
};

// Both take the start of a file, and throw std::invalid_argument with the cause.
std::size_t npy_header_size(std::string_view start);
NpyHeader parse_npy_header(std::string_view start);

// The header of an array of little-endian int64.
std::string npy_header_of_indices(const Shape& shape, bool fortran_order);

// "(3, 4)"
std::string shape_text(const Shape& shape);

}  // namespace clsort::tool
