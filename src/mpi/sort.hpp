// The sort across ranks: each rank's items are a run, and what each rank wants is a slab.
#pragma once

#include <clsort/clsort_mpi.h>

#include "mpi/call.hpp"
#include "mpi/communicator.hpp"
#include "split/host_arrays.hpp"

namespace clsort::mpi {

// Collective. `run` is the memory for this rank's sorted run, which later calls can use again.
clsort_mpi_report sort_across_ranks(const Communicator& comm, clsort_context* local,
                                    split::HostArrays& run, const Call& call);

}  // namespace clsort::mpi
