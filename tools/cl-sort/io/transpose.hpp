// Transposes matrices from one file into another, a tile at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "io/file.hpp"
#include "io/workspace.hpp"

namespace clsort::tool {

// `count` matrices, one after the other, each stored row by row. None is empty.
struct Matrices {
  std::uint64_t count = 1;
  std::uint64_t rows = 1;
  std::uint64_t columns = 1;
  std::size_t element_size = 0;

  [[nodiscard]] Matrices transposed() const { return {count, columns, rows, element_size}; }
  [[nodiscard]] std::uint64_t elements() const { return count * rows * columns; }
};

// Only the columns' files and offsets count. Writes in no particular order.
void transpose(const Matrices& stored, Column from, Column to, const Workspace& workspace);

}  // namespace clsort::tool
