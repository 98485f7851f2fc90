// One passage of host arrays through the device: there, through the kernels, and back.
#pragma once

#include <clsort/clsort.h>

#include <functional>
#include <span>

#include "run/placement.hpp"
#include "runtime/launcher.hpp"
#include "runtime/workspace.hpp"

namespace clsort::run {

// Fills a device's buffers in place of these copies, which start with one for each array's source.
using Upload = std::function<void(runtime::Workspace&, std::span<const runtime::Transfer>)>;

class Trip {
 public:
  // Enqueues the uploads and the kernels. The launcher is the workspace's, and is built.
  Trip(const runtime::Context& context, runtime::Workspace& workspace, runtime::Launcher& launcher,
       const clsort_host_data& data, const Upload& upload = {});

  // Returns once the outputs are written.
  void come_back();

 private:
  runtime::Workspace& workspace_;
  runtime::Launcher& launcher_;
  Placement placement_;
  cl::Event watched_;  // the end of a short sort, if it is worth staying awake for
};

}  // namespace clsort::run
