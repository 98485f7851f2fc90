#include "split/host_arrays.hpp"

#include <new>

#include "rounding.hpp"

namespace clsort::split {
namespace {

constexpr std::size_t most_bytes = std::size_t{1} << (8 * sizeof(std::size_t) - 2);

}  // namespace

void HostArrays::reserve(std::span<const std::size_t> item_sizes, std::uint64_t count) {
  std::size_t size = page;
  for (const std::size_t item_size : item_sizes) {
    if (size > most_bytes || count > most_bytes / item_size) throw std::bad_alloc();
    size += round_up(count * item_size, page);
  }
  if (size > size_) {
    memory_.reset();
    size_ = 0;
    memory_ = allocate_pages(size);
    size_ = size;
  }
  arrays_.clear();
  auto* next = static_cast<std::byte*>(memory_.get());
  for (const std::size_t item_size : item_sizes) {
    arrays_.push_back(next);
    next += round_up(count * item_size, page);
  }
}

}  // namespace clsort::split
