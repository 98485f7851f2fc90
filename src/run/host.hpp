// Carrying out a request on host arrays that the device can hold.
#pragma once

#include <clsort/clsort.h>

#include "plan/request.hpp"

namespace clsort::runtime {
class Context;
}

namespace clsort::run {

// Returns true once the outputs are written; false, with nothing done, unless the data, its outputs
// and its scratch fit the memory limit and the device. Threads may call it at once.
// The request and the data are valid, and agree: max_count is the data's count, max_segments its
// segment_count, and with_indices and the like say which outputs it has.
bool run_if_it_fits(runtime::Context& context, const planning::Request& request,
                    const clsort_host_data& data);

}  // namespace clsort::run
