#include "run/trip.hpp"

#include "runtime/pool.hpp"

namespace clsort::run {

Trip::Trip(const runtime::Context& context, runtime::Workspace& workspace,
           runtime::Launcher& launcher, const clsort_host_data& data)
    : context_(context),
      workspace_(workspace),
      launcher_(launcher),
      placement_(context, workspace, launcher.request(), data, launcher.plan().scratch_size) {}

void Trip::run() {
  workspace_.staging().copy(uploads(), {});
  launch();
  come_back(workspace_.staging());
}

runtime::Copies Trip::uploads() const { return {workspace_.queue()(), placement_.uploads()}; }

void Trip::launch() {
  runtime::Submission submission{.queue = workspace_.queue()()};
  if (context_.tends_pool()) {
    const planning::Tuning& tuning = context_.target().tuning;
    if (!launcher_.needs_one_core(placement_.device_data().query_count)) {
      // On many cores one more is not worth the pause.
      const bool spread = tuning.get("spread_threads", context_.host_cores() < 16 ? 1 : 0) != 0;
      if (spread) workspace_.pause().enqueue(workspace_.queue());
    } else if (tuning.get("watch_short_sorts", 1) != 0) {
      submission.done = &watched_;
    }
  }
  launcher_.enqueue(placement_.device_data(), submission);
}

void Trip::come_back(runtime::Staging& staging, runtime::Copies outgoing) {
  try {
    if (watched_() != nullptr) runtime::watch(watched_, std::chrono::microseconds(300));
    staging.copy(outgoing, {workspace_.queue()(), placement_.downloads()});
  } catch (const cl::Error& failure) {
    throw runtime::interrupted(failure);
  }
  launcher_.save_programs();
}

}  // namespace clsort::run
