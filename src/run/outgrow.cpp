// Sorts runs that fit the device into a copy of the arrays, cuts the runs into slabs that fit, and
// sorts each slab where it belongs. Segments that fit go to the device in batches instead.
#include "run/outgrow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <thread>
#include <vector>

#include "run/operands.hpp"
#include "run/outgrow_host.hpp"
#include "run/outgrow_parts.hpp"
#include "runtime/context.hpp"
#include "runtime/error.hpp"
#include "split/host_arrays.hpp"
#include "split/slabs.hpp"

namespace clsort::run {
namespace {

using planning::Request;
using split::Range;

// More runs than leave a slab this many items from each are sorted in groups first.
constexpr std::uint64_t least_piece = 32;

std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

class SortInParts {
 public:
  // Builds and allocates all that the sort needs, and writes nothing.
  SortInParts(runtime::Context& context, const Request& request, const clsort_host_data& data,
              const HostWork& host)
      : request_(request),
        data_(data),
        host_(host),
        parts_(context, request, data, host),
        order_(order_of(parts_.request())),
        capacity_(parts_.request().max_count),
        most_runs_(std::max<std::uint64_t>(2, capacity_ / least_piece)) {
    for (std::uint64_t count = longest_segment(request, data); count > capacity_;
         count = std::max(capacity_, divide_up(count, most_runs_))) {
      run_memory_.emplace_back().reserve(parts_.request().item_sizes, count);
    }
  }

  void run() {
    try {
      if (data_.offsets != nullptr) {
        sort_ragged_segments();
      } else {
        sort_equal_segments();
      }
    } catch (const std::bad_alloc&) {
      if (!input_changed_) throw;
      fail_late("out of host memory");
    } catch (const std::exception& failure) {
      if (!input_changed_) throw;
      fail_late(failure.what());
    }
  }

 private:
  // The statuses for memory and builds promise an intact input.
  [[noreturn]] static void fail_late(const char* cause) {
    throw runtime::Error(CLSORT_DEVICE_ERROR,
                         fmt::format("{}; the arrays were already partly overwritten", cause));
  }

  // An array with no segments is one of its own size.
  void sort_equal_segments() {
    const std::uint64_t size = longest_segment(request_, data_);
    const std::uint64_t step = std::max(size, capacity_ / size * size);
    for (std::uint64_t begin = 0; begin < data_.count; begin += step) {
      sort_to_output({begin, std::min(data_.count, begin + step)}, {});
    }
  }

  void sort_ragged_segments() {
    const auto offset = [&](std::uint64_t i) {
      return number_at(data_.offsets, request_.offset_size, i);
    };
    for (Range batch; batch.end < data_.segment_count; batch.begin = batch.end) {
      const std::uint64_t last = std::min(data_.segment_count, batch.begin + capacity_);
      ++batch.end;
      while (batch.end < last && offset(batch.end + 1) - offset(batch.begin) <= capacity_) {
        ++batch.end;
      }
      sort_to_output({offset(batch.begin), offset(batch.end)}, batch);
    }
  }

  // The items are one segment, or a batch of them that fits.
  void sort_to_output(Range items, Range segments) {
    if (items.size() == 0) return;
    if (items.size() <= capacity_) {
      const Columns sorted = parts_.output_at(items.begin);
      parts_.sort_input(items, segments, sorted);
      input_changed_ = parts_.in_place();
      parts_.write_derived_outputs(sorted, items);
      return;
    }
    sort_by_slabs(items, 0, [&](Range places, const auto& sort_slab_at) {
      const Columns sorted = parts_.output_at(places.begin);
      input_changed_ = parts_.in_place();
      sort_slab_at(sorted);
      parts_.write_derived_outputs(sorted, places);
    });
  }

  void sort_run(Range items, std::size_t depth, const Columns& run) {
    if (items.size() <= capacity_) return parts_.sort_input(items, {}, run);
    sort_by_slabs(items, depth, [&](Range places, const auto& sort_slab_at) {
      sort_slab_at(parts_.skip(run, places.begin - items.begin));
    });
  }

  // Is told where in the order a slab belongs, and has it sorted into memory of its choice.
  using SlabTaker = std::function<void(Range, const std::function<void(const Columns&)>&)>;

  void sort_by_slabs(Range items, std::size_t depth, const SlabTaker& take) {
    const Columns runs(run_memory_[depth].arrays().begin(), run_memory_[depth].arrays().end());
    const std::uint64_t run_count = std::min(most_runs_, divide_up(items.size(), capacity_));
    const std::uint64_t run_size = divide_up(items.size(), run_count);
    std::vector<split::RunSamples> samples;
    for (std::uint64_t begin = 0; begin < items.size(); begin += run_size) {
      const std::uint64_t count = std::min(run_size, items.size() - begin);
      const Columns run = parts_.skip(runs, begin);
      sort_run({items.begin + begin, items.begin + begin + count}, depth + 1, run);
      samples.emplace_back(split::stride_for(capacity_, run_count)).append(order_, run, count);
    }

    std::vector<Range> pieces(samples.size());
    Range places{items.begin, items.begin};
    for (split::SlabCutter cutter(order_, samples, capacity_); cutter.next();) {
      places.begin = places.end;
      for (std::size_t run = 0; run < pieces.size(); ++run) {
        const std::uint64_t begin = run * run_size + cutter.reach(run).begin;
        pieces[run] = {begin, begin + cutter.cut(run, parts_.skip(runs, begin))};
        places.end += pieces[run].size();
      }
      take(places, [&](const Columns& slab) {
        for (std::size_t c = 0; c < runs.size(); ++c) {
          host_.join(runs[c], pieces, parts_.request().item_sizes[c], slab[c]);
        }
        const auto has_items = [](const Range& piece) { return piece.size() > 0; };
        if (std::ranges::count_if(pieces, has_items) > 1) parts_.sort(slab, places.size());
      });
    }
  }

  const Request& request_;
  const clsort_host_data& data_;
  const HostWork& host_;
  Parts parts_;
  split::Order order_;
  std::uint64_t capacity_;
  std::uint64_t most_runs_;
  std::vector<split::HostArrays> run_memory_;  // for each depth of grouping
  bool input_changed_ = false;
};

}  // namespace

void run_in_parts(runtime::Context& context, const Request& request, const clsort_host_data& data) {
  // A CPU device may have been limited to some of the cores.
  const planning::DeviceFacts& device = context.target().device;
  const HostWork host(device.is_gpu ? std::clamp(std::thread::hardware_concurrency(), 1U, 8U)
                                    : device.compute_units);
  if (request.operation == CLSORT_GATHER) return host.gather(request, data);
  if (is_search(request)) return host.search(request, data);
  SortInParts(context, request, data, host).run();
}

}  // namespace clsort::run
