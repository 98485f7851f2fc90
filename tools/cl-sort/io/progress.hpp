// A bar on standard error, if that is a terminal and the work takes long.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace clsort::tool {

class Progress {
 public:
  // The activity gets through size bytes of data by moving `work` bytes in all.
  Progress(const char* activity, std::uint64_t size, std::uint64_t work);
  // For data of unknown size.
  explicit Progress(const char* activity) : Progress(activity, 0, 0) {}
  ~Progress();

  void advance(std::uint64_t size) { done_ += size; }

  // Calls work(at, size) on parts of a stretch of bytes, small enough for the bar to move.
  template <class Work>
  void in_steps(std::size_t size, Work work) {
    constexpr std::size_t step = 64 << 20;
    for (std::size_t at = 0; at < size; at += step) {
      work(at, std::min(step, size - at));
      advance(std::min(step, size - at));
    }
  }

 private:
  class Painter;

  std::atomic<std::uint64_t> done_ = 0;
  std::unique_ptr<Painter> painter_;
};

}  // namespace clsort::tool
