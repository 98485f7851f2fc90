// Threads that wait for the next piece of work, since starting them takes as long as copying
// megabytes.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace clsort::runtime {

// Serves one caller at a time.
class Crew {
 public:
  using Work = std::function<void(std::size_t)>;

  // Calls work(0) to work(count - 1) on up to so many threads, the caller's among them. Returns
  // when all calls have, and throws what one of them threw.
  void run(std::size_t count, const Work& work);

 private:
  void start_threads(std::size_t count);
  void take_calls(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable_any work_given_;
  std::condition_variable work_done_;
  const Work* work_ = nullptr;
  std::size_t untaken_ = 0;
  std::size_t unfinished_ = 0;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;  // last, so that they end first
};

}  // namespace clsort::runtime
