/* Preloaded into cl-sort, this makes the driver skip every kernel or, with DRIVER_CRASHES set,
 * die of the first. With DRIVER_LOCK naming a file, it admits one process at a time. */
#define _GNU_SOURCE
#include <CL/cl.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* status) {
  const char* path = getenv("DRIVER_LOCK");
  const int lock = path != nullptr ? open(path, O_WRONLY | O_CREAT, 0600) : -1;
  if (lock >= 0 && lockf(lock, F_TLOCK, 0) != 0) {
    *status = CL_DEVICE_NOT_AVAILABLE;
    return nullptr;
  }
  typeof(clCreateContext)* create = nullptr;
  *(void**)&create = dlsym(RTLD_NEXT, __func__);
  return create(properties, count, devices, notify, data, status);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel, cl_uint, const size_t*,
                              const size_t*, const size_t*, cl_uint wait_count,
                              const cl_event* wait_list, cl_event* done) {
  if (getenv("DRIVER_CRASHES") != nullptr) raise(SIGKILL);
  return clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, done);
}
