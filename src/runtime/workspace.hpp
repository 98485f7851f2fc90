// What a call on host arrays needs to itself, kept for the next call: a queue, kernels and memory.
#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <vector>

#include "plan/request.hpp"
#include "runtime/context.hpp"
#include "runtime/launcher.hpp"
#include "runtime/opencl.hpp"
#include "runtime/pool.hpp"
#include "runtime/staging.hpp"

namespace clsort::runtime {

class Workspace {
 public:
  explicit Workspace(Context& context);
  // Waits for the queue, so that nothing touches the caller's memory after a failed call.
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }
  [[nodiscard]] Staging& staging() { return staging_; }
  [[nodiscard]] Pause& pause() { return pause_; }

  // Those of the last few requests are kept.
  Launcher& launcher(const planning::Request& request);

  // Buffers of at least these sizes, with any contents, valid until the next call. Larger ones from
  // earlier calls stay as long as all together are within the limit.
  std::vector<cl_mem> buffers(std::span<const std::uint64_t> sizes, std::uint64_t limit);
  [[nodiscard]] std::uint64_t kept_bytes() const;
  void release_buffers() { kept_.clear(); }

 private:
  struct Kept {
    cl::Buffer buffer;
    std::uint64_t size = 0;
  };

  Context& context_;
  cl::CommandQueue queue_;
  StatusBuffer status_;
  Staging staging_;
  Pause pause_;
  std::list<Launcher> launchers_;  // the last used first
  std::vector<Kept> kept_;
};

}  // namespace clsort::runtime
