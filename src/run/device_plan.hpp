// What a clsort_plan stands for: warm kernels and scratch, enqueued on the caller's queues.
#pragma once

#include <clsort/clsort.h>

#include <mutex>
#include <span>
#include <vector>

#include "abi.h"
#include "plan/request.hpp"
#include "run/repeated_data.hpp"
#include "runtime/context.hpp"
#include "runtime/launcher.hpp"
#include "runtime/opencl.hpp"

namespace clsort::run {

// Threads may share it. Its enqueues run one after another.
class DevicePlan {
 public:
  // Throws unless the data is valid for the plan.
  using Check = void (*)(const DevicePlan&, const clsort_device_data&);

  DevicePlan(runtime::Context& context, const planning::Request& request,
             const planning::Target& target, bool caller_scratch, Check check);

  [[nodiscard]] const runtime::Context& context() const { return context_; }
  [[nodiscard]] const runtime::Launcher& launcher() const { return launcher_; }
  [[nodiscard]] bool takes_scratch() const { return scratch_() == nullptr; }

  // With a device count, its count is the largest. `done` may be null.
  void enqueue(cl_command_queue queue, const clsort_device_data& data,
               std::span<const cl_event> wait_list, cl_event* done);

  // Waits for the enqueues so far, and returns what they reported since the last call.
  abi::Status take_status();

 private:
  void warm(const cl::CommandQueue& queue);
  void move_to(cl_command_queue queue);

  runtime::Context& context_;
  runtime::StatusBuffer status_;
  runtime::Launcher launcher_;
  cl::Buffer scratch_;
  Check check_;

  std::mutex mutex_;
  RepeatedData repeated_;
  std::vector<cl_event> longer_wait_list_;
  cl::CommandQueue queue_;  // of the last enqueue
  bool in_order_ = true;
  // Events cost time, so a plan that stays on one in-order queue makes none of its own.
  bool keeps_events_ = false;
  cl::Event last_;  // if null, whatever is on queue_ stands for it
};

}  // namespace clsort::run
