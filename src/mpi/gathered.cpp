#include "mpi/gathered.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <numeric>
#include <string_view>
#include <vector>

#include "mpi/descriptor.hpp"
#include "mpi/local_sort.hpp"
#include "stopwatch.hpp"

namespace clsort::mpi {

std::uint64_t agree_on_gather_limit(const Communicator& comm) {
  int limit = 512 << 10;  // MPI counts in int
  comm.together([&] {
    const char* set = std::getenv("CLSORT_MPI_GATHER_LIMIT");
    const std::string_view text = set != nullptr ? set : "";
    if (text.empty()) return;
    const auto [end, fault] = std::from_chars(text.begin(), text.end(), limit);
    require(fault == std::errc{} && end == text.end() && limit >= 0,
            "CLSORT_MPI_GATHER_LIMIT: must be a number of bytes below 2^31");
  });
  MPI_Bcast(&limit, 1, MPI_INT, 0, comm.get());
  return static_cast<std::uint64_t>(limit);
}

bool has_at_most(const Call& call, std::uint64_t bytes) {
  return call.total <= bytes / std::reduce(call.item_sizes.begin(), call.item_sizes.end());
}

clsort_mpi_report sort_gathered(const Communicator& comm, clsort_context* local,
                                split::HostArrays& all, const Call& call) {
  auto report = detail::descriptor<clsort_mpi_report>();
  Stopwatch watch;
  std::vector<int> sizes, starts;
  comm.together([&] {
    all.reserve(call.item_sizes, call.total);
    sizes.resize(comm.size());
    starts.resize(comm.size());
  });
  for (std::size_t a = 0; a < call.arrays.size(); ++a) {
    std::ranges::transform(call.shares, sizes.begin(), [&](const Share& share) {
      return static_cast<int>(share.count * call.item_sizes[a]);
    });
    std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
    MPI_Allgatherv(call.arrays[a].source, sizes[comm.rank()], MPI_BYTE, all.arrays()[a],
                   sizes.data(), starts.data(), MPI_BYTE, comm.get());
    report.exchange_bytes += call.count * call.item_sizes[a] * (comm.size() - 1);
  }
  report.exchange_seconds = watch.lap();

  comm.together([&] {
    if (call.wanted == 0) return;
    sort_locally(local, call, call.total, [&](std::size_t a) {
      return clsort_host_array{all.arrays()[a], all.arrays()[a]};
    });
  });
  std::uint64_t first = 0;
  for (const Share& share : call.shares.first(comm.rank())) first += share.wanted;
  for (std::size_t a = 0; a < call.arrays.size(); ++a) {
    std::copy_n(all.arrays()[a] + first * call.item_sizes[a], call.wanted * call.item_sizes[a],
                static_cast<std::byte*>(call.arrays[a].destination));
  }
  report.second_sort_seconds = watch.lap();
  return report;
}

}  // namespace clsort::mpi
