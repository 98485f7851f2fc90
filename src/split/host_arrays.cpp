#include "split/host_arrays.hpp"

#include <sys/mman.h>

#include <new>

namespace clsort::split {
namespace {

constexpr std::size_t page = std::size_t{1} << 12;
constexpr std::size_t huge_page = std::size_t{1} << 21;
constexpr std::size_t most_bytes = std::size_t{1} << (8 * sizeof(std::size_t) - 2);

std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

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
    const std::size_t alignment = size < huge_page ? page : huge_page;
    memory_.reset(std::aligned_alloc(alignment, round_up(size, alignment)));
    if (!memory_) throw std::bad_alloc();
    size_ = size;
#ifdef MADV_HUGEPAGE
    // Faulting small pages in takes about as long as sorting what they hold.
    madvise(memory_.get(), size, MADV_HUGEPAGE);
#endif
  }
  arrays_.clear();
  auto* next = static_cast<std::byte*>(memory_.get());
  for (const std::size_t item_size : item_sizes) {
    arrays_.push_back(next);
    next += round_up(count * item_size, page);
  }
}

}  // namespace clsort::split
