// A buffer in a context's OpenCL context, as a caller would hold one.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <clsort/clsort.hpp>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

namespace clsort::test {

inline void require_success(cl_int result) {
  if (result != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(result));
}

class DeviceBuffer {
 public:
  // With no contents the memory is left uninitialised.
  DeviceBuffer(const context& ctx, std::size_t size, void* contents = nullptr)
      : queue_(ctx.queue()) {
    cl_context opencl = nullptr;
    require_success(
        clGetCommandQueueInfo(queue_, CL_QUEUE_CONTEXT, sizeof(cl_context), &opencl, nullptr));
    cl_int result = CL_SUCCESS;
    const cl_mem_flags flags = contents != nullptr ? CL_MEM_COPY_HOST_PTR : 0;
    memory_.reset(clCreateBuffer(opencl, CL_MEM_READ_WRITE | flags, size, contents, &result));
    require_success(result);
  }

  [[nodiscard]] cl_mem get() const { return memory_.get(); }

  void read(void* to, std::size_t size, std::size_t offset = 0) const {
    require_success(
        clEnqueueReadBuffer(queue_, get(), CL_TRUE, offset, size, to, 0, nullptr, nullptr));
  }

 private:
  struct Release {
    void operator()(cl_mem memory) const { clReleaseMemObject(memory); }
  };
  cl_command_queue queue_;
  std::unique_ptr<_cl_mem, Release> memory_;
};

}  // namespace clsort::test
