#include "mpi/sort.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "mpi/exchange.hpp"
#include "mpi/splitters.hpp"

namespace clsort::mpi {
namespace {

bool in_place(const clsort_host_array& array) { return array.source == array.destination; }

// Sorts on this rank's device; array(a) gives each array's source and destination.
template <class Array>
void sort_locally(clsort_context* local, const Call& call, std::uint64_t count, Array array) {
  if (count == 0) return;
  std::vector<clsort_host_array> arrays;
  for (std::size_t a = 0; a < call.arrays.size(); ++a) arrays.push_back(array(a));
  auto data = detail::descriptor<clsort_host_data>();
  data.count = count;
  data.arrays = arrays.data();
  detail::check(clsort_run(local, call.request, &data));
}

void sort_run(clsort_context* local, const Call& call, split::HostArrays& run) {
  // The exchange overwrites the input of a sort in place, so whatever the second sort needs must be
  // built and allocated before it. At another size than the first sort's, that takes a rehearsal.
  const bool rehearse = call.wanted != call.count && std::ranges::any_of(call.arrays, in_place);
  run.reserve(call.item_sizes, rehearse ? std::max(call.count, call.wanted) : call.count);
  if (rehearse) {
    sort_locally(local, call, call.wanted, [&](std::size_t a) {
      std::fill_n(run.arrays()[a], call.wanted * call.item_sizes[a], std::byte{0});
      return clsort_host_array{run.arrays()[a], run.arrays()[a]};
    });
  }
  sort_locally(local, call, call.count, [&](std::size_t a) {
    return clsort_host_array{call.arrays[a].source, run.arrays()[a]};
  });
}

void sort_slab(clsort_context* local, const Call& call) {
  sort_locally(local, call, call.wanted, [&](std::size_t a) {
    return clsort_host_array{call.arrays[a].destination, call.arrays[a].destination};
  });
}

// Each rank's own items are still whole in its run.
void give_back(const Call& call, const split::HostArrays& run) {
  for (std::size_t a = 0; a < call.arrays.size(); ++a) {
    if (!in_place(call.arrays[a])) continue;
    std::copy_n(run.arrays()[a], call.count * call.item_sizes[a],
                static_cast<std::byte*>(call.arrays[a].destination));
  }
}

}  // namespace

clsort_mpi_report sort_across_ranks(const Communicator& comm, clsort_context* local,
                                    split::HostArrays& run, const Call& call) {
  auto report = detail::descriptor<clsort_mpi_report>();
  auto lap = [start = MPI_Wtime()]() mutable {
    const double now = MPI_Wtime();
    return now - std::exchange(start, now);
  };
  if (comm.size() == 1) {
    comm.together([&] {
      sort_locally(local, call, call.count, [&](std::size_t a) { return call.arrays[a]; });
    });
    report.first_sort_seconds = lap();
    return report;
  }

  std::optional<split::Order> order;
  std::optional<SplitterSearch> splitters;
  std::optional<Exchange> exchange;
  comm.together([&] {
    order = split::Order::of_sort(call.keys, call.item_sizes, call.bits);
    splitters.emplace(comm, *order);
    exchange.emplace(comm);
    sort_run(local, call, run);
  });
  report.first_sort_seconds = lap();

  exchange->announce(splitters->find_cuts(run.arrays(), call.count, call.wanted));
  report.splitter_seconds = lap();
  report.splitter_rounds = splitters->rounds();
  report.splitter_bytes = splitters->bytes();

  for (std::size_t a = 0; a < call.arrays.size(); ++a) {
    exchange->move(run.arrays()[a], static_cast<std::byte*>(call.arrays[a].destination),
                   call.item_sizes[a]);
  }
  report.exchange_seconds = lap();
  report.exchange_bytes = exchange->bytes_sent();

  try {
    comm.together([&] {
      if (exchange->pieces_received() > 1) sort_slab(local, call);
    });
  } catch (const error&) {
    give_back(call, run);
    throw;
  }
  report.second_sort_seconds = lap();
  return report;
}

}  // namespace clsort::mpi
