// Carries a job out, within the workspace's memory. Each target is written from start to end.
#pragma once

#include "sort/job.hpp"

namespace clsort::tool {

void sort(const Job& job, const Resources& resources);

}  // namespace clsort::tool
