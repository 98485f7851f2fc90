// Sorts runs that fit the device into the output, cuts the runs into slabs that fit, and sorts each
// slab into its place. Segments that fit go to the device in batches instead.
#include "run/outgrow.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "run/operands.hpp"
#include "run/outgrow_host.hpp"
#include "run/outgrow_parts.hpp"
#include "runtime/context.hpp"
#include "runtime/error.hpp"
#include "split/slabs_in_place.hpp"

namespace clsort::run {
namespace {

using planning::Request;

// More runs than this, or than leave a slab so many items from each, are sorted in groups first.
constexpr std::uint64_t most_runs = 256;
constexpr std::uint64_t least_piece = 32;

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
        capacity_(parts_.request().max_count) {}

  void run() {
    try {
      if (data_.offsets != nullptr) {
        sort_ragged_segments();
      } else {
        sort_equal_segments();
      }
      parts_.finish();
    } catch (const std::bad_alloc&) {
      if (!parts_.changed_input()) throw;
      fail_late("out of host memory");
    } catch (const std::exception& failure) {
      if (!parts_.changed_input()) throw;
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
    const Columns sorted = parts_.output_at(items.begin);
    sort(items, segments, sorted);
    // These read the result, and an argsort's next keys need its room.
    if (request_.with_inverse || request_.with_starts || !moves_arrays(request_)) parts_.finish();
    if (request_.with_inverse) {
      host_.invert(request_, items, sorted.back(), data_.inverse);
    }
    if (request_.with_starts) host_.find_starts(order_, sorted, request_, data_);
  }

  void sort(Range items, Range segments, const Columns& sorted) {
    if (items.size() <= capacity_) return parts_.sort_input(items, segments, sorted);
    const std::uint64_t run_count = std::clamp<std::uint64_t>(
        std::min(divide_up(items.size(), capacity_), capacity_ / least_piece), 2, most_runs);
    const std::uint64_t run_size = divide_up(items.size(), run_count);
    for (std::uint64_t begin = 0; begin < items.size(); begin += run_size) {
      sort({items.begin + begin, std::min(items.end, items.begin + begin + run_size)}, {},
           parts_.skip(sorted, begin));
    }
    parts_.finish();
    if (runs_are_in_order(sorted, items.size(), run_size)) return;
    split::SlabsInPlace slabs(order_, sorted, parts_.request().item_sizes, items.size(), run_size,
                              capacity_);
    while (const auto slab = slabs.next()) parts_.sort_slab(*slab, sorted);
  }

  [[nodiscard]] bool runs_are_in_order(const Columns& runs, std::uint64_t count,
                                       std::uint64_t run_size) const {
    for (std::uint64_t begin = run_size; begin < count; begin += run_size) {
      if (order_.first_disorder(runs, {begin - 1, begin + 1})) return false;
    }
    return true;
  }

  const Request& request_;
  const clsort_host_data& data_;
  const HostWork& host_;
  Parts parts_;
  split::Order order_;
  std::uint64_t capacity_;
};

}  // namespace

void run_in_parts(runtime::Context& context, const Request& request, const clsort_host_data& data) {
  const HostWork host(context.host_threads());
  if (request.operation == CLSORT_GATHER) return host.gather(request, data);
  if (is_search(request)) return host.search(request, data);
  SortInParts(context, request, data, host).run();
}

}  // namespace clsort::run
