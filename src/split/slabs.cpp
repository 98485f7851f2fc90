#include "split/slabs.hpp"

#include <algorithm>
#include <stdexcept>

namespace clsort::split {

void RunSamples::append(const Order& order, Arrays items, std::uint64_t count) {
  for (std::uint64_t i = (stride_ - item_count_ % stride_) % stride_; i < count; i += stride_) {
    codes_.resize(codes_.size() + order.code_words());
    order.encode(items, i, std::span(codes_).last(order.code_words()));
  }
  item_count_ += count;
}

std::uint64_t stride_for(std::uint64_t capacity, std::uint64_t run_count) {
  return std::max<std::uint64_t>(1, capacity / (8 * std::max<std::uint64_t>(1, run_count)));
}

Code SlabCutter::next_sample(std::size_t run) const {
  return runs_[run].code_at(order_, reach_[run].end);
}

auto SlabCutter::later_sample() const {
  return [this](std::size_t a, std::size_t b) {
    const auto relation = compare(next_sample(a), next_sample(b));
    return std::is_eq(relation) ? a > b : std::is_gt(relation);
  };
}

SlabCutter::SlabCutter(const Order& order, std::span<const RunSamples> runs, std::uint64_t capacity)
    : order_(order), runs_(runs), capacity_(capacity), reach_(runs.size()) {
  std::uint64_t unseen = 0;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    unseen += runs[run].stride() - 1;
    if (runs[run].item_count() > 0) waiting_.push_back(run);
  }
  if (unseen >= capacity) throw std::invalid_argument("too few samples for slabs of this size");
  std::ranges::make_heap(waiting_, later_sample());
}

bool SlabCutter::next() {
  std::uint64_t in_reach = 0;
  for (const Range& reach : reach_) in_reach += reach.size();
  // Passing a sample brings the stride that it starts into reach. One always fits: the first
  // sample's own run has nothing left over, and every other run less than its stride.
  while (!waiting_.empty()) {
    const RunSamples& run = runs_[waiting_.front()];
    Range& reach = reach_[waiting_.front()];
    const std::uint64_t more = std::min(run.stride(), run.item_count() - reach.end);
    if (in_reach + more > capacity_) break;
    std::ranges::pop_heap(waiting_, later_sample());
    in_reach += more;
    reach.end += more;
    if (reach.end == run.item_count()) {
      waiting_.pop_back();
    } else {
      std::ranges::push_heap(waiting_, later_sample());
    }
  }
  return in_reach > 0;
}

std::uint64_t SlabCutter::cut(std::size_t run, Arrays items) {
  std::uint64_t kept = reach_[run].size();
  if (!waiting_.empty() && run != waiting_.front()) {
    const std::size_t splitter_run = waiting_.front();
    const std::uint64_t certain = kept - std::min(kept, runs_[run].stride());
    kept = order_.search(items, {certain, kept}, next_sample(splitter_run),
                         run < splitter_run ? Side::after_ties : Side::before_ties);
  }
  reach_[run].begin += kept;
  return kept;
}

}  // namespace clsort::split
