/* Preloaded into cl-sort, this makes the driver skip every kernel or, with DRIVER_CRASHES set,
 * die of the first. */
#include <CL/cl.h>
#include <signal.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel, cl_uint, const size_t*,
                              const size_t*, const size_t*, cl_uint wait_count,
                              const cl_event* wait_list, cl_event* done) {
  if (getenv("DRIVER_CRASHES") != nullptr) raise(SIGKILL);
  return clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, done);
}
