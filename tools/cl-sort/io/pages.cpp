#include "io/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "io/progress.hpp"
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

Pages::Pages(const Column& column, std::uint64_t first, std::uint64_t count, Progress& progress)
    : skipped_(column.offset_of(first) % static_cast<std::size_t>(getpagesize())) {
  const std::size_t size = skipped_ + count * column.item_size;
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, column.file->descriptor(),
                     static_cast<off_t>(column.offset_of(first) - skipped_));
  if (start == MAP_FAILED) fail_call(column.file->name(), "map");
  start_ = {static_cast<std::byte*>(start), Unmap{size}};
  // Reading is done here, in order, rather than by the sort's page faults.
  progress.in_steps(size, [&](std::size_t at, std::size_t part) {
    madvise(start_.get() + at, part, MADV_POPULATE_READ);
  });
}

}  // namespace clsort::tool
