// One passage of host arrays through the device: there, through the kernels, and back.
#pragma once

#include <clsort/clsort.h>

#include "run/placement.hpp"
#include "runtime/launcher.hpp"
#include "runtime/workspace.hpp"

namespace clsort::run {

class Trip {
 public:
  // Only finds the buffers. The launcher is the workspace's, and is built.
  Trip(const runtime::Context& context, runtime::Workspace& workspace, runtime::Launcher& launcher,
       const clsort_host_data& data);

  // The three steps below, one after another.
  void run();

  // They start with one for each array's source, if the device needs copies of those.
  [[nodiscard]] runtime::Copies uploads() const;
  void launch();
  // Returns once the outputs are written. Another trip's uploads may be made meanwhile.
  void come_back(runtime::Staging& staging, runtime::Copies outgoing = {});

 private:
  const runtime::Context& context_;
  runtime::Workspace& workspace_;
  runtime::Launcher& launcher_;
  Placement placement_;
  cl::Event watched_;  // the end of a short sort, if it is worth staying awake for
};

}  // namespace clsort::run
