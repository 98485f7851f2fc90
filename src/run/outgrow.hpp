// Carrying out a request on host arrays that the device cannot hold.
#pragma once

#include <clsort/clsort.h>

#include "plan/request.hpp"

namespace clsort::runtime {
class Context;
}

namespace clsort::run {

// Takes what run_if_it_fits turned down, and writes the same bytes as it would have.
void run_in_parts(runtime::Context& context, const planning::Request& request,
                  const clsort_host_data& data);

}  // namespace clsort::run
