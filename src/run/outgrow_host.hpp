// The work on large arrays that only moves or looks up items, for which a trip to the device would
// cost more than the work itself.
#pragma once

#include <clsort/clsort.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "plan/request.hpp"
#include "runtime/crew.hpp"
#include "split/order.hpp"
#include "split/slabs_in_place.hpp"

namespace clsort::run {

split::Order order_of(const planning::Request& request);

class HostWork {
 public:
  explicit HostWork(unsigned threads) : crew_(threads) {}

  void copy(std::span<const split::Move> moves, std::size_t item_size, const std::byte* from,
            std::byte* to) const;

  // Packs `size` bytes from the start of each item.
  void extract(const std::byte* items, std::size_t item_size, std::uint64_t count, std::size_t size,
               std::byte* packed) const;

  // Fills an array with the indices of the positions in a range.
  void number(const planning::Request& request, Range positions, std::byte* indices) const;

  // Takes the indices of the items that sorted to these places.
  void invert(const planning::Request& request, Range places, const std::byte* indices,
              void* inverse) const;

  void find_starts(const split::Order& order, split::Arrays sorted,
                   const planning::Request& request, const clsort_host_data& data) const;
  void gather(const planning::Request& request, const clsort_host_data& data) const;
  void search(const planning::Request& request, const clsort_host_data& data) const;

 private:
  mutable runtime::Crew crew_;
};

}  // namespace clsort::run
