#include "mpi/sort.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "mpi/exchange.hpp"
#include "mpi/local_sort.hpp"
#include "mpi/splitters.hpp"
#include "stopwatch.hpp"

namespace clsort::mpi {
namespace {

bool in_place(const clsort_host_array& array) { return array.source == array.destination; }

// The exchange overwrites the input of a sort in place, so whatever the second sort needs must be
// built and allocated before it. At a size outside those sorted so far, that takes a rehearsal.
void sort_run(clsort_context* local, const Call& call, Kept& kept) {
  if (std::exchange(kept.terms, call.terms) != call.terms) kept.counts = {UINT64_MAX, 0};
  const bool rehearse = call.wanted != call.count &&
                        (call.wanted < kept.counts.begin || call.wanted >= kept.counts.end) &&
                        std::ranges::any_of(call.arrays, in_place);
  kept.run.reserve(call.item_sizes, std::max(call.count, rehearse ? call.wanted : 0));
  const auto sort_into_run = [&](std::uint64_t count, auto source) {
    if (count == 0) return;
    sort_locally(local, call, count,
                 [&](std::size_t a) { return clsort_host_array{source(a), kept.run.arrays()[a]}; });
    kept.counts = {std::min(kept.counts.begin, count), std::max(kept.counts.end, count + 1)};
  };
  if (rehearse) {
    sort_into_run(call.wanted, [&](std::size_t a) {
      return std::memset(kept.run.arrays()[a], 0, call.wanted * call.item_sizes[a]);
    });
  }
  sort_into_run(call.count, [&](std::size_t a) { return call.arrays[a].source; });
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

clsort_mpi_report sort_across_ranks(const Communicator& comm, clsort_context* local, Kept& kept,
                                    const Call& call) {
  const split::HostArrays& run = kept.run;
  auto report = detail::descriptor<clsort_mpi_report>();
  Stopwatch watch;
  if (comm.size() == 1) {
    comm.together([&] {
      sort_locally(local, call, call.count, [&](std::size_t a) { return call.arrays[a]; });
    });
    report.first_sort_seconds = watch.lap();
    return report;
  }

  std::optional<split::Order> order;
  std::optional<SplitterSearch> splitters;
  std::optional<Exchange> exchange;
  comm.together([&] {
    order = split::Order::of_sort(call.keys, call.item_sizes, call.bits);
    splitters.emplace(comm, *order);
    exchange.emplace(comm);
    sort_run(local, call, kept);
  });
  report.first_sort_seconds = watch.lap();

  exchange->announce(splitters->find_cuts(run.arrays(), call.shares));
  report.splitter_seconds = watch.lap();
  report.splitter_rounds = splitters->rounds();
  report.splitter_bytes = splitters->bytes();

  for (std::size_t a = 0; a < call.arrays.size(); ++a) {
    exchange->move(run.arrays()[a], static_cast<std::byte*>(call.arrays[a].destination),
                   call.item_sizes[a]);
  }
  report.exchange_seconds = watch.lap();
  report.exchange_bytes = exchange->bytes_sent();

  try {
    comm.together([&] {
      if (exchange->pieces_received() > 1) sort_slab(local, call);
    });
  } catch (const error&) {
    give_back(call, run);
    throw;
  }
  report.second_sort_seconds = watch.lap();
  return report;
}

}  // namespace clsort::mpi
