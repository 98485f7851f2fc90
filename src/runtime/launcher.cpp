#include "runtime/launcher.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <random>
#include <utility>

namespace clsort::runtime {
namespace {

using planning::Role;
using Range = std::array<std::size_t, 3>;

// PoCL compiles for fewer than 65,535 where it takes a grid for narrow. Kernels loop over the rest.
constexpr std::size_t most_groups_in_depth = 1 << 15;

// The order of a kernel's arguments; see kernels/abi.h. A slot is a buffer and its offset.
constexpr std::size_t count_slot = 0;
constexpr std::size_t offsets_slot = 1;
constexpr std::size_t first_step_slot = 2;
constexpr cl_uint status_argument = 4;
constexpr cl_uint call_argument = 5;

cl_uint argument_of(std::size_t slot) {
  return static_cast<cl_uint>(2 * slot + (slot < first_step_slot ? 0 : 2));
}

constexpr clsort_buffer never_bound{nullptr, std::numeric_limits<std::uint64_t>::max()};

clsort_buffer buffer_for(const planning::BufferRef& wanted, const clsort_device_data& data) {
  switch (wanted.role) {
    case Role::source:
      return data.arrays != nullptr ? data.arrays[wanted.array].source : clsort_buffer{};
    case Role::destination:
      return data.arrays != nullptr ? data.arrays[wanted.array].destination : clsort_buffer{};
    case Role::indices:
      return data.indices;
    case Role::inverse:
      return data.inverse;
    case Role::starts:
      return data.starts;
    case Role::queries:
      return data.queries;
    case Role::scratch:
      return data.scratch;
    case Role::none:
      break;
  }
  return {};
}

// Without arrays, which is how kernels are warmed, every step counts.
bool has_work(const planning::Step& step, const clsort_device_data& data) {
  if (step.only_in_place.empty() || data.arrays == nullptr) return true;
  return std::ranges::any_of(step.only_in_place, [&](std::size_t array) {
    const auto& [source, destination] = data.arrays[array];
    return source.memory == destination.memory && source.offset == destination.offset;
  });
}

std::uint64_t groups_of(const planning::Step& step, const abi::Call& sizes) {
  using Over = planning::Grid::Over;
  if (step.grid.over == Over::segments) return step.grid.groups(sizes.segment_count);
  if (step.grid.over == Over::queries) return step.grid.groups(sizes.query_count);
  const std::uint64_t groups = step.grid.groups(sizes.count);
  return sizes.count_size == 0 ? groups : std::min(groups, step.grid.most_for_device_count);
}

abi::Call largest_call(const planning::Request& request) {
  abi::Call largest{};
  largest.count = largest.query_count = request.max_count;
  largest.segment_count = request.max_segments;
  return largest;
}

const cl_event* events_of(const Submission& submission) {
  return submission.wait_list.empty() ? nullptr : submission.wait_list.data();
}

cl_event* event_for(const Submission& submission) {
  return submission.done != nullptr ? &(*submission.done)() : nullptr;
}

void enqueue_marker(const Submission& submission) {
  check(clEnqueueMarkerWithWaitList(submission.queue,
                                    static_cast<cl_uint>(submission.wait_list.size()),
                                    events_of(submission), event_for(submission)),
        "clEnqueueMarkerWithWaitList");
}

}  // namespace

// Kernels seed their sampling with the serial, so no input can be made to defeat it.
StatusBuffer::StatusBuffer(const Context& context) : serial_(std::random_device{}()) {
  abi::Status zeros{};
  buffer_ = {context.opencl(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof zeros, &zeros};
}

Launcher::Launcher(Context& context, StatusBuffer& status, planning::Request request,
                   planning::Target target)
    : context_(context),
      status_(status),
      request_(std::move(request)),
      target_(std::move(target)),
      plan_(planning::make_plan(request_, target_)) {}

bool Launcher::needs_one_core(std::uint64_t query_count) const {
  abi::Call call = largest_call(request_);
  call.query_count = query_count;
  return std::ranges::all_of(
      plan_.steps, [&](const planning::Step& step) { return groups_of(step, call) == 1; });
}

void Launcher::build() {
  if (built_) return;
  while (!build_kernels()) plan_ = planning::make_plan(request_, target_);
  built_ = true;
}

// Returns false, having lowered the target's facts, if a kernel does not fit the device.
bool Launcher::build_kernels() {
  planning::DeviceFacts& facts = target_.device;
  const cl::Device& device = context_.device();
  kernels_.clear();
  context_.programs().build_all(plan_.steps, context_.host_threads());
  for (const planning::Step& step : plan_.steps) {
    cl::Kernel kernel(context_.programs().get(step.program), step.kernel.c_str());
    const std::uint64_t group_limit =
        context_.quirks().reports_fixed_group_limit
            ? facts.max_group_size
            : kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
    const std::uint64_t local_use = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device);
    const bool too_wide = step.group_size > group_limit;
    if (too_wide || local_use > device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()) {
      const std::string problem =
          fmt::format("{} does not fit {}: {} work-items of {} allowed, {} bytes of local memory",
                      step.kernel, facts.name, step.group_size, group_limit, local_use);
      std::uint64_t& fact = too_wide ? facts.max_group_size : facts.local_memory;
      const std::uint64_t lowered = too_wide ? std::bit_floor(group_limit) : fact / 4 * 3;
      if (lowered == 0 || lowered >= fact) throw Error(CLSORT_BUILD_FAILED, problem);
      context_.log()(CLSORT_LOG_INFO, "planning again, since {}", problem);
      fact = lowered;
      return false;
    }

    const std::size_t slots = first_step_slot + step.buffers.size();
    kernel.setArg(status_argument, status_.buffer());
    if (!step.constants.empty()) {
      kernel.setArg(argument_of(slots), step.constants.size(), step.constants.data());
    }
    kernels_.push_back({std::move(kernel), std::vector(slots, never_bound)});
  }
  return true;
}

void Launcher::bind_slot(Kernel& kernel, std::size_t slot, clsort_buffer buffer) const {
  cl_mem stand_in = status_.buffer()();
  if (buffer.memory == nullptr) buffer = {stand_in, 0};
  const clsort_buffer before = std::exchange(kernel.bound[slot], never_bound);
  // Any other handle may have been released since, and its value given to a new buffer.
  if (buffer.memory != stand_in || before.memory != stand_in) {
    kernel.handle.setArg(argument_of(slot), sizeof(cl_mem), &buffer.memory);
  }
  if (buffer.offset != before.offset) kernel.handle.setArg(argument_of(slot) + 1, buffer.offset);
  kernel.bound[slot] = buffer;
}

void Launcher::bind(const clsort_device_data& data) {
  needed_.clear();
  for (std::size_t step = 0; step < kernels_.size(); ++step) {
    if (!has_work(plan_.steps[step], data)) continue;
    needed_.push_back(step);
    Kernel& kernel = kernels_[step];
    bind_slot(kernel, count_slot, data.device_count);
    bind_slot(kernel, offsets_slot, data.offsets);
    std::size_t slot = first_step_slot;
    for (const planning::BufferRef& wanted : plan_.steps[step].buffers) {
      const clsort_buffer given = buffer_for(wanted, data);
      bind_slot(kernel, slot++, {given.memory, given.offset + wanted.offset});
    }
  }
}

// All arguments come before any launch, so that a failure among them finds nothing written.
void Launcher::tell_kernels(abi::Call call) {
  call.serial = status_.next_serial();
  for (const std::size_t step : needed_) kernels_[step].handle.setArg(call_argument, call);
}

void Launcher::launch(std::size_t step, const abi::Call& sizes,
                      const Submission& submission) const {
  const std::size_t group_size = plan_.steps[step].group_size;
  const std::size_t groups = groups_of(plan_.steps[step], sizes);
  const bool in_depth = context_.quirks().needs_grid_in_depth;
  const Range group{group_size, 1, 1};
  const Range grid = in_depth ? Range{group_size, 1, std::min(groups, most_groups_in_depth)}
                              : Range{groups * group_size, 1, 1};
  check(clEnqueueNDRangeKernel(submission.queue, kernels_[step].handle(), in_depth ? 3 : 1, nullptr,
                               grid.data(), group.data(),
                               static_cast<cl_uint>(submission.wait_list.size()),
                               events_of(submission), event_for(submission)),
        "clEnqueueNDRangeKernel");
}

void Launcher::enqueue_bound(const clsort_device_data& data, const Submission& submission) {
  const auto size_of = [](clsort_buffer numbers, std::size_t size) {
    return static_cast<std::uint32_t>(numbers.memory != nullptr ? size : 0);
  };
  const abi::Call call{.count = data.count,
                       .segment_count = data.segment_count,
                       .query_count = data.query_count,
                       .count_size = size_of(data.device_count, data.device_count_size),
                       .offset_size = size_of(data.offsets, request_.offset_size),
                       .serial = 0,
                       .unused = 0};
  tell_kernels(call);
  if (context_.log().shows(CLSORT_LOG_TRACE)) return launch_all_timed(call, submission);
  launch_all(call, submission);
}

void Launcher::launch_all(const abi::Call& sizes, const Submission& submission) const {
  if (needed_.empty()) return enqueue_marker(submission);
  cl::Event previous;
  for (const std::size_t step : needed_) {
    Submission one = submission;
    cl::Event current;
    if (step != needed_.front()) one.wait_list = {&previous(), submission.in_order ? 0U : 1U};
    if (step != needed_.back()) one.done = submission.in_order ? nullptr : &current;
    try {
      launch(step, sizes, one);
    } catch (const cl::Error& failure) {
      if (step == needed_.front()) throw;
      throw interrupted(failure);
    }
    std::swap(previous(), current());
  }
}

// The caller's queue may keep no times, so the launches go to one that does.
void Launcher::launch_all_timed(const abi::Call& sizes, const Submission& submission) const {
  cl::Event ready;
  enqueue_marker({submission.queue, submission.in_order, submission.wait_list, &ready});
  ready.wait();
  const cl::CommandQueue timed(context_.opencl(), context_.device(), CL_QUEUE_PROFILING_ENABLE);
  for (const std::size_t step : needed_) {
    cl::Event done;
    launch(step, sizes, {.queue = timed(), .done = &done});
    done.wait();
    const cl_ulong nanoseconds = done.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                 done.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const planning::Step& launched = plan_.steps[step];
    context_.log()(CLSORT_LOG_TRACE, "{} {}x{} {:.1f} us", launched.kernel,
                   groups_of(launched, sizes), launched.group_size,
                   static_cast<double>(nanoseconds) / 1000);
  }
  enqueue_marker({.queue = submission.queue, .done = submission.done});
}

void Launcher::warm(const clsort_device_data& data, cl_command_queue queue) {
  bind(data);
  tell_kernels({});
  // PoCL compiles for large grids apart, and that code then serves small ones too.
  launch_all(largest_call(request_), {.queue = queue});
}

void Launcher::save_programs() {
  if (std::exchange(programs_saved_, true)) return;
  for (const planning::Step& step : plan_.steps) context_.programs().save(step.program);
}

}  // namespace clsort::runtime
