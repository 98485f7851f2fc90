#include "run/trip.hpp"

#include "runtime/pool.hpp"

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
  runtime::Submission submission{.queue = workspace.queue()()};
  if (context.quirks().pool_sleeps && context.host_cores() > 1) {
    const planning::Tuning& tuning = context.target().tuning;
    if (!launcher.needs_one_core(data.query_count)) {
      // On many cores one more is not worth the pause.
      const bool spread = tuning.get("spread_threads", context.host_cores() < 16 ? 1 : 0) != 0;
      if (spread) workspace.pause().enqueue(workspace.queue());
    } else if (tuning.get("watch_short_sorts", 1) != 0) {
      submission.done = &watched_;
    }
  }
  launcher.enqueue(placement_.device_data(), submission);
}

void Trip::come_back() {
  try {
    if (watched_() != nullptr) runtime::watch(watched_, std::chrono::microseconds(300));
    workspace_.queue().finish();  // nothing is copied back from kernels that failed
    if (!placement_.downloads().empty()) workspace_.staging().download(placement_.downloads());
  } catch (const cl::Error& failure) {
    throw runtime::interrupted(failure);
  }
  launcher_.save_programs();
}

}  // namespace clsort::run
