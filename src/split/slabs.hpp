// Cuts sorted runs into slabs of bounded size. Each slab's pieces, brought together in run order
// and sorted stably, are the next stretch of the stable order of all runs.
//
//   for (SlabCutter cutter(order, runs, capacity); cutter.next();) {
//     for each run: fetch its items in cutter.reach(run), and keep the first cutter.cut(run, them)
//     sort what was kept
//   }
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "split/order.hpp"

namespace clsort::split {

// The codes of every stride-th item of one sorted run. They take 8 * code_words() bytes each.
class RunSamples {
 public:
  explicit RunSamples(std::uint64_t stride) : stride_(stride) {}

  // Takes the run's next items; a run may come in any number of parts.
  void append(const Order& order, Arrays items, std::uint64_t count);

  [[nodiscard]] std::uint64_t stride() const { return stride_; }
  [[nodiscard]] std::uint64_t item_count() const { return item_count_; }
  // position is a multiple of the stride.
  [[nodiscard]] Code code_at(const Order& order, std::uint64_t position) const {
    return Code(codes_).subspan(position / stride_ * order.code_words(), order.code_words());
  }

 private:
  std::uint64_t stride_;
  std::uint64_t item_count_ = 0;
  std::vector<std::uint64_t> codes_;
};

// A stride at which slabs cut from so many runs are about nine tenths full, or more.
std::uint64_t stride_for(std::uint64_t capacity, std::uint64_t run_count);

// Slabs end at splitters: samples, compared by (key, run, position), so that equal keys are cut as
// evenly as any. Up to a stride of each run lies past a splitter unseen, so a slab may be short of
// the capacity by the sum of the strides.
class SlabCutter {
 public:
  // Keeps references to the order and the runs. Throws std::invalid_argument unless
  // the sum over all runs of (stride - 1) is below the capacity.
  SlabCutter(const Order& order, std::span<const RunSamples> runs, std::uint64_t capacity);

  // Moves to the next slab, if there is one. Every run with items in reach must have been cut.
  bool next();

  // The items that may be in this slab. All runs' together are at most the capacity.
  [[nodiscard]] Range reach(std::size_t run) const { return reach_[run]; }

  // How many of the items in reach are in this slab; `items` starts at reach(run).begin.
  // The rest are in reach of the next slab.
  std::uint64_t cut(std::size_t run, Arrays items);

 private:
  [[nodiscard]] Code next_sample(std::size_t run) const;
  [[nodiscard]] auto later_sample() const;

  const Order& order_;
  std::span<const RunSamples> runs_;
  std::uint64_t capacity_;
  std::vector<Range> reach_;
  // A heap of the runs with samples left. The next sample of its top is the splitter.
  std::vector<std::size_t> waiting_;
};

}  // namespace clsort::split
