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

// What each rank tells all others about its call.
struct Share {
  std::uint64_t count, wanted, has_new_terms;
};

// What a rank knows of the others, kept from one call for the next.
struct Roll {
  std::vector<Share> shares;
  std::vector<std::uint64_t> terms;  // the last that all agreed on
};

struct Call {
  const clsort_request* request = nullptr;
  std::span<const clsort_key> keys;
  std::span<const std::size_t> item_sizes;
  std::optional<Range> bits;
  std::span<const clsort_host_array> arrays;
  std::uint64_t count = 0;
  std::uint64_t wanted = 0;
  std::vector<std::uint64_t> terms{};  // all of the request that bears on the result
  std::span<const Share> shares{};     // by rank
  std::uint64_t total = 0;             // of all ranks' items
};

// Collective. Throws on all ranks unless the arguments are valid on each, and agree between them.
Call check_call(const Communicator& comm, clsort_context* local, Roll& roll,
                const clsort_request* request, const clsort_mpi_data* data);

}  // namespace clsort::mpi
