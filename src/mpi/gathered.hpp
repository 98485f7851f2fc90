// The sort of few items across ranks. Every rank gets them all, sorts them, and keeps its slab.
// That takes one sort in place of two, and no search for splitters.
#pragma once

#include <clsort/clsort_mpi.h>

#include <cstdint>

#include "mpi/call.hpp"
#include "mpi/communicator.hpp"
#include "split/host_arrays.hpp"

namespace clsort::mpi {

// Collective. The most bytes to sort this way: rank 0's CLSORT_MPI_GATHER_LIMIT, or the default.
std::uint64_t agree_on_gather_limit(const Communicator& comm);

// Whether the items of all ranks and arrays take no more than this.
bool has_at_most(const Call& call, std::uint64_t bytes);

// Collective. No destination is written until every rank has sorted.
clsort_mpi_report sort_gathered(const Communicator& comm, clsort_context* local,
                                split::HostArrays& all, const Call& call);

}  // namespace clsort::mpi
