#include "sort/runs.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "io/progress.hpp"
#include "rounding.hpp"
#include "sort/batch.hpp"
#include "split/slabs.hpp"

namespace clsort::tool {
namespace {

// Sorted runs of one length, but for the last, end to end in a temporary file.
struct Runs {
  Runs(const Items& items, std::uint64_t count, std::uint64_t run_length, std::uint64_t stride,
       File temporary)
      : file(std::move(temporary)),
        length(run_length),
        samples(divide_up(count, length), split::RunSamples(stride)) {
    std::uint64_t size = 0;
    for (const std::size_t item_size : items.sizes()) {
      arrays.push_back({&file, size, item_size});
      size += (count * item_size + File::block_size - 1) / File::block_size * File::block_size;
    }
    file.reserve(size);
  }

  File file;
  std::uint64_t length;
  std::vector<Column> arrays;
  std::vector<split::RunSamples> samples;
};

// Reads the slabs of each group of runs in turn.
class SlabReader {
 public:
  SlabReader(const Runs& runs, const split::Order& order, const Strategy& strategy)
      : runs_(runs), order_(order), strategy_(strategy) {}

  void read(Batch& slab, Progress& progress) {
    slab.first = items_read_;
    slab.count = 0;
    if (!next_slab()) return;
    std::vector<std::byte*> piece(runs_.arrays.size());
    for (std::size_t run = group_.begin; run < group_.end; ++run) {
      const Range reach = cutter_->reach(run - group_.begin);
      if (reach.size() == 0) continue;
      for (std::size_t i = 0; const Column& array : runs_.arrays) {
        piece[i] = slab.arrays()[i] + slab.count * array.item_size;
        array.file->read(array.offset_of(run * runs_.length + reach.begin),
                         {piece[i], reach.size() * array.item_size});
        if (!strategy_.cached) array.uncache(run * runs_.length, reach.begin);
        ++i;
      }
      slab.count += cutter_->cut(run - group_.begin, piece);
    }
    items_read_ += slab.count;
    progress.advance(slab.count * stored_size(runs_.arrays));
  }

 private:
  bool next_slab() {
    while (!cutter_ || !cutter_->next()) {
      if (group_.end == runs_.samples.size()) return false;
      group_ = {group_.end,
                std::min<std::uint64_t>(group_.end + strategy_.fan_in, runs_.samples.size())};
      cutter_.emplace(order_, std::span(runs_.samples).subspan(group_.begin, group_.size()),
                      strategy_.asked.max_count);
    }
    return true;
  }

  const Runs& runs_;
  const split::Order& order_;
  const Strategy& strategy_;
  Range group_;
  std::optional<split::SlabCutter> cutter_;
  std::uint64_t items_read_ = 0;
};

class RunSorter {
 public:
  RunSorter(const Items& items, const Strategy& strategy, const Resources& resources)
      : items_(items),
        strategy_(strategy),
        workspace_(resources.workspace),
        order_(items.order(true)),
        capacity_(strategy.asked.max_count),
        pipeline_(items, capacity_, resources.device),
        progress_("sorting", job().count * stored_size(job().sources),
                  job().count * (stored_size(job().sources) + stored_size(items.targets()) +
                                 2 * strategy.merges * items.total_size())) {}

  void sort(Range segment) {
    std::unique_ptr<Runs> runs = make_runs(segment);
    while (runs->samples.size() > strategy_.fan_in) {
      SlabReader slabs(*runs, order_, strategy_);
      runs = write_runs(segment.size(), runs->length * strategy_.fan_in,
                        [&](Batch& slab) { slabs.read(slab, progress_); });
    }
    std::vector<Column> targets = items_.targets();
    for (Column& target : targets) target.offset = target.offset_of(segment.begin);
    SlabReader slabs(*runs, order_, strategy_);
    pipeline_.run(
        strategy_.asked, targets, [&](Batch& slab) { slabs.read(slab, progress_); },
        [&](const Batch& slab) { slab.write(targets, progress_); });
  }

 private:
  [[nodiscard]] const Job& job() const { return items_.job(); }

  std::unique_ptr<Runs> make_runs(Range segment) {
    const std::uint64_t first_index = job().indices_within_segments ? 0 : segment.begin;
    std::uint64_t done = 0;
    return write_runs(segment.size(), capacity_, [&](Batch& run) {
      run.first = done;
      run.count = std::min(capacity_, segment.size() - done);
      items_.read(segment.begin + done, run.count, run.arrays(), progress_);
      if (job().indices) std::ranges::iota(run.indices(), first_index + done);
      done += run.count;
      if (strategy_.cached) return;
      for (const Column& source : job().sources) source.uncache(segment.begin, done);
    });
  }

  std::unique_ptr<Runs> write_runs(std::uint64_t count, std::uint64_t length,
                                   const std::function<void(Batch&)>& load) {
    auto runs = std::make_unique<Runs>(
        items_, count, length, split::stride_for(capacity_, strategy_.fan_in),
        workspace_.temporary_file(strategy_.cached ? File::Writes::cached : File::Writes::to_disk));
    pipeline_.run(strategy_.asked, runs->arrays, load, [&](const Batch& sorted) {
      sorted.write(runs->arrays, progress_);
      runs->samples[sorted.first / length].append(order_, sorted.arrays(), sorted.count);
    });
    return runs;
  }

  const Items& items_;
  const Strategy& strategy_;
  const Workspace& workspace_;
  split::Order order_;
  std::uint64_t capacity_;
  Pipeline pipeline_;
  Progress progress_;
};

}  // namespace

void sort_in_runs(const Items& items, const Strategy& strategy, const Resources& resources) {
  const Job& job = items.job();
  const std::uint64_t length = job.segment_size > 0 ? job.segment_size : job.count;
  RunSorter sorter(items, strategy, resources);
  for (std::uint64_t first = 0; first < job.count; first += length) {
    sorter.sort({first, std::min(first + length, job.count)});
  }
}

}  // namespace clsort::tool
