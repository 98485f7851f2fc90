#include "sort/sort.hpp"

#include <algorithm>

#include "io/progress.hpp"
#include "sort/batch.hpp"
#include "sort/extract.hpp"
#include "sort/runs.hpp"
#include "sort/strategy.hpp"

namespace clsort::tool {
namespace {

// The library's indices count from the start of the batch.
void renumber(const Job& job, const Batch& batch) {
  const std::span<std::uint64_t> indices = batch.indices();
  if (job.indices_within_segments) {
    for (std::uint64_t start = 0; start < batch.count; start += job.segment_size) {
      for (std::uint64_t& index : indices.subspan(start, job.segment_size)) index -= start;
    }
  } else if (batch.first > 0) {
    for (std::uint64_t& index : indices) index += batch.first;
  }
}

void store(const Items& items, const Batch& sorted, Progress& progress) {
  if (items.job().indices) renumber(items.job(), sorted);
  sorted.write(items.targets(), progress);
}

void sort_at_once(const Items& items, const request& asked, const context& device,
                  Progress& progress) {
  Batch unsorted(items, asked.max_count);
  unsorted.map(items, progress);
  Batch sorted(items, asked.max_count);
  sorted.expect(unsorted, items.targets());
  run_request(device, asked, unsorted, sorted);
  store(items, sorted, progress);
}

void sort_in_batches(const Items& items, const request& asked, const context& device,
                     Progress& progress) {
  std::uint64_t done = 0;
  const auto load = [&](Batch& batch) {
    batch.first = done;
    batch.count = std::min(asked.max_count, items.job().count - done);
    items.read(batch.first, batch.count, batch.arrays(), progress);
    done += batch.count;
  };
  Pipeline(items, asked.max_count, device)
      .run(asked, items.targets(), load,
           [&](const Batch& sorted) { store(items, sorted, progress); });
}

}  // namespace

void sort(const Job& job, const Resources& resources) {
  if (job.count == 0) return;
  const Items items(job);
  const Strategy strategy = choose_strategy(items, resources);
  if (strategy.way == Strategy::Way::in_runs) {
    if (is_worth_extracting(job)) {
      return sort(with_keys_extracted(job, resources.workspace), resources);
    }
    return sort_in_runs(items, strategy, resources);
  }
  const std::uint64_t size = job.count * stored_size(job.sources);
  Progress progress("sorting", size, size + job.count * stored_size(items.targets()));
  (strategy.way == Strategy::Way::at_once ? sort_at_once : sort_in_batches)(
      items, strategy.asked, resources.device, progress);
}

}  // namespace clsort::tool
