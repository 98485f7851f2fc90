// Sorts what memory cannot hold: sorted runs go to a temporary file, and come back in slabs.
#pragma once

#include "sort/job.hpp"
#include "sort/strategy.hpp"

namespace clsort::tool {

void sort_in_runs(const Items& items, const Strategy& strategy, const Resources& resources);

}  // namespace clsort::tool
