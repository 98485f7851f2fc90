#include "io/transpose.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/pages.hpp"
#include "io/progress.hpp"
#include "split/with_size.hpp"

namespace clsort::tool {
namespace {

// The largest tile of at most so many elements. It is as square as the matrices allow, so that both
// reads and writes are long, and spans several matrices only if it holds them whole.
Matrices tile_of(const Matrices& all, std::uint64_t elements) {
  const auto side = static_cast<std::uint64_t>(std::sqrt(elements));
  const std::uint64_t rows = std::min(all.rows, std::max(side, elements / all.columns));
  return {std::clamp<std::uint64_t>(elements / (all.rows * all.columns), 1, all.count), rows,
          std::min(all.columns, elements / rows), all.element_size};
}

// Calls move(first, count, at) for each unbroken stretch of the tile whose corner is element
// `corner`; `at` is where that stretch lies in the tile's bytes.
template <class Move>
void each_stretch(const Matrices& all, const Matrices& tile, std::uint64_t corner, Move move) {
  if (tile.columns == all.columns) return move(corner, tile.elements(), 0);
  for (std::uint64_t row = 0; row < tile.rows; ++row) {
    move(corner + row * all.columns, tile.columns, row * tile.columns * tile.element_size);
  }
}

// A band of rows at a time, whose cache lines serve several columns.
template <class Size>
void transpose_in_memory(Matrices tile, Size size, const std::byte* from, std::byte* to) {
  constexpr std::uint64_t band = 16;
  for (std::uint64_t start = 0; start < tile.elements(); start += tile.rows * tile.columns) {
    for (std::uint64_t top = 0; top < tile.rows; top += band) {
      for (std::uint64_t column = 0; column < tile.columns; ++column) {
        for (std::uint64_t row = top; row < std::min(top + band, tile.rows); ++row) {
          std::memcpy(to + (start + column * tile.rows + row) * size,
                      from + (start + row * tile.columns + column) * size, size);
        }
      }
    }
  }
}

}  // namespace

void transpose(const Matrices& stored, Column from, Column to, const Workspace& workspace) {
  from.item_size = to.item_size = stored.element_size;
  const Matrices full = tile_of(stored, workspace.chunk_items(stored.element_size));
  const Pages read(full.elements() * full.element_size);
  const Pages turned(full.elements() * full.element_size);
  const std::uint64_t bytes = stored.elements() * stored.element_size;
  Progress progress("transposing", bytes, 2 * bytes);

  const auto move_tile = [&](std::uint64_t matrix, std::uint64_t row, std::uint64_t column) {
    const Matrices tile{std::min(full.count, stored.count - matrix),
                        std::min(full.rows, stored.rows - row),
                        std::min(full.columns, stored.columns - column), stored.element_size};
    const std::uint64_t start = matrix * stored.rows * stored.columns;
    each_stretch(stored, tile, start + row * stored.columns + column,
                 [&](std::uint64_t first, std::uint64_t count, std::size_t at) {
                   from.read(first, count, read.data() + at, progress);
                 });
    split::with_size(tile.element_size, [&](auto size) {
      transpose_in_memory(tile, size, read.data(), turned.data());
    });
    each_stretch(stored.transposed(), tile.transposed(), start + column * stored.rows + row,
                 [&](std::uint64_t first, std::uint64_t count, std::size_t at) {
                   to.write(first, count, turned.data() + at, progress);
                 });
  };
  for (std::uint64_t matrix = 0; matrix < stored.count; matrix += full.count) {
    for (std::uint64_t row = 0; row < stored.rows; row += full.rows) {
      for (std::uint64_t column = 0; column < stored.columns; column += full.columns) {
        move_tile(matrix, row, column);
      }
    }
  }
}

}  // namespace clsort::tool
