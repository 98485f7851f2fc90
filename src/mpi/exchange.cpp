#include "mpi/exchange.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace clsort::mpi {
namespace {

constexpr std::uint64_t largest_message = std::uint64_t{1} << 30;  // MPI counts in int
constexpr std::size_t peers_at_once = 32;  // bounds what MPI must keep track of

template <class Byte>
std::span<Byte> piece_of(Byte* array, std::size_t item_size, std::span<const std::uint64_t> cuts,
                         std::size_t rank) {
  return {array + cuts[rank] * item_size, (cuts[rank + 1] - cuts[rank]) * item_size};
}

template <class Byte>
std::span<Byte> message_of(std::span<Byte> piece, std::uint64_t start) {
  const std::span<Byte> rest = piece.subspan(std::min<std::uint64_t>(start, piece.size()));
  return rest.first(std::min<std::uint64_t>(largest_message, rest.size()));
}

}  // namespace

Exchange::Exchange(const Communicator& comm)
    : comm_(comm), outgoing_(comm.size() + 1), incoming_(comm.size() + 1) {}

void Exchange::announce(std::span<const std::uint64_t> cuts) {
  std::adjacent_difference(cuts.begin(), cuts.end(), outgoing_.begin());
  MPI_Alltoall(&outgoing_[1], 1, MPI_UINT64_T, &incoming_[1], 1, MPI_UINT64_T, comm_.get());
  std::ranges::copy(cuts, outgoing_.begin());
  std::partial_sum(incoming_.begin(), incoming_.end(), incoming_.begin());
}

void Exchange::move(const std::byte* run, std::byte* slab, std::size_t item_size) {
  const std::size_t ranks = comm_.size();
  const std::size_t self = comm_.rank();
  // Every rank sends to those a given distance ahead, so that none is sent to by all at once.
  for (std::size_t nearest = 1; nearest < ranks; nearest += peers_at_once) {
    for (std::uint64_t start = 0;; start += largest_message) {
      std::array<MPI_Request, 2 * peers_at_once> requests{};
      std::size_t posted = 0;
      for (std::size_t gap = nearest; gap < std::min(ranks, nearest + peers_at_once); ++gap) {
        const std::size_t from = (self + ranks - gap) % ranks;
        const std::size_t to = (self + gap) % ranks;
        const auto in = message_of(piece_of(slab, item_size, incoming_, from), start);
        const auto out = message_of(piece_of(run, item_size, outgoing_, to), start);
        if (!in.empty()) {
          MPI_Irecv(in.data(), static_cast<int>(in.size()), MPI_BYTE, static_cast<int>(from), 0,
                    comm_.get(), &requests[posted++]);
        }
        if (!out.empty()) {
          MPI_Isend(out.data(), static_cast<int>(out.size()), MPI_BYTE, static_cast<int>(to), 0,
                    comm_.get(), &requests[posted++]);
        }
        bytes_sent_ += out.size();
      }
      if (posted == 0) break;
      MPI_Waitall(static_cast<int>(posted), requests.data(), MPI_STATUSES_IGNORE);
    }
  }
  std::ranges::copy(piece_of(run, item_size, outgoing_, self),
                    piece_of(slab, item_size, incoming_, self).begin());
}

std::size_t Exchange::pieces_received() const {
  std::size_t pieces = 0;
  for (std::size_t rank = 0; rank < comm_.size(); ++rank) {
    if (incoming_[rank + 1] > incoming_[rank]) ++pieces;
  }
  return pieces;
}

}  // namespace clsort::mpi
