// Lets slabs be written over the runs that they are cut from, with no second copy of the items.
// Reading a slab's pieces leaves holes, and those beyond its place take exactly the items that are
// still in that place. On random keys that moves less than half of all items, once each.
//
//   for (SlabsInPlace slabs(...); auto slab = slabs.next();) {
//     read slab->pieces; carry out slab->evictions; write the sorted items to slab->places
//   }
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "split/order.hpp"

namespace clsort::split {

// A copy of so many items, from one position to another.
struct Move {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  std::uint64_t count = 0;
};

struct Slab {
  Range places;
  std::vector<Move> pieces;     // from the arrays, to positions in the slab
  std::vector<Move> evictions;  // within the arrays; none overlaps another
};

class SlabsInPlace {
 public:
  // The arrays hold sorted runs of one size, end to end; the last may be shorter. Takes memory for
  // each run's piece of each slab.
  SlabsInPlace(const Order& order, Arrays arrays, std::span<const std::size_t> item_sizes,
               std::uint64_t count, std::uint64_t run_size, std::uint64_t capacity);

  std::optional<Slab> next();

 private:
  struct Piece {
    std::uint64_t slab;
    std::uint64_t origin;  // its first place, which orders it in its slab
    std::uint64_t place;
    std::uint64_t count;

    Piece take_front(std::uint64_t most);
  };

  void add(const Piece& piece);
  Piece remove(std::uint64_t place);
  std::vector<Move> evict_into(std::vector<Piece> holes);

  // The pieces of the slabs to come, and their places by slab and origin.
  std::map<std::uint64_t, Piece> by_place_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> in_order_;
  Range places_;  // of the latest slab
};

}  // namespace clsort::split
