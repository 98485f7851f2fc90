// Sends every piece of a rank's run to the rank whose slab it is in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mpi/communicator.hpp"

namespace clsort::mpi {

class Exchange {
 public:
  // Allocates all that the exchange needs. Keeps a reference to the communicator.
  explicit Exchange(const Communicator& comm);

  // Collective. Learns what this rank will get, when [cuts[r], cuts[r + 1]) goes to rank r.
  void announce(std::span<const std::uint64_t> cuts);

  // Collective. The pieces arrive in rank order.
  void move(const std::byte* run, std::byte* slab, std::size_t item_size);

  [[nodiscard]] std::size_t pieces_received() const;
  [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

 private:
  const Communicator& comm_;
  // Where each rank's piece starts, and where the last ends.
  std::vector<std::uint64_t> outgoing_, incoming_;
  std::uint64_t bytes_sent_ = 0;
};

}  // namespace clsort::mpi
