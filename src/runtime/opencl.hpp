// OpenCL's C++ bindings, with the settings that the whole library shares.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "runtime/error.hpp"

namespace clsort::runtime {

// For calls that bypass the bindings, which would allocate or retain on every enqueue.
inline void check(cl_int result, const char* call) {
  if (result != CL_SUCCESS) throw cl::Error(result, call);
}

inline std::string describe(const cl::Error& failure) {
  return std::string(failure.what()) + " failed with OpenCL error " + std::to_string(failure.err());
}

inline bool is_out_of_memory(const cl::Error& failure) {
  return failure.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
         failure.err() == CL_OUT_OF_HOST_MEMORY || failure.err() == CL_INVALID_BUFFER_SIZE;
}

// For failures once outputs have begun to change: unlike the others, it promises no intact input.
inline Error interrupted(const cl::Error& failure) {
  return {CLSORT_DEVICE_ERROR, describe(failure) + "; the outputs may be partly written"};
}

}  // namespace clsort::runtime
