// One rank's arguments to a sort across ranks, and the checks on them.
#pragma once

#include <clsort/clsort_mpi.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "mpi/communicator.hpp"
#include "split/order.hpp"

namespace clsort::mpi {

struct Call {
  const clsort_request* request = nullptr;
  std::span<const clsort_key> keys;
  std::span<const std::size_t> item_sizes;
  std::optional<split::Range> bits;
  std::span<const clsort_host_array> arrays;
  std::uint64_t count = 0;
  std::uint64_t wanted = 0;
  std::vector<std::uint64_t> terms{};  // all of the request that bears on the result
};

// Collective. Throws on all ranks unless the arguments are valid on each, and agree between them.
Call check_call(const Communicator& comm, clsort_context* local, const clsort_request* request,
                const clsort_mpi_data* data);

}  // namespace clsort::mpi
