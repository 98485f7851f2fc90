#include "run/trip.hpp"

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
  launcher.enqueue(placement_.device_data(), {.queue = workspace.queue()()});
}

void Trip::come_back() {
  try {
    workspace_.queue().finish();  // nothing is copied back from kernels that failed
    if (!placement_.downloads().empty()) workspace_.staging().download(placement_.downloads());
  } catch (const cl::Error& failure) {
    throw runtime::interrupted(failure);
  }
  launcher_.save_programs();
}

}  // namespace clsort::run
