// Memory straight from the system, so that what is released stops being resident.
#pragma once

#include <cstddef>
#include <memory>

namespace clsort::tool {

class Pages {
 public:
  Pages() = default;
  // Room for size bytes, which takes no memory until it is touched.
  explicit Pages(std::size_t size);
  // Takes over what mmap returned.
  Pages(void* start, std::size_t size) : start_(static_cast<std::byte*>(start), Unmap{size}) {}

  [[nodiscard]] std::byte* data() const { return start_.get(); }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(std::byte* start) const;
  };

  std::unique_ptr<std::byte, Unmap> start_{nullptr, Unmap{0}};
};

}  // namespace clsort::tool
