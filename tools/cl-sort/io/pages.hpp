// Memory straight from the system, so that what is released stops being resident.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "io/file.hpp"

namespace clsort::tool {

class Pages {
 public:
  Pages() = default;
  // Room for size bytes, which takes no memory until it is touched.
  explicit Pages(std::size_t size);
  // Items of a file, for reading, in the page cache and not copied.
  Pages(const Column& column, std::uint64_t first, std::uint64_t count, Progress& progress);

  [[nodiscard]] std::byte* data() const { return start_.get() + skipped_; }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(std::byte* start) const;
  };

  std::unique_ptr<std::byte, Unmap> start_{nullptr, Unmap{0}};
  std::size_t skipped_ = 0;
};

}  // namespace clsort::tool
