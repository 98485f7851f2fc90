#include "run/trip.hpp"

#include <mutex>

namespace clsort::run {

Trip::Trip(const runtime::Context& context, runtime::Workspace& workspace,
           runtime::Launcher& launcher, const clsort_host_data& data, const Upload& upload)
    : workspace_(workspace),
      launcher_(launcher),
      placement_(context, workspace, launcher.request(), data, launcher.plan().scratch_size) {
  if (upload) {
    upload(workspace, placement_.uploads());
  } else {
    workspace.staging().upload(placement_.uploads());
  }
  const std::unique_lock turn = context.take_turn();
  launcher.enqueue(placement_.device_data(), {.queue = workspace.queue()()});
  if (turn) wait_for_kernels();
}

void Trip::wait_for_kernels() {
  try {
    workspace_.queue().finish();
  } catch (const cl::Error& failure) {
    throw runtime::interrupted(failure);
  }
  kernels_done_ = true;
}

void Trip::come_back() {
  // Nothing is copied back from kernels that failed.
  if (!kernels_done_) wait_for_kernels();
  try {
    if (!placement_.downloads().empty()) workspace_.staging().download(placement_.downloads());
  } catch (const cl::Error& failure) {
    throw runtime::interrupted(failure);
  }
  launcher_.save_programs();
}

}  // namespace clsort::run
