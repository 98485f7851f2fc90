// Device memory, and host memory presented as such.
#pragma once

#include <cstdint>

#include "runtime/context.hpp"
#include "runtime/opencl.hpp"

namespace clsort::runtime {

// The driver may put off the real allocation, and so its failure, until the first use.
cl::Buffer allocate(const Context& context, std::uint64_t bytes);

// Also writes all of it, so that later uses neither fail nor take page faults.
cl::Buffer allocate_now(const Context& context, const cl::CommandQueue& queue, std::uint64_t bytes);

struct HostView {
  // Intel's CPU runtime copies memory that starts anywhere else.
  static constexpr std::uint64_t alignment = 128;

  cl::Buffer buffer;
  std::uint64_t offset;  // of the data in the buffer; less than the alignment
};

// Only for a device that runs in host memory.
HostView view_of(const Context& context, const void* data, std::uint64_t bytes, bool written);

}  // namespace clsort::runtime
