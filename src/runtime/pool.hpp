// Getting the most from a driver whose pool of threads sleeps between commands. Waking a thread
// takes as long as sorting ten thousand keys, and the system may wake it on a core that is taken.
#pragma once

#include <atomic>
#include <chrono>

#include "runtime/opencl.hpp"

namespace clsort::runtime {

// Whether this thread may run on one core only. The driver's threads then share it, so a pause or a
// watch only holds them up.
bool is_bound_to_one_core();

// To enqueue before launches that need every core. The pool wakes while the caller still holds a
// core, so two of its threads share another, and Linux may leave them so for milliseconds. A pause
// lets the second run, find no work and sleep, to be woken again once the caller's core is free.
class Pause {
 public:
  // It must outlive the command.
  void enqueue(const cl::CommandQueue& queue);

 private:
  void give_way();

  std::atomic<std::chrono::steady_clock::time_point> unwelcome_until_{};
};

// Returns once the command has ended or the time has passed. A caller that has not gone to sleep
// needs no waking.
void watch(const cl::Event& done, std::chrono::microseconds longest);

}  // namespace clsort::runtime
