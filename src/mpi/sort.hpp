// The sort across ranks: each rank's items are a run, and what each rank wants is a slab.
#pragma once

#include <clsort/clsort_mpi.h>

#include <cstdint>
#include <vector>

#include "mpi/call.hpp"
#include "mpi/communicator.hpp"
#include "split/host_arrays.hpp"

namespace clsort::mpi {

// What a rank keeps from one sort for the next.
struct Kept {
  split::HostArrays run;
  // The last request, and the span of the counts that the device has sorted for it.
  std::vector<std::uint64_t> terms;
  Range counts;
};

// Collective.
clsort_mpi_report sort_across_ranks(const Communicator& comm, clsort_context* local, Kept& kept,
                                    const Call& call);

}  // namespace clsort::mpi
