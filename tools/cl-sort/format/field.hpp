// The values that files hold, and where they lie in an item.
#pragma once

#include <clsort/request.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clsort::tool {

struct ValueType {
  // The library orders plain values; key_code.hpp makes keys of the others.
  enum class Kind { plain, complex, time, unicode, long_double, long_complex };

  Kind kind = Kind::plain;
  clsort::type part{};  // the type of a plain value, or of each half of a complex one
  std::size_t size = 0;
  bool big_endian = false;
};

using Shape = std::vector<std::uint64_t>;

struct Field {
  std::string name;  // "outer.inner" in a nested type
  ValueType type;
  std::size_t offset = 0;
  std::optional<Shape> shape{};  // set for an array field
};

struct Key {
  Field field;
  bool descending = false;
  std::size_t array = 0;  // which of several arrays holds it
};

}  // namespace clsort::tool
