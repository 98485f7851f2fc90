// Carries out one request on data that comes in many parts. Where parts are copied to the device,
// two are under way at once: one goes there while the other comes back.
#pragma once

#include <clsort/clsort.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "plan/request.hpp"
#include "run/operands.hpp"
#include "run/trip.hpp"
#include "split/slabs_in_place.hpp"

namespace clsort::run {

class Reservation {
 public:
  // The largest count of a part, whatever the request's max_count; 0 if not one item fits.
  // It allows for as many segments as items.
  static std::uint64_t largest_part(runtime::Context& context, planning::Request request);

  // Builds the kernels and secures the memory. Unless an array is misaligned, no part can then fail
  // for want of either.
  Reservation(runtime::Context& context, planning::Request request);
  ~Reservation();
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  // Takes from 1 to max_count items, and returns once it has read them. A device with memory of its
  // own can collect them from pieces of the sources; it writes them only in the next call.
  void start(const clsort_host_data& data, std::span<const split::Move> pieces = {});
  // Returns once the outputs of all parts are written.
  void finish();

 private:
  void secure(runtime::Workspace& workspace, const std::vector<Operand>& copied) const;

  runtime::Context& context_;
  planning::Request request_;
  std::unique_ptr<runtime::Workspace> first_;   // its pinned memory serves both, so it goes last
  std::unique_ptr<runtime::Workspace> second_;  // none for a device that works in host memory
  std::size_t started_ = 0;
  std::unique_ptr<Trip> under_way_;
};

}  // namespace clsort::run
