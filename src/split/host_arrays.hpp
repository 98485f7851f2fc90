// Host memory for runs and slabs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

namespace clsort::split {

// One uninitialised array for each item size, in one allocation.
class HostArrays {
 public:
  // Makes room for so many items, and keeps no contents. Throws std::bad_alloc.
  void reserve(std::span<const std::size_t> item_sizes, std::uint64_t count);

  [[nodiscard]] std::span<std::byte* const> arrays() const { return arrays_; }

 private:
  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, std::free};
  std::size_t size_ = 0;
  std::vector<std::byte*> arrays_;
};

}  // namespace clsort::split
