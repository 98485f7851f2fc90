// The peer: a plain sample sort on std::sort and MPI_Alltoallv. It is not stable, and ranks get
// whatever counts the samples give.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace clsort::bench {

struct Pair {
  std::uint64_t key;
  std::uint64_t payload;
};

// Every rank gives at least one pair. A result that is used again costs no page faults.
inline void sample_sort(MPI_Comm comm, std::vector<Pair>& pairs, std::vector<Pair>& result) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  const auto ranks = static_cast<std::size_t>(size);
  const auto by_key = [](const Pair& a, const Pair& b) { return a.key < b.key; };
  std::sort(pairs.begin(), pairs.end(), by_key);
  if (ranks == 1) return pairs.swap(result);

  constexpr std::size_t samples_per_rank = 256;
  std::vector<std::uint64_t> own(samples_per_rank);
  for (std::size_t i = 0; i < own.size(); ++i) own[i] = pairs[i * pairs.size() / own.size()].key;
  std::vector<std::uint64_t> samples(samples_per_rank * ranks);
  MPI_Allgather(own.data(), samples_per_rank, MPI_UINT64_T, samples.data(), samples_per_rank,
                MPI_UINT64_T, comm);
  std::sort(samples.begin(), samples.end());

  std::vector<int> send_starts(ranks);
  std::vector<int> send_counts(ranks);
  auto begin = pairs.begin();
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    const auto end =
        rank + 1 == ranks
            ? pairs.end()
            : std::lower_bound(begin, pairs.end(), Pair{samples[(rank + 1) * samples_per_rank], 0},
                               by_key);
    send_starts[rank] = static_cast<int>(begin - pairs.begin());
    send_counts[rank] = static_cast<int>(end - begin);
    begin = end;
  }
  std::vector<int> receive_counts(ranks);
  std::vector<int> receive_starts(ranks);
  MPI_Alltoall(send_counts.data(), 1, MPI_INT, receive_counts.data(), 1, MPI_INT, comm);
  std::exclusive_scan(receive_counts.begin(), receive_counts.end(), receive_starts.begin(), 0);
  result.resize(std::accumulate(receive_counts.begin(), receive_counts.end(), std::size_t{0}));

  MPI_Datatype pair = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(2, MPI_UINT64_T, &pair);
  MPI_Type_commit(&pair);
  MPI_Alltoallv(pairs.data(), send_counts.data(), send_starts.data(), pair, result.data(),
                receive_counts.data(), receive_starts.data(), pair, comm);
  MPI_Type_free(&pair);
  std::sort(result.begin(), result.end(), by_key);
}

}  // namespace clsort::bench
