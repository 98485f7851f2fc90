#include "sort/strategy.hpp"

#include <algorithm>
#include <cmath>

#include "io/available_memory.hpp"
#include "rounding.hpp"
#include "sort/batch.hpp"
#include "split/slabs.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

// Large enough to hide a call's fixed costs. A larger batch only delays the first write.
constexpr std::uint64_t ample_batch = 32 << 20;
// A slab takes a piece of each array from each run. Shorter reads cost more than another pass.
constexpr std::uint64_t shortest_piece = 16 << 10;
constexpr std::uint64_t fewest_items = 4;

request request_for_whole_segments(const Items& items, const Resources& resources) {
  request asked = items.sort_request(resources.algorithm);
  asked.segment_size = items.job().segment_size;
  if (items.job().indices) {
    asked.operation = operation::argsort;
    asked.payloads.pop_back();
  }
  return asked;
}

// The fewest passes whose pieces are long enough and whose samples fit in sample_memory.
void choose_merges(Strategy& strategy, const Items& items, std::uint64_t count,
                   std::uint64_t sample_memory) {
  const std::uint64_t capacity = strategy.asked.max_count;
  const std::uint64_t runs = divide_up(count, capacity);
  const std::uint64_t piece_room = capacity * items.total_size() / items.sizes().size();
  const std::size_t sample_size = items.order(true).code_words() * sizeof(std::uint64_t);
  for (strategy.merges = 1;; ++strategy.merges) {
    const double root = std::pow(static_cast<double>(runs), 1.0 / strategy.merges);
    strategy.fan_in = std::max<std::uint64_t>(static_cast<std::uint64_t>(std::ceil(root)), 2);
    const std::uint64_t samples = count / split::stride_for(capacity, strategy.fan_in);
    // A pass before the last holds the samples of both the runs that it reads and those it writes.
    const std::uint64_t held = samples * sample_size * std::min(strategy.merges, 2U);
    if (strategy.fan_in == 2) return;
    if (piece_room / strategy.fan_in >= shortest_piece && held <= sample_memory) return;
  }
}

Strategy strategy_of_runs(const Items& items, std::uint64_t count, const Resources& resources) {
  const std::uint64_t memory = resources.workspace.memory();
  const std::uint64_t sample_memory = memory / 8;
  const std::size_t bytes_each = Pipeline::batch_count * items.total_size();
  Strategy strategy{Strategy::Way::in_runs, items.sort_request(resources.algorithm)};
  // With fewer than 32 runs, too little of the reading and writing would overlap the sorting.
  const std::uint64_t wanted =
      std::max({divide_up(count, 32), ample_batch / items.total_size(), fewest_items});
  strategy.asked.max_count = most_items(resources.device, items, strategy.asked, wanted, bytes_each,
                                        memory - sample_memory);
  if (strategy.asked.max_count < fewest_items) {
    fail("{} of memory is too little for items of {}.\nGive --memory {}K or more.",
         size_text(memory), size_text(items.total_size()),
         divide_up(4 * fewest_items * bytes_each, 1024));
  }
  choose_merges(strategy, items, count, sample_memory);
  // Linux holds back a writer at about this share. Caching more costs a copy and evicts all else.
  strategy.cached = count * items.total_size() <= available_memory() / 5;
  return strategy;
}

}  // namespace

Strategy choose_strategy(const Items& items, const Resources& resources) {
  const Job& job = items.job();
  request asked = request_for_whole_segments(items, resources);
  const auto most = [&](std::uint64_t wanted, std::size_t bytes_each) {
    return most_items(resources.device, items, asked, wanted, bytes_each,
                      resources.workspace.memory());
  };
  const std::uint64_t segment = job.segment_size > 0 ? job.segment_size : job.count;
  const std::uint64_t ample = std::max(segment, ample_batch / items.total_size());
  const std::size_t at_once_size = (job.indices ? 1 : 2) * items.total_size();
  const bool fits = most(job.count, at_once_size) == job.count;
  if (!fits || job.count > 4 * ample) {
    asked.max_count = most(ample, Pipeline::batch_count * items.total_size()) / segment * segment;
    if (asked.max_count > 0) return {Strategy::Way::in_batches, asked};
  }
  asked.max_count = job.count;
  return fits ? Strategy{Strategy::Way::at_once, asked}
              : strategy_of_runs(items, segment, resources);
}

std::string explain(const Job& job, const Resources& resources) {
  if (job.count == 0) return "no items: nothing to sort\n";
  const Strategy strategy = choose_strategy(Items(job), resources);
  const std::string batch = grouped(strategy.asked.max_count);
  std::string way = "in memory";
  if (strategy.way == Strategy::Way::in_batches) way = fmt::format("{} at a time", batch);
  if (strategy.way == Strategy::Way::in_runs) {
    way = fmt::format("as {}runs of {} in {}, merged {} at a time in {} pass{}",
                      strategy.cached ? "" : "uncached ", batch,
                      printable(resources.workspace.temp_folder()), strategy.fan_in,
                      strategy.merges, strategy.merges == 1 ? "" : "es");
  }
  return fmt::format("{} items, {}; memory limit: {}\n{}", grouped(job.count), way,
                     size_text(resources.workspace.memory()),
                     clsort::explain(resources.device, strategy.asked));
}

}  // namespace clsort::tool
