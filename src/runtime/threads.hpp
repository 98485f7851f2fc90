#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <vector>

namespace clsort::runtime {

// Calls work(0) to work(count - 1) at once, and returns when all have.
inline void on_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < count; ++i) {
    // Deferred is the fallback where no thread can be started.
    others.push_back(std::async(std::launch::async | std::launch::deferred, work, i));
  }
  work(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace clsort::runtime
