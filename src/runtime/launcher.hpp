// A plan with its kernels built, ready to be put on a queue.
#pragma once

#include <clsort/clsort.h>

#include <cstdint>
#include <span>
#include <vector>

#include "abi.h"
#include "plan/request.hpp"
#include "runtime/context.hpp"
#include "runtime/opencl.hpp"

namespace clsort::runtime {

// The abi::Status that kernels report to, and the serial numbers that they report with.
class StatusBuffer {
 public:
  explicit StatusBuffer(const Context& context);
  [[nodiscard]] const cl::Buffer& buffer() const { return buffer_; }
  std::uint32_t next_serial() { return ++serial_ != 0 ? serial_ : ++serial_; }

 private:
  cl::Buffer buffer_;
  std::uint32_t serial_;
};

// Where launches go, and what comes before and after them.
struct Submission {
  cl_command_queue queue = nullptr;
  bool in_order = true;
  std::span<const cl_event> wait_list{};
  cl::Event* done = nullptr;
};

// For one thread at a time, since a kernel holds its arguments.
class Launcher {
 public:
  // Only plans. Call build before anything is launched.
  Launcher(Context& context, StatusBuffer& status, planning::Request request,
           planning::Target target);

  // Plans again, for a smaller device, if a kernel turns out to need more than the device has.
  void build();

  [[nodiscard]] const planning::Request& request() const { return request_; }
  [[nodiscard]] const planning::Target& target() const { return target_; }
  [[nodiscard]] const planning::Plan& plan() const { return plan_; }
  // Whether every launch is of one group, even at the largest count.
  [[nodiscard]] bool needs_one_core(std::uint64_t query_count) const;

  // The data is valid, and includes the scratch. With a device count, its count is the largest.
  void enqueue(const clsort_device_data& data, const Submission& submission) {
    bind(data);
    enqueue_bound(data, submission);
  }
  // The two halves of an enqueue. While its buffers live, the second can be repeated alone.
  void bind(const clsort_device_data& data);
  void enqueue_bound(const clsort_device_data& data, const Submission& submission);

  // Launches every kernel on no items, so that the driver does now what it would at the first use.
  // Of the data only the scratch and the starts are needed.
  void warm(const clsort_device_data& data, cl_command_queue queue);

  // Call it once the kernels have run; see Programs::save.
  void save_programs();

 private:
  struct Kernel {
    cl::Kernel handle;
    std::vector<clsort_buffer> bound;  // what its buffer arguments were last set to
  };

  bool build_kernels();
  void bind_slot(Kernel& kernel, std::size_t slot, clsort_buffer buffer) const;
  void tell_kernels(abi::Call call);
  void launch(std::size_t step, const abi::Call& sizes, const Submission& submission) const;
  void launch_all(const abi::Call& sizes, const Submission& submission) const;
  void launch_all_timed(const abi::Call& sizes, const Submission& submission) const;

  Context& context_;
  StatusBuffer& status_;
  planning::Request request_;
  planning::Target target_;
  planning::Plan plan_;
  std::vector<Kernel> kernels_;      // one for each step
  std::vector<std::size_t> needed_;  // the steps that have work with the bound data
  bool built_ = false;
  bool programs_saved_ = false;
};

}  // namespace clsort::runtime
