// Checks a result in linear time on all cores, without sorting.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cell.hpp"

namespace clsort::bench {

// The sum of a hash of each item, over all its arrays and its segment. Only moving whole items
// within their segments keeps it.
std::uint64_t checksum_of(const Cell& cell, const HostArrays& arrays,
                          const std::vector<std::uint32_t>& offsets);

// Throws std::runtime_error unless the result holds the input's items in order, and, if stable is
// set, ties in input order. For an argsort it first fills in the result's keys.
void check(const Cell& cell, const Input& input, const HostArrays& result, bool stable);

// Calls work with a zero of the unsigned type of so many bytes.
template <class Work>
void with_unsigned(std::size_t size, Work work) {
  if (size == 1) work(std::uint8_t{});
  if (size == 2) work(std::uint16_t{});
  if (size == 4) work(std::uint32_t{});
  if (size == 8) work(std::uint64_t{});
}

}  // namespace clsort::bench
