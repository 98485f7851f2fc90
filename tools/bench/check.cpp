#include "check.hpp"

#include <algorithm>
#include <atomic>
#include <compare>
#include <cstring>
#include <stdexcept>
#include <string>

#include "mix.hpp"
#include "parallel.hpp"

namespace clsort::bench {
namespace {

template <class Number>
Number load(const std::byte* from) {
  Number value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

std::uint64_t hash(std::uint64_t state, const std::byte* item, std::size_t size) {
  for (; size >= 8; size -= 8, item += 8) state = mix(state ^ load<std::uint64_t>(item));
  for (; size >= 4; size -= 4, item += 4) state = mix(state ^ load<std::uint32_t>(item));
  for (; size >= 1; size -= 1, item += 1) state = mix(state ^ load<std::uint8_t>(item));
  return state;
}

// The sum of term(position, the start of its segment) over all items.
template <class Term>
std::uint64_t sum_over_items(const std::vector<std::uint32_t>& offsets, Term term) {
  std::atomic<std::uint64_t> total = 0;
  in_parallel(offsets.back(), [&](std::size_t begin, std::size_t end) {
    auto segment_end = std::ranges::upper_bound(offsets, begin);
    std::uint64_t sum = 0;
    for (std::size_t i = begin; i < end; ++i) {
      while (*segment_end <= i) ++segment_end;
      sum += term(i, std::size_t{segment_end[-1]});
    }
    total += sum;
  });
  return total;
}

void gather_keys(const Cell& cell, const Input& input, const HostArrays& result) {
  const std::size_t size = cell.layout->key_size;
  in_parallel(cell.count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      // An index out of range still spoils the checksum.
      const std::size_t from = result.data<std::uint32_t>(1)[i] % cell.count;
      std::memcpy(result.data(0) + i * size, input.arrays.data(0) + from * size, size);
    }
  });
}

// compare(i) orders the key before place i against the key at it.
template <class Compare>
void check_order(const Cell& cell, const Input& input, const HostArrays& result, bool stable,
                 Compare compare) {
  const Layout& layout = *cell.layout;
  const std::size_t array = layout.has_payloads() ? 1 : 0;
  const std::size_t stride = layout.item_sizes[array];
  const bool check_ties = stable && (layout.has_payloads() || stride > layout.key_size);
  const auto position = [&, items = result.data(array)](std::size_t i) {
    return load<std::uint32_t>(items + (i + 1) * stride - 4);
  };
  constexpr std::uint64_t one_tie = std::uint64_t{1} << 32;  // both counts in one sum
  const std::uint64_t faults =
      sum_over_items(input.offsets, [&](std::size_t i, std::size_t start) -> std::uint64_t {
        if (i == start) return 0;
        const std::strong_ordering order = compare(i);
        if (std::is_gt(order)) return 1;
        return check_ties && std::is_eq(order) && position(i - 1) > position(i) ? one_tie : 0;
      });
  if (faults == 0) return;
  throw std::runtime_error("wrong result: " + std::to_string(faults % one_tie) + " keys and " +
                           std::to_string(faults / one_tie) + " ties are out of order");
}

}  // namespace

std::uint64_t checksum_of(const Cell& cell, const HostArrays& arrays,
                          const std::vector<std::uint32_t>& offsets) {
  const std::vector<std::size_t>& sizes = cell.layout->item_sizes;
  return sum_over_items(offsets, [&](std::size_t i, std::size_t segment_start) {
    std::uint64_t state = segment_start * 0x9e3779b97f4a7c15;
    for (std::size_t array = 0; array < sizes.size(); ++array) {
      state = hash(state, arrays.data(array) + i * sizes[array], sizes[array]);
    }
    return state;
  });
}

void check(const Cell& cell, const Input& input, const HostArrays& result, bool stable) {
  const Layout& layout = *cell.layout;
  if (layout.argsort) gather_keys(cell, input, result);
  if (checksum_of(cell, result, input.offsets) != input.checksum) {
    throw std::runtime_error("wrong result: items are lost, changed or in the wrong segment");
  }
  if (layout.key == CLSORT_BYTES) {
    return check_order(cell, input, result, stable, [&](std::size_t i) {
      const std::byte* key = result.data(0) + i * layout.item_sizes[0];
      return std::memcmp(key - layout.item_sizes[0], key, layout.key_size) <=> 0;
    });
  }
  with_unsigned(layout.key_size, [&]<class Bits>(Bits) {
    const auto key = [keys = result.data<Bits>(0), is_float = layout.is_float(),
                      descending = layout.descending](std::size_t i) {
      return to_ordered(keys[i], is_float, descending);
    };
    check_order(cell, input, result, stable, [&](std::size_t i) { return key(i - 1) <=> key(i); });
  });
}

}  // namespace clsort::bench
