#include "runtime/crew.hpp"

#include <system_error>
#include <utility>

namespace clsort::runtime {

void Crew::run(std::size_t count, const Work& work) {
  if (count > 1) start_threads(count - 1);
  std::unique_lock lock(mutex_);
  work_ = &work;
  untaken_ = unfinished_ = count;
  if (count > 1) work_given_.notify_all();
  take_calls(lock);
  work_done_.wait(lock, [&] { return unfinished_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Crew::start_threads(std::size_t count) {
  const auto serve = [this](const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (work_given_.wait(lock, stop, [&] { return untaken_ > 0; })) take_calls(lock);
  };
  try {
    while (threads_.size() < count) threads_.emplace_back(serve);
  } catch (const std::system_error&) {
    // Fewer threads take more calls each.
  }
}

void Crew::take_calls(std::unique_lock<std::mutex>& lock) {
  while (untaken_ > 0) {
    const std::size_t call = --untaken_;
    lock.unlock();
    try {
      (*work_)(call);
      lock.lock();
    } catch (...) {
      lock.lock();
      failure_ = std::current_exception();
    }
    if (--unfinished_ == 0) work_done_.notify_one();
  }
}

}  // namespace clsort::runtime
