#include "runtime/pool.hpp"

#include <thread>

namespace clsort::runtime {
namespace {

// The scheduler may pass the other thread over at first.
void CL_CALLBACK give_way(void* /*arguments*/) {
  constexpr int yields = 5;
  for (int i = 0; i < yields; ++i) std::this_thread::yield();
}

}  // namespace

void enqueue_pause(const cl::CommandQueue& queue) {
  check(clEnqueueNativeKernel(queue(), give_way, nullptr, 0, 0, nullptr, nullptr, 0, nullptr,
                              nullptr),
        "clEnqueueNativeKernel");
}

void watch(const cl::Event& done, std::chrono::microseconds longest) {
  using Clock = std::chrono::steady_clock;
  // Asking takes the event's lock, which the driver's thread needs too.
  constexpr std::chrono::microseconds interval(1);
  const Clock::time_point end = Clock::now() + longest;
  for (Clock::time_point now{}, next{}; now < end; now = Clock::now()) {
    if (now < next) continue;
    if (done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE) return;
    next = now + interval;
  }
}

}  // namespace clsort::runtime
