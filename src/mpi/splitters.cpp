#include "mpi/splitters.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "mpi/descriptor.hpp"

namespace clsort::mpi {
namespace {

// A round with d draws shrinks a window about d / 2 times. Few ranks can afford many draws, and so
// few rounds; for many ranks, 8 draws are near the fewest bytes in all.
constexpr std::uint64_t pivots_per_round = 2048;
constexpr std::uint64_t fewest_draws = 8;

}  // namespace

SplitterSearch::SplitterSearch(const Communicator& comm, const split::Order& order)
    : comm_(comm),
      order_(order),
      draws_(std::max(fewest_draws, pivots_per_round / comm.size() / order.code_words())),
      boundaries_(comm.size() + 1),
      numbers_(comm.size() + 1) {
  const std::uint64_t most_pivots = draws_ * (comm.size() - 1);
  require(most_pivots * (order.code_words() + 2) <= std::numeric_limits<int>::max(),
          "keys: too long for this many ranks");
  pivots_.reserve(most_pivots);
  codes_.reserve(most_pivots * order.code_words());
  counts_.reserve(most_pivots * 2);
}

std::span<const std::uint64_t> SplitterSearch::find_cuts(split::Arrays sorted,
                                                         std::span<const Share> shares) {
  const std::uint64_t count = shares[comm_.rank()].count;
  std::ranges::transform(shares, numbers_.begin() + 1, &Share::wanted);
  std::partial_sum(numbers_.begin(), numbers_.end(), numbers_.begin());
  for (std::size_t b = 0; b < boundaries_.size(); ++b) {
    boundaries_[b] = {numbers_[b], {{0, numbers_.back()}, {0, count}}};
  }

  // On short runs, locating many pivots would take longer than sorting.
  const auto enough = 2 * static_cast<std::uint64_t>(std::sqrt(numbers_.back() / comm_.size()));
  draws_ = std::clamp(enough, fewest_draws, draws_);

  count_windows_of_earlier_ranks();
  for (; std::ranges::any_of(boundaries_, &Boundary::open); ++rounds_) {
    draw_pivots(sorted);
    locate_pivots(sorted);
    for (Boundary& boundary : boundaries_) {
      if (boundary.open()) narrow(boundary);
    }
    count_windows_of_earlier_ranks();
  }

  for (std::size_t b = 0; b < boundaries_.size(); ++b) {
    const auto& [global, local] = boundaries_[b].window;
    const std::uint64_t first = global.begin + numbers_[b];  // where this rank's part would start
    numbers_[b] =
        local.begin + std::clamp(boundaries_[b].target, first, first + local.size()) - first;
  }
  return numbers_;
}

void SplitterSearch::count_windows_of_earlier_ranks() {
  std::ranges::transform(boundaries_, numbers_.begin(),
                         [](const Boundary& boundary) { return boundary.window.local.size(); });
  comm_.sum_before(numbers_);
  bytes_ += std::span(numbers_).size_bytes();
}

// Lays a window's parts end to end, rank after rank, and draws one item from each of so many equal
// lengths. The rank that has the item gives its code, and all others zeros.
void SplitterSearch::draw_pivots(split::Arrays sorted) {
  const std::size_t words = order_.code_words();
  pivots_.clear();
  codes_.clear();
  for (std::size_t b = 0; b < boundaries_.size(); ++b) {
    if (!boundaries_[b].open()) continue;
    const auto& [global, local] = boundaries_[b].window;
    std::uint64_t start = 0;
    for (std::uint64_t left = std::min(draws_, global.size()); left > 0; --left) {
      const std::uint64_t length = (global.size() - start) / left;
      const std::uint64_t drawn = start + random_() % length;
      start += length;
      pivots_.push_back(boundaries_[b].window);
      codes_.resize(codes_.size() + words);
      if (drawn >= numbers_[b] && drawn - numbers_[b] < local.size()) {
        order_.encode(sorted, local.begin + drawn - numbers_[b], std::span(codes_).last(words));
      }
    }
  }
  comm_.sum(codes_);
  bytes_ += std::span(codes_).size_bytes();
}

void SplitterSearch::locate_pivots(split::Arrays sorted) {
  const std::size_t words = order_.code_words();
  counts_.clear();
  for (std::size_t p = 0; p < pivots_.size(); ++p) {
    const split::Code code = std::span(codes_).subspan(p * words, words);
    Range& ties = pivots_[p].local;
    ties.begin = order_.search(sorted, ties, code, split::Side::before_ties);
    ties.end = order_.search(sorted, ties, code, split::Side::after_ties);
    counts_.insert(counts_.end(), {ties.begin, ties.end});
  }
  comm_.sum(counts_);
  bytes_ += std::span(counts_).size_bytes();
  for (std::size_t p = 0; p < pivots_.size(); ++p) {
    pivots_[p].global = {counts_[2 * p], counts_[2 * p + 1]};
  }
  std::ranges::sort(pivots_, {}, [](const Stretch& pivot) { return pivot.global.end; });
}

// Every pivot serves, also those drawn for other boundaries.
void SplitterSearch::narrow(Boundary& boundary) const {
  auto& [global, local] = boundary.window;
  const auto next = std::ranges::partition_point(
      pivots_, [&](const Stretch& pivot) { return pivot.global.end <= boundary.target; });
  if (next != pivots_.end() && next->global.begin <= boundary.target) {
    boundary.window = *next;
    boundary.only_ties = true;
    return;
  }
  if (next != pivots_.end() && next->global.begin < global.end) {
    global.end = next->global.begin;
    local.end = next->local.begin;
  }
  if (next != pivots_.begin() && std::prev(next)->global.end > global.begin) {
    global.begin = std::prev(next)->global.end;
    local.begin = std::prev(next)->local.end;
  }
}

}  // namespace clsort::mpi
