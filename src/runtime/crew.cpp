#include "runtime/crew.hpp"

#include <algorithm>
#include <chrono>
#include <system_error>
#include <utility>

namespace clsort::runtime {
namespace {

constexpr std::uint64_t least_bytes_for_a_thread = std::uint64_t{1} << 20;

// Sleeping and waking cost as much as a short call. Yielding leaves the core to whoever needs it.
template <class Condition>
bool comes_soon(Condition holds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::yield();
  }
  return true;
}

}  // namespace

void Crew::run(std::size_t count, const Work& work, bool more_follows) {
  start_threads(std::min(count, most_threads_));
  std::unique_lock lock(mutex_);
  work_ = &work;
  unfinished_ = count;
  untaken_ = count;
  more_follows_ = more_follows;
  lock.unlock();
  if (count > 1) work_given_.notify_all();
  take_calls();
  const auto all_done = [&] { return unfinished_ == 0; };
  comes_soon(all_done);
  lock.lock();
  work_done_.wait(lock, all_done);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Crew::share(Range all, std::size_t bytes_each, const std::function<void(Range)>& work) {
  const std::uint64_t shares =
      std::min<std::uint64_t>(all.size() * bytes_each / least_bytes_for_a_thread, most_threads_);
  if (shares <= 1) return work(all);
  run(shares, [&](std::size_t i) {
    work({all.begin + all.size() * i / shares, all.begin + all.size() * (i + 1) / shares});
  });
}

void Crew::start_threads(std::size_t count) {
  try {
    while (threads_.size() + 1 < count) {
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
  } catch (const std::system_error&) {
    return;  // fewer threads take more calls each
  }
}

void Crew::serve(const std::stop_token& stop) {
  const auto has_work = [&] { return untaken_ > 0; };
  while (!stop.stop_requested()) {
    comes_soon([&] { return has_work() || !more_follows_; });
    if (!has_work()) {
      std::unique_lock lock(mutex_);
      work_given_.wait(lock, stop, has_work);
    }
    take_calls();
  }
}

void Crew::take_calls() {
  for (std::size_t left = untaken_; left > 0;) {
    if (!untaken_.compare_exchange_weak(left, left - 1)) continue;
    try {
      (*work_)(left - 1);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_ || left - 1 < failed_call_) {
        failure_ = std::current_exception();
        failed_call_ = left - 1;
      }
    }
    if (--unfinished_ == 0) {
      const std::scoped_lock lock(mutex_);
      work_done_.notify_one();
    }
    left = untaken_;
  }
}

}  // namespace clsort::runtime
