// Copies the keys out of records, so that an argsort's runs need not hold the records whole.
#pragma once

#include "sort/job.hpp"

namespace clsort::tool {

bool is_worth_extracting(const Job& job);

// The same job, on a copy in the workspace.
Job with_keys_extracted(const Job& job, Workspace& workspace);

}  // namespace clsort::tool
