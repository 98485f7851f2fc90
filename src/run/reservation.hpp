// Carries out one request on data that comes in many parts. Where parts are copied to the device,
// two are under way at once: one goes there while the other comes back.
#pragma once

#include <clsort/clsort.h>

#include <cstdint>
#include <deque>
#include <future>
#include <memory>
#include <vector>

#include "plan/request.hpp"
#include "run/trip.hpp"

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

  // Takes from 1 to max_count items. Their sources are free again once the upload has read them.
  void start(const clsort_host_data& data, const Upload& upload);
  // Returns once the outputs of all parts are written.
  void finish();

 private:
  using Workspace = std::unique_ptr<runtime::Workspace>;

  void secure(runtime::Workspace& workspace) const;
  void finish_oldest();

  runtime::Context& context_;
  planning::Request request_;
  std::vector<Workspace> idle_;
  std::deque<std::future<Workspace>> under_way_;
};

}  // namespace clsort::run
