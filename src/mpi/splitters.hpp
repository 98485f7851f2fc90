// Finds where each rank must cut its sorted run for every rank to get exactly the count it wants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "mpi/call.hpp"
#include "mpi/communicator.hpp"
#include "split/order.hpp"

namespace clsort::mpi {

// Each boundary between two ranks has a window: the items that could still fall on either side.
// A round draws pivots from every window, counts the items before each on all ranks, and narrows
// the windows to the gaps between pivots, until a window holds only ties. A prefix sum over the
// ranks then divides those, which makes the cut one by (key, rank, position).
class SplitterSearch {
 public:
  // Allocates all that the search needs. Keeps references to the communicator and the order.
  SplitterSearch(const Communicator& comm, const split::Order& order);

  // Collective. The items in [cuts[r], cuts[r + 1]) go to rank r.
  std::span<const std::uint64_t> find_cuts(split::Arrays sorted, std::span<const Share> shares);

  [[nodiscard]] std::uint64_t rounds() const { return rounds_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  // A stretch of the global order, and the part of this rank's run that lies in it.
  struct Stretch {
    Range global, local;
  };

  struct Boundary {
    std::uint64_t target = 0;  // how many items of all ranks belong before it
    Stretch window;
    bool only_ties = false;

    [[nodiscard]] bool open() const {
      return !only_ties && window.global.begin < target && target < window.global.end;
    }
  };

  void count_windows_of_earlier_ranks();
  void draw_pivots(split::Arrays sorted);
  void locate_pivots(split::Arrays sorted);
  void narrow(Boundary& boundary) const;

  const Communicator& comm_;
  const split::Order& order_;
  std::uint64_t draws_;                 // from each window, in a round
  std::mt19937_64 random_;              // in step on all ranks
  std::vector<Boundary> boundaries_;    // before each rank, and after the last
  std::vector<std::uint64_t> numbers_;  // one for each boundary
  std::vector<Stretch> pivots_;         // each one's ties
  std::vector<std::uint64_t> codes_;
  std::vector<std::uint64_t> counts_;
  std::uint64_t rounds_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace clsort::mpi
