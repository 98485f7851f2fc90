// Sorting device buffers: plan once, enqueue often. Include <clsort/clsort.hpp>.
#ifndef CLSORT_PLAN_HPP
#define CLSORT_PLAN_HPP

#include <clsort/clsort.h>

#include <clsort/context.hpp>
#include <clsort/request.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ostream>
#include <utility>
#include <vector>

namespace clsort {

// A cl_mem, and an offset into it in bytes.
struct buffer : clsort_buffer {
  buffer(_cl_mem* mem = nullptr, std::uint64_t byte_offset = 0) : clsort_buffer{mem, byte_offset} {}
};

// One buffer to work in place, or a source and a destination.
struct device_array {
  device_array(_cl_mem* in_place = nullptr) : source(in_place), destination(in_place) {}
  device_array(buffer in_place) : source(in_place), destination(in_place) {}
  device_array(buffer from, buffer to) : source(from), destination(to) {}
  buffer source;
  buffer destination;
};

// A number, or the place on the device where an earlier kernel leaves one of 4 or 8 bytes.
struct item_count {
  item_count(std::uint64_t known) : on_host(known) {}
  template <class Memory>
  item_count(Memory* place) : on_device(place) {}
  item_count(buffer place, std::size_t number_size = 4) : on_device(place), size(number_size) {}
  std::uint64_t on_host = 0;
  buffer on_device;
  std::size_t size = 4;
};

struct device_data {
  device_array keys;
  std::vector<device_array> payloads{};
  item_count count;
  buffer offsets{};
  std::uint64_t segment_count = 0;
  buffer indices{};
  buffer inverse{};
  buffer starts{};
  buffer queries{};
  std::uint64_t query_count = 0;
  buffer scratch{};
};

class plan {
 public:
  plan(const context& ctx, request asked) : request_(std::move(asked)) {
    clsort_plan* created = nullptr;
    detail::check(clsort_plan_create(ctx.get(), detail::c_request(request_).get(), &created));
    handle_.reset(created);
  }

  // Returns an event that the caller releases; cl::Event(event) takes it over.
  [[nodiscard]] _cl_event* enqueue(_cl_command_queue* queue, const device_data& data,
                                   const std::vector<_cl_event*>& wait_list) const {
    _cl_event* done = nullptr;
    enqueue(queue, data, wait_list, &done);
    return done;
  }

  // For an in-order queue, which needs no events.
  void enqueue(_cl_command_queue* queue, const device_data& data) const {
    enqueue(queue, data, {}, nullptr);
  }

  // Waits for the plan's enqueues, and throws if a number on the device was out of range.
  void check() const { detail::check(clsort_plan_check(get())); }

  [[nodiscard]] std::uint64_t scratch_size() const {
    std::uint64_t size = 0;
    detail::check(clsort_plan_scratch_size(get(), &size));
    return size;
  }
  [[nodiscard]] clsort_plan* get() const noexcept { return handle_.get(); }

  friend std::ostream& operator<<(std::ostream& out, const plan& made) {
    const char* text = nullptr;
    detail::check(clsort_plan_explain(made.get(), &text));
    return out << text;
  }

 private:
  void enqueue(_cl_command_queue* queue, const device_data& data,
               const std::vector<_cl_event*>& wait_list, _cl_event** done) const {
    const auto arrays = detail::c_arrays<clsort_device_array>(request_, data.keys, data.payloads);
    auto raw = detail::descriptor<clsort_device_data>();
    raw.count = data.count.on_host;
    raw.device_count = data.count.on_device;
    raw.device_count_size = data.count.size;
    raw.arrays = arrays.data();
    raw.offsets = data.offsets;
    raw.segment_count = data.segment_count;
    raw.indices = data.indices;
    raw.inverse = data.inverse;
    raw.starts = data.starts;
    raw.queries = data.queries;
    raw.query_count = data.query_count;
    raw.scratch = data.scratch;
    detail::check(clsort_plan_enqueue(
        get(), queue, &raw, static_cast<std::uint32_t>(wait_list.size()), wait_list.data(), done));
  }

  request request_;
  std::unique_ptr<clsort_plan, void (*)(clsort_plan*)> handle_{nullptr, clsort_plan_destroy};
};

}  // namespace clsort

#endif
