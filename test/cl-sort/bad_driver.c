/* Preloaded into cl-sort, this makes the driver skip every kernel or, with DRIVER_CRASHES set,
 * die of the first. */
#include <CL/cl.h>
#include <signal.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* grid, const size_t* group,
                              cl_uint wait_count, const cl_event* wait_list, cl_event* done) {
  (void)kernel, (void)dimensions, (void)offset, (void)grid, (void)group;
  if (getenv("DRIVER_CRASHES") != NULL) raise(SIGKILL);
  return clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, done);
}
