#pragma once

#include <algorithm>
#include <cstddef>
#include <thread>
#include <vector>

namespace clsort::bench {

// Calls work(begin, end) on parts of [0, count), on all cores. For untimed work: unlike OpenMP's,
// these threads do not spin afterwards, when a CPU device needs the cores.
template <class Work>
void in_parallel(std::size_t count, Work work, std::size_t least_per_thread = 1 << 16) {
  const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  const std::size_t parts = std::clamp<std::size_t>(count / least_per_thread, 1, cores);
  std::vector<std::jthread> threads;
  for (std::size_t part = 1; part < parts; ++part) {
    threads.emplace_back(work, count * part / parts, count * (part + 1) / parts);
  }
  work(std::size_t{0}, count / parts);
}

}  // namespace clsort::bench
