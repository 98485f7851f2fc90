#include "spy.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace clsort::test {
namespace {

std::mutex mutex;
Spy* active = nullptr;
std::atomic<long> references = 0;
thread_local long allocation_count = 0;
thread_local bool inside_opencl = false;
thread_local bool polling = false;

// What a driver would most likely say.
cl_int error_for(std::string_view function) {
  if (function == "clBuildProgram") return CL_BUILD_PROGRAM_FAILURE;
  if (function.starts_with("clCreate")) return CL_OUT_OF_HOST_MEMORY;
  if (function.starts_with("clEnqueue")) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return CL_OUT_OF_RESOURCES;
}

bool note_and_fail(const char* function) {
  const std::scoped_lock lock(mutex);
  if (active == nullptr) return false;
  ++active->calls[function];
  if (std::string_view(function).starts_with("clRelease")) return false;
  // The number of polls varies, and must not change which call is the nth.
  const bool polls = std::string_view(function) == "clGetEventInfo";
  if (std::exchange(polling, polls) && polls) return false;
  if (active->failable_calls++ != active->call_to_fail) return false;
  active->failed_function = function;
  return true;
}

void note_map(std::size_t bytes) {
  const std::scoped_lock lock(mutex);
  if (active != nullptr) active->mapped_bytes += bytes;
}

template <class Value>
Value setting(Value Spy::* field) {
  const std::scoped_lock lock(mutex);
  return active != nullptr ? active->*field : Value{};
}

template <class Argument>
int events_in(Argument argument) {
  if constexpr (std::is_same_v<Argument, cl_event*>) return argument != nullptr ? 1 : 0;
  return 0;
}

// Whole devices have no reference count.
int references_from(std::string_view function) {
  if (function.contains("Device")) return 0;
  if (function.starts_with("clRelease")) return -1;
  return function.starts_with("clCreate") || function.starts_with("clRetain") ? 1 : 0;
}

template <class Result, class... Arguments>
Result intercept(const char* name, Result (*real)(Arguments...), Arguments... arguments) {
  constexpr bool returns_status = std::is_same_v<Result, cl_int>;
  const bool was_inside = std::exchange(inside_opencl, true);
  Result result{};
  if (!note_and_fail(name)) {
    result = real(arguments...);
    if constexpr (std::is_same_v<Result, void*>) note_map(std::get<5>(std::tuple(arguments...)));
    if (returns_status == (result == Result{})) {
      references += references_from(name) + (events_in(arguments) + ...);
    }
  } else if constexpr (returns_status) {
    result = error_for(name);
  } else if (cl_int* status = std::get<sizeof...(arguments) - 1>(std::tuple(arguments...))) {
    *status = error_for(name);
  }
  inside_opencl = was_inside;
  return result;
}

cl_int answer(const void* value, size_t size, size_t room, void* to, size_t* size_to) {
  if (size_to != nullptr) *size_to = size;
  if (to == nullptr) return CL_SUCCESS;
  if (room < size) return CL_INVALID_VALUE;
  std::memcpy(to, value, size);
  return CL_SUCCESS;
}

template <class Result, class... Arguments>
struct Signature {
  explicit Signature(Result (*)(Arguments...));
  using Returned = Result;
  template <std::size_t i>
  using Argument = std::tuple_element_t<i, std::tuple<Arguments...>>;
};

}  // namespace

Spy::Spy() {
  const std::scoped_lock lock(mutex);
  active = this;
}

Spy::~Spy() {
  const std::scoped_lock lock(mutex);
  active = nullptr;
}

long live_references() { return references; }

long allocations() { return allocation_count; }

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define FORWARD(f, ...)                                                            \
  static const auto real = reinterpret_cast<decltype(&::f)>(dlsym(RTLD_NEXT, #f)); \
  return intercept(#f, real, __VA_ARGS__)

#define PARAMETER(f, i) decltype(Signature(::f))::Argument<i> a##i
#define ARGUMENT(f, i) a##i
#define LIST_1(each, f) each(f, 0)
#define LIST_2(each, f) LIST_1(each, f), each(f, 1)
#define LIST_3(each, f) LIST_2(each, f), each(f, 2)
#define LIST_4(each, f) LIST_3(each, f), each(f, 3)
#define LIST_5(each, f) LIST_4(each, f), each(f, 4)
#define LIST_6(each, f) LIST_5(each, f), each(f, 5)
#define LIST_7(each, f) LIST_6(each, f), each(f, 6)
#define LIST_8(each, f) LIST_7(each, f), each(f, 7)
#define LIST_9(each, f) LIST_8(each, f), each(f, 8)
#define LIST_10(each, f) LIST_9(each, f), each(f, 9)
#define WATCH(f, arity)                                                         \
  extern "C" decltype(Signature(::f))::Returned f(LIST_##arity(PARAMETER, f)) { \
    FORWARD(f, LIST_##arity(ARGUMENT, f));                                      \
  }

WATCH(clBuildProgram, 6)
WATCH(clCreateBuffer, 5)
WATCH(clCreateCommandQueue, 4)
WATCH(clCreateContext, 6)
WATCH(clCreateKernel, 3)
WATCH(clCreateSubBuffer, 5)
WATCH(clCreateSubDevices, 5)
WATCH(clCreateUserEvent, 2)
WATCH(clEnqueueBarrierWithWaitList, 4)
WATCH(clEnqueueFillBuffer, 9)
WATCH(clEnqueueMapBuffer, 10)
WATCH(clEnqueueMarkerWithWaitList, 4)
WATCH(clEnqueueNDRangeKernel, 9)
WATCH(clEnqueueNativeKernel, 10)
WATCH(clEnqueueReadBuffer, 9)
WATCH(clEnqueueUnmapMemObject, 6)
WATCH(clEnqueueWriteBuffer, 9)
WATCH(clFinish, 1)
WATCH(clFlush, 1)
WATCH(clGetCommandQueueInfo, 5)
WATCH(clGetDeviceIDs, 5)
WATCH(clGetEventInfo, 5)
WATCH(clGetEventProfilingInfo, 5)
WATCH(clGetMemObjectInfo, 5)
WATCH(clGetPlatformIDs, 3)
WATCH(clGetProgramBuildInfo, 6)
WATCH(clGetProgramInfo, 5)
WATCH(clReleaseCommandQueue, 1)
WATCH(clReleaseContext, 1)
WATCH(clReleaseDevice, 1)
WATCH(clReleaseEvent, 1)
WATCH(clReleaseKernel, 1)
WATCH(clReleaseMemObject, 1)
WATCH(clReleaseProgram, 1)
WATCH(clRetainCommandQueue, 1)
WATCH(clRetainContext, 1)
WATCH(clRetainDevice, 1)
WATCH(clRetainEvent, 1)
WATCH(clRetainKernel, 1)
WATCH(clRetainMemObject, 1)
WATCH(clRetainProgram, 1)
WATCH(clSetKernelArg, 4)
WATCH(clSetMemObjectDestructorCallback, 3)
WATCH(clWaitForEvents, 2)

// libclsort gives its source as one string.
extern "C" cl_program clCreateProgramWithSource(cl_context context, cl_uint /*count*/,
                                                const char** strings, const size_t* /*lengths*/,
                                                cl_int* status) {
  const std::string source = strings[0] + setting(&Spy::extra_source);
  const char* text = source.c_str();
  const size_t length = source.size();
  FORWARD(clCreateProgramWithSource, context, cl_uint{1}, &text, &length, status);
}

extern "C" cl_program clCreateProgramWithBinary(cl_context context, cl_uint count,
                                                const cl_device_id* devices, const size_t* lengths,
                                                const unsigned char** binaries, cl_int* statuses,
                                                cl_int* status) {
  if (const std::scoped_lock lock(mutex); active != nullptr) {
    active->binaries.emplace_back(binaries[0], binaries[0] + lengths[0]);
  }
  FORWARD(clCreateProgramWithBinary, context, count, devices, lengths, binaries, statuses, status);
}

extern "C" cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* to,
                                  size_t* size) {
  const std::string text = what == CL_DEVICE_NAME      ? setting(&Spy::device_name)
                           : what == CL_DRIVER_VERSION ? setting(&Spy::driver_version)
                                                       : "";
  if (!text.empty()) return answer(text.c_str(), text.size() + 1, room, to, size);
  FORWARD(clGetDeviceInfo, device, what, room, to, size);
}

extern "C" cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room,
                                    void* to, size_t* size) {
  const std::string text = what == CL_PLATFORM_NAME ? setting(&Spy::platform_name) : "";
  if (!text.empty()) return answer(text.c_str(), text.size() + 1, room, to, size);
  FORWARD(clGetPlatformInfo, platform, what, room, to, size);
}

extern "C" cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                           cl_kernel_work_group_info what, size_t room, void* to,
                                           size_t* size) {
  const size_t limit = what == CL_KERNEL_WORK_GROUP_SIZE ? setting(&Spy::kernel_group_size) : 0;
  if (limit != 0) return answer(&limit, sizeof limit, room, to, size);
  FORWARD(clGetKernelWorkGroupInfo, kernel, device, what, room, to, size);
}
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

}  // namespace clsort::test

[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  if (!clsort::test::inside_opencl) ++clsort::test::allocation_count;
  return std::malloc(size);
}

[[gnu::noinline]] void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}
