// Reorders a job's arrays by saved indices, in place of its keys.
#pragma once

#include "sort/job.hpp"

namespace clsort::tool {

// Fails unless the indices name each item once, or each item of its segment if the job has any.
void check_permutation(const Job& job, const Column& indices, const Workspace& workspace,
                       const std::string& name);

void permute(Job job, const Column& indices, const Resources& resources);

}  // namespace clsort::tool
