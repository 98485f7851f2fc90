// The stretches of memory that one call reads and writes, whether on the host or on the device.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "plan/request.hpp"
#include "range.hpp"

namespace clsort::run {

// The fields of clsort_device_data. clsort_host_data has all but the last two.
enum class Field {
  source,
  destination,
  offsets,
  indices,
  inverse,
  starts,
  queries,
  device_count,
  scratch
};

struct Operand {
  Field field;
  std::size_t array;  // of sources and destinations
  std::size_t item_size;
  std::uint64_t count;
  bool written;

  [[nodiscard]] std::uint64_t bytes() const { return count * item_size; }
  // Of items: the largest power of two, up to 8, that divides the item size.
  [[nodiscard]] std::size_t alignment() const {
    if (field == Field::scratch) return planning::ScratchLayout::alignment;
    return std::min<std::size_t>(item_size & (~item_size + 1), 8);
  }
  // As the caller spells it.
  [[nodiscard]] std::string name() const;
};

inline bool moves_arrays(const planning::Request& request) {
  return request.operation == CLSORT_SORT || request.operation == CLSORT_GATHER;
}

inline bool is_search(const planning::Request& request) {
  return request.operation == CLSORT_SEARCH_LEFT || request.operation == CLSORT_SEARCH_RIGHT;
}

// Those that host and device data share. Each destination directly follows its source.
std::vector<Operand> operands_of(const planning::Request& request, std::uint64_t count,
                                 std::uint64_t segment_count, std::uint64_t query_count);

// Such an operand's pointer in clsort_host_data, or its buffer in clsort_device_data.
template <class Data>
auto place_of(const Data& data, const Operand& operand) -> decltype(Data::offsets) {
  switch (operand.field) {
    case Field::source:
      return data.arrays[operand.array].source;
    case Field::destination:
      return data.arrays[operand.array].destination;
    case Field::offsets:
      return data.offsets;
    case Field::indices:
      return data.indices;
    case Field::inverse:
      return data.inverse;
    case Field::starts:
      return data.starts;
    default:
      return data.queries;
  }
}

inline bool same_place(const void* a, const void* b) { return a == b; }
inline bool same_place(clsort_buffer a, clsort_buffer b) {
  return a.memory == b.memory && a.offset == b.offset;
}

// Entry i of host offsets or indices, at any alignment.
inline std::uint64_t number_at(const void* numbers, std::size_t size, std::uint64_t i) {
  const auto load = [&](auto number) -> std::uint64_t {
    std::memcpy(&number, static_cast<const std::byte*>(numbers) + i * sizeof number, sizeof number);
    return number;
  };
  return size == 4 ? load(std::uint32_t{}) : load(std::uint64_t{});
}

// The items that lie inside the segments of host data.
inline Range extent_of(const planning::Request& request, const clsort_host_data& data) {
  if (data.offsets == nullptr) return {0, data.count};
  return {number_at(data.offsets, request.offset_size, 0),
          number_at(data.offsets, request.offset_size, data.segment_count)};
}

}  // namespace clsort::run
