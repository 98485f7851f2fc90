// A code that sorts every time step brings the same buffers each time, and for a small sort,
// checking them and setting kernels' arguments again would be a good part of the time.
//
// A released buffer's handle may come back as a new buffer's, so handles can be compared only while
// they are retained. That keeps the caller's memory alive, and so is done for small buffers only.
#pragma once

#include <clsort/clsort.h>

#include <cstdint>
#include <vector>

#include "runtime/opencl.hpp"

namespace clsort::run {

class RepeatedData {
 public:
  static constexpr std::uint64_t most_held_bytes = std::uint64_t{64} << 20;

  explicit RepeatedData(std::size_t array_count) : arrays_(array_count) {}

  // Whether these are the very buffers of the last enqueue, and are used no further than then.
  [[nodiscard]] bool covers(const clsort_device_data& data) const;

  void let_go() { held_.clear(); }

  // Call it once the data has been checked and enqueued. Buffers are held from their second time.
  void note(const clsort_device_data& data);

 private:
  [[nodiscard]] bool same_buffers(const clsort_device_data& data) const;
  void hold();

  clsort_device_data last_{};
  std::vector<clsort_device_array> arrays_;  // of last_
  std::vector<cl::Buffer> held_;
};

}  // namespace clsort::run
