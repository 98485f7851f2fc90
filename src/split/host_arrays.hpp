// Host memory for runs and slabs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "host_memory.hpp"

namespace clsort::split {

// One uninitialised array for each item size, in one allocation.
class HostArrays {
 public:
  // Makes room for so many items, and keeps no contents. Throws std::bad_alloc.
  void reserve(std::span<const std::size_t> item_sizes, std::uint64_t count);

  [[nodiscard]] std::span<std::byte* const> arrays() const { return arrays_; }

 private:
  HostMemory memory_;
  std::size_t size_ = 0;
  std::vector<std::byte*> arrays_;
};

}  // namespace clsort::split
