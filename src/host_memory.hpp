// Uninitialised host memory for large arrays.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

#include "rounding.hpp"

namespace clsort {

constexpr std::size_t page = std::size_t{1} << 12;
constexpr std::size_t huge_page = std::size_t{1} << 21;

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
using HostMemory = std::unique_ptr<void, Free>;

// In huge pages if it fills one. Small ones take about as long to fault in as to sort, and a
// scatter to a thousand buckets would miss the TLB on nearly every write.
inline HostMemory allocate_pages(std::size_t least) {
  const std::size_t alignment = least < huge_page ? page : huge_page;
  const std::size_t size = round_up(least, alignment);
  HostMemory memory(std::aligned_alloc(alignment, size));
  if (!memory) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  madvise(memory.get(), size, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace clsort
