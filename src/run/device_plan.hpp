// What a clsort_plan stands for: warm kernels and scratch, enqueued on the caller's queues.
#pragma once

#include <clsort/clsort.h>

#include <mutex>
#include <span>

#include "abi.h"
#include "plan/request.hpp"
#include "runtime/context.hpp"
#include "runtime/launcher.hpp"
#include "runtime/opencl.hpp"

namespace clsort::run {

// Threads may share it. Its enqueues run one after another.
class DevicePlan {
 public:
  DevicePlan(runtime::Context& context, const planning::Request& request,
             const planning::Target& target, bool caller_scratch);

  [[nodiscard]] const runtime::Launcher& launcher() const { return launcher_; }
  [[nodiscard]] bool takes_scratch() const { return scratch_() == nullptr; }

  // The data is valid; with a device count, its count is the largest. `done` may be null.
  void enqueue(cl_command_queue queue, clsort_device_data data, std::span<const cl_event> wait_list,
               cl_event* done);

  // Waits for the enqueues so far, and returns what they reported since the last call.
  abi::Status take_status();

 private:
  void warm(const cl::CommandQueue& queue);
  void move_to(cl_command_queue queue);

  runtime::Context& context_;
  runtime::StatusBuffer status_;
  runtime::Launcher launcher_;
  cl::Buffer scratch_;

  std::mutex mutex_;
  cl::CommandQueue queue_;  // of the last enqueue
  bool in_order_ = true;
  // Events cost time, so a plan that stays on one in-order queue makes none of its own.
  bool keeps_events_ = false;
  cl::Event last_;  // if null, whatever is on queue_ stands for it
};

}  // namespace clsort::run
