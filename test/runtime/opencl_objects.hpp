// The queues, events, programs and sub-buffers that a caller would bring.
#pragma once

#include <clsort/clsort.hpp>
#include <memory>
#include <span>
#include <type_traits>

#include "support/device_buffer.hpp"

namespace clsort::test {

struct Release {
  void operator()(cl_command_queue queue) const { clReleaseCommandQueue(queue); }
  void operator()(cl_event event) const { clReleaseEvent(event); }
  void operator()(cl_mem memory) const { clReleaseMemObject(memory); }
  void operator()(cl_program program) const { clReleaseProgram(program); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

template <class Handle>
Owned<Handle> owned(Handle handle) {
  if (handle == nullptr) throw std::runtime_error("an OpenCL object was not created");
  return Owned<Handle>(handle);
}

template <class Value>
Value queue_property(const context& ctx, cl_command_queue_info what) {
  Value value{};
  require_success(clGetCommandQueueInfo(ctx.queue(), what, sizeof value, &value, nullptr));
  return value;
}

inline Owned<cl_command_queue> new_queue(const context& ctx, bool in_order = true) {
  return owned(clCreateCommandQueue(queue_property<cl_context>(ctx, CL_QUEUE_CONTEXT),
                                    queue_property<cl_device_id>(ctx, CL_QUEUE_DEVICE),
                                    in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                    nullptr));
}

inline Owned<cl_mem> sub_buffer(cl_mem whole, std::size_t offset, std::size_t size,
                                cl_mem_flags flags = 0) {
  const cl_buffer_region region{offset, size};
  return owned(clCreateSubBuffer(whole, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
}

inline Owned<cl_program> load_program(const context& ctx, std::span<const unsigned char> binary) {
  auto* device = queue_property<cl_device_id>(ctx, CL_QUEUE_DEVICE);
  const unsigned char* bytes = binary.data();
  const std::size_t size = binary.size();
  auto program = owned(clCreateProgramWithBinary(queue_property<cl_context>(ctx, CL_QUEUE_CONTEXT),
                                                 1, &device, &size, &bytes, nullptr, nullptr));
  require_success(clBuildProgram(program.get(), 1, &device, "", nullptr, nullptr));
  return program;
}

// It holds up whatever waits for it, until it is opened.
inline Owned<cl_event> user_event(const context& ctx) {
  return owned(clCreateUserEvent(queue_property<cl_context>(ctx, CL_QUEUE_CONTEXT), nullptr));
}

inline void open(const Owned<cl_event>& gate) {
  require_success(clSetUserEventStatus(gate.get(), CL_COMPLETE));
}

inline void wait(const Owned<cl_event>& event) {
  cl_event handle = event.get();
  require_success(clWaitForEvents(1, &handle));
}

inline bool is_complete(const Owned<cl_event>& event) {
  cl_int status = 0;
  require_success(clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                 &status, nullptr));
  return status == CL_COMPLETE;
}

}  // namespace clsort::test
