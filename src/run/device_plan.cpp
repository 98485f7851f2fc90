#include "run/device_plan.hpp"

#include <utility>
#include <vector>

#include "runtime/memory.hpp"

namespace clsort::run {

DevicePlan::DevicePlan(runtime::Context& context, const planning::Request& request,
                       const planning::Target& target, bool caller_scratch, Check check)
    : context_(context),
      status_(context),
      launcher_(context, status_, request, target),
      check_(check),
      repeated_(request.item_sizes.size()) {
  launcher_.build();
  const cl::CommandQueue queue(context.opencl(), context.device());
  if (!caller_scratch) {
    scratch_ = runtime::allocate_now(context, queue, launcher_.plan().scratch_size);
  }
  try {
    warm(queue);
  } catch (const cl::Error& failure) {
    // The caller's own scratch may have left no room for the stand-in that warming needs.
    if (!caller_scratch || !runtime::is_out_of_memory(failure)) throw;
    context.log()(CLSORT_LOG_WARNING, "the plan is not warmed: {}", runtime::describe(failure));
  }
  launcher_.save_programs();
}

void DevicePlan::warm(const cl::CommandQueue& queue) {
  const planning::Request& request = launcher_.request();
  const cl::Buffer scratch =
      takes_scratch() ? runtime::allocate(context_, launcher_.plan().scratch_size) : scratch_;
  const cl::Buffer starts =
      request.with_starts
          ? runtime::allocate(context_, (request.key_limit + 1) * request.index_size)
          : cl::Buffer();
  clsort_device_data nothing{};
  nothing.scratch = {scratch(), 0};
  nothing.starts = {starts(), 0};
  launcher_.warm(nothing, queue());
  queue.finish();
}

void DevicePlan::move_to(cl_command_queue queue) {
  cl::CommandQueue next(queue, true);
  cl_context opencl = nullptr;
  cl_device_id device = nullptr;
  next.getInfo(CL_QUEUE_CONTEXT, &opencl);
  next.getInfo(CL_QUEUE_DEVICE, &device);
  if (opencl != context_.opencl()()) {
    runtime::refuse("queue: it belongs to another OpenCL context than the plan");
  }
  if (device != context_.device()()) {
    runtime::refuse("queue: it belongs to another device than the plan");
  }
  const bool in_order =
      (next.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  if (queue_() != nullptr) {
    if (last_() == nullptr) queue_.enqueueMarkerWithWaitList(nullptr, &last_);
    queue_.flush();  // another queue can only wait for what has been submitted
  }
  keeps_events_ = queue_() != nullptr || !in_order;
  in_order_ = in_order;
  queue_ = std::move(next);
}

void DevicePlan::enqueue(cl_command_queue queue, const clsort_device_data& data,
                         std::span<const cl_event> wait_list, cl_event* done) {
  const std::scoped_lock lock(mutex_);
  const bool repeats = repeated_.covers(data);
  if (!repeats) {
    repeated_.let_go();
    check_(*this, data);
    clsort_device_data with_scratch = data;
    if (!takes_scratch()) with_scratch.scratch = {scratch_(), 0};
    launcher_.bind(with_scratch);
  }
  if (queue != queue_()) move_to(queue);

  if (keeps_events_ && last_() != nullptr) {
    longer_wait_list_.assign(wait_list.begin(), wait_list.end());
    longer_wait_list_.push_back(last_());
    wait_list = longer_wait_list_;
  }
  cl::Event finished;
  try {
    launcher_.enqueue_bound(data, {queue, in_order_, wait_list,
                                   keeps_events_ || done != nullptr ? &finished : nullptr});
  } catch (const runtime::Error&) {
    // The next enqueue must follow the launches that did go out.
    last_ = {};
    queue_.enqueueBarrierWithWaitList();
    throw;
  }
  std::swap(last_(), finished());
  if (done != nullptr) {
    runtime::check(clRetainEvent(last_()), "clRetainEvent");
    *done = last_();
  }
  if (!repeats) repeated_.note(data);
}

abi::Status DevicePlan::take_status() {
  abi::Status status{};
  std::unique_lock lock(mutex_);
  if (queue_() == nullptr) return {};
  std::vector<cl::Event> before;
  if (last_() != nullptr) before.push_back(last_);
  std::vector<cl::Event> read(1);
  queue_.enqueueReadBuffer(status_.buffer(), CL_FALSE, 0, sizeof status, &status, &before,
                           read.data());
  try {
    queue_.enqueueFillBuffer(status_.buffer(), cl_uint{0}, 0, sizeof status, &read, &last_);
    const cl::Event cleared = last_;
    queue_.flush();
    lock.unlock();  // other threads' enqueues do not wait for the device
    cleared.wait();
  } catch (const cl::Error&) {
    clWaitForEvents(1, &read[0]());  // it writes to this stack frame
    throw;
  }
  return status;
}

}  // namespace clsort::run
