// Carrying out a request on host arrays that the device can hold.
#pragma once

#include <clsort/clsort.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "plan/request.hpp"

namespace clsort::runtime {
class Context;
class Workspace;
struct Transfer;
}  // namespace clsort::runtime

namespace clsort::run {

// In all of these the request and the data are valid, and agree: max_count is the data's count,
// max_segments its segment_count, and with_indices and the like say which outputs it has.

// The largest count that fits for this request, whatever its max_count; 0 if not one item does.
// It allows for at most as many segments, and as many queries, as items. `in_place` promises that
// every destination is its source.
std::uint64_t most_items_that_fit(runtime::Context& context, planning::Request request,
                                  bool in_place);

// Returns true once the outputs are written; false, with nothing done, unless the data, its outputs
// and its scratch fit the memory limit and the device. Threads may call it at once.
bool run_if_it_fits(runtime::Context& context, const planning::Request& request,
                    const clsort_host_data& data);

// Fills a device's buffers in place of these copies, which start with one for each array's source.
using Upload = std::function<void(runtime::Workspace&, std::span<const runtime::Transfer>)>;

// Builds the kernels and secures the memory for a request once, for data that comes in many parts.
// Unless an array is misaligned, no part can then fail for want of either.
class Reservation {
 public:
  Reservation(runtime::Context& context, planning::Request request);
  ~Reservation();
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  // As run_if_it_fits, for up to max_count items or queries and up to max_segments segments.
  void run(const clsort_host_data& data, const Upload& upload = {});

 private:
  runtime::Context& context_;
  planning::Request request_;
  std::unique_ptr<runtime::Workspace> workspace_;
};

}  // namespace clsort::run
