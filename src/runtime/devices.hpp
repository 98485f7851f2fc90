// Finding devices, and what there is to know about one.
#pragma once

#include <clsort/clsort.h>

#include <cstdint>
#include <string>
#include <vector>

#include "plan/target.hpp"
#include "runtime/environment.hpp"
#include "runtime/opencl.hpp"

namespace clsort::runtime {

// Those that can compile and run our kernels. A device's index is its place in this list.
std::vector<cl::Device> usable_devices();

// By index, "gpu", "cpu" or part of a name; the best of all if the selector is empty.
cl::Device choose_device(const Setting& selector);

// A part of a CPU device, or the device itself if it has no more cores or cannot be divided.
cl::Device limit_cores(cl::Device device, std::uint32_t cores);

clsort_device_info info_of(const cl::Device& device);
planning::DeviceFacts facts_of(const cl::Device& device);

// Where drivers differ in ways that OpenCL has no query for.
struct Quirks {
  // Kernels work right in the memory given with CL_MEM_USE_HOST_PTR, so nothing needs mapping.
  bool runs_in_host_memory = false;
  // CL_KERNEL_WORK_GROUP_SIZE is 256 whatever the kernel could really run with.
  bool reports_fixed_group_limit = false;
  // Building two programs at once crashes it.
  bool builds_one_at_a_time = false;
  // It may abort unless groups lie along the third dimension; see kernels/grid_in_depth.cl.
  bool needs_grid_in_depth = false;
  // Its threads sleep between commands, and can run a function of the host's; see pool.hpp.
  bool pool_sleeps = false;
};
Quirks quirks_of(const cl::Device& device);

}  // namespace clsort::runtime
