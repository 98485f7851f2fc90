// Threads that wait for the next piece of work, since starting them takes as long as copying
// megabytes.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "range.hpp"

namespace clsort::runtime {

// Serves one caller at a time.
class Crew {
 public:
  using Work = std::function<void(std::size_t)>;

  // The caller's thread is one of them.
  explicit Crew(std::size_t most_threads) : most_threads_(std::max(most_threads, 1UZ)) {}

  // Calls work(0) to work(count - 1). Returns when all calls have, and throws what the lowest
  // that failed threw. If more work follows at once, the threads stay awake for it.
  void run(std::size_t count, const Work& work, bool more_follows = false);

  // Divides the range among as many threads as its bytes are worth.
  void share(Range all, std::size_t bytes_each, const std::function<void(Range)>& work);

 private:
  void start_threads(std::size_t count);
  void serve(const std::stop_token& stop);
  void take_calls();

  std::size_t most_threads_;
  const Work* work_ = nullptr;
  std::atomic<std::size_t> untaken_ = 0;
  std::atomic<std::size_t> unfinished_ = 0;
  std::atomic<bool> more_follows_ = false;
  std::mutex mutex_;  // for sleeping and for the failure
  std::condition_variable_any work_given_;
  std::condition_variable work_done_;
  std::exception_ptr failure_;
  std::size_t failed_call_ = 0;
  std::vector<std::jthread> threads_;  // last, so that they end first
};

}  // namespace clsort::runtime
