#include "runtime/pool.hpp"

#include <sched.h>

#include <thread>

namespace clsort::runtime {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

bool is_bound_to_one_core() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return CPU_COUNT(&allowed) == 1;
}

void Pause::enqueue(const cl::CommandQueue& queue) {
  if (Clock::now() < unwelcome_until_.load()) return;
  struct Arguments {
    Pause* pause;
  } arguments{this};
  const auto run = [](void* copy) { static_cast<Arguments*>(copy)->pause->give_way(); };
  check(clEnqueueNativeKernel(queue(), run, &arguments, sizeof arguments, 0, nullptr, nullptr, 0,
                              nullptr, nullptr),
        "clEnqueueNativeKernel");
}

// The scheduler may pass the other thread over at first. Where a busy thread takes the core
// instead, it keeps it for milliseconds, and no core is free to be gained.
void Pause::give_way() {
  const Clock::time_point start = Clock::now();
  for (int attempt = 0; attempt < 5; ++attempt) {
    std::this_thread::yield();
    const Clock::time_point now = Clock::now();
    // So at most a twentieth of the time is lost to busy threads.
    if (now - start > 500us) return unwelcome_until_.store(now + 20 * (now - start));
  }
}

void watch(const cl::Event& done, std::chrono::microseconds longest) {
  // Asking takes the event's lock, which the driver's thread needs too.
  constexpr auto interval = 1us;
  const Clock::time_point end = Clock::now() + longest;
  for (Clock::time_point now{}, next{}; now < end; now = Clock::now()) {
    if (now < next) continue;
    if (done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE) return;
    next = now + interval;
  }
}

}  // namespace clsort::runtime
