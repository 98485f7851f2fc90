#include "runtime/memory.hpp"

#include <algorithm>

#include "host_memory.hpp"
#include "rounding.hpp"

namespace clsort::runtime {
namespace {

cl::Buffer allocate_huge_pages(const Context& context, std::uint64_t bytes) {
  HostMemory memory = allocate_pages(bytes);
  cl::Buffer buffer(context.opencl(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, memory.get());
  buffer.setDestructorCallback([](cl_mem, void* pages) { Free()(pages); }, memory.get());
  static_cast<void>(memory.release());
  return buffer;
}

}  // namespace

cl::Buffer allocate(const Context& context, std::uint64_t bytes) {
  if (bytes > context.largest_allocation()) {
    throw Error(CLSORT_OUT_OF_MEMORY,
                fmt::format("a buffer of {} bytes is needed, but the largest that {} allows is {}",
                            bytes, context.target().device.name, context.largest_allocation()));
  }
  if (context.quirks().runs_in_host_memory && bytes >= huge_page &&
      context.target().tuning.get("huge_pages", 1) != 0) {
    return allocate_huge_pages(context, bytes);
  }
  return {context.opencl(), CL_MEM_READ_WRITE, std::max<std::uint64_t>(bytes, 1)};
}

cl::Buffer allocate_now(const Context& context, const cl::CommandQueue& queue,
                        std::uint64_t bytes) {
  const cl_ulong2 zeros{};
  const std::uint64_t size = round_up(std::max<std::uint64_t>(bytes, 1), sizeof zeros);
  cl::Buffer buffer = allocate(context, size);
  queue.enqueueFillBuffer(buffer, zeros, 0, size);
  queue.finish();
  return buffer;
}

HostView view_of(const Context& context, const void* data, std::uint64_t bytes, bool written) {
  const std::uint64_t offset = reinterpret_cast<std::uintptr_t>(data) % HostView::alignment;
  // OpenCL takes no pointer to const, even for memory that it may only read.
  char* start = const_cast<char*>(static_cast<const char*>(data)) - offset;
  const cl_mem_flags access = written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
  return {{context.opencl(), access | CL_MEM_USE_HOST_PTR, offset + bytes, start}, offset};
}

}  // namespace clsort::runtime
