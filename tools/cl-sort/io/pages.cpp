#include "io/pages.hpp"

#include <sys/mman.h>

#include "text.hpp"

namespace clsort::tool {

void Pages::Unmap::operator()(std::byte* start) const { munmap(start, size); }

Pages::Pages(std::size_t size) {
  if (size == 0) return;
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) {
    fail("cannot allocate {} of memory.\nGive a smaller --memory.", size_text(size));
  }
  start_ = {static_cast<std::byte*>(start), Unmap{size}};
  madvise(start, size, MADV_HUGEPAGE);
}

}  // namespace clsort::tool
