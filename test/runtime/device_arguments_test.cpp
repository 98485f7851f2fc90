// Wrong data for a plan's enqueue.
#include "fixtures.hpp"
#include "opencl_objects.hpp"
#include "spy.hpp"

namespace clsort::test {
namespace {

constexpr std::size_t count = 1000;

struct Enqueue {
  // Checks too that nothing went to the queue.
  void refused(const char* start, const std::function<void(device_data&)>& spoil) const {
    device_data data = pairs.in_place();
    spoil(data);
    const Spy spy;
    check_refused(start, [&] { step.enqueue(ctx.queue(), data); });
    CHECK(spy.count("clEnqueueNDRangeKernel") == 0);
  }

  const context& ctx = shared_context();
  plan step{ctx, pairs_request(count)};
  DevicePairs pairs{ctx, Pairs::random(count)};
  DeviceBuffer large{ctx, 1 << 16};
};

TEST_CASE_FIXTURE(Enqueue, "a wrong buffer or number is named, and nothing is launched") {
  SUBCASE("in a fresh plan") {}
  SUBCASE("in a plan that has seen right data again and again") {
    for (int i = 0; i < 3; ++i) step.enqueue(ctx.queue(), pairs.in_place());
  }
  refused("count:", [&](device_data& d) { d.count = count + 1; });
  const DeviceBuffer too_short(ctx, 4 * count - 1);
  refused("arrays[1].destination: the buffer is too short",
          [&](device_data& d) { d.payloads[0] = too_short.get(); });
  refused("arrays[0].destination: the buffer is too short",
          [&](device_data& d) { d.keys = buffer(pairs.keys.get(), 4); });
  refused("arrays[0].source: the buffer is too short",
          [&](device_data& d) { d.keys.source.offset = UINT64_MAX - 3; });
  refused("arrays[0].destination: its offset",
          [&](device_data& d) { d.keys = buffer(large.get(), 2); });
  refused("arrays[0].source: no buffer", [&](device_data& d) { d.keys.source = nullptr; });
  refused("payloads:", [&](device_data& d) { d.payloads.clear(); });
  refused("segment_count:", [&](device_data& d) { d.segment_count = 1; });
  refused("offsets:", [&](device_data& d) { d.offsets = large.get(); });
  refused("indices:", [&](device_data& d) { d.indices = large.get(); });
  refused("inverse:", [&](device_data& d) { d.inverse = large.get(); });
  refused("starts:", [&](device_data& d) { d.starts = large.get(); });
  refused("queries:", [&](device_data& d) { d.queries = large.get(); });
  refused("scratch:", [&](device_data& d) { d.scratch = large.get(); });
  refused("device_count_size:", [&](device_data& d) { d.count = {large.get(), 2}; });
  refused("device_count:", [&](device_data& d) { d.count = buffer(large.get(), 1 << 16); });

  step.enqueue(ctx.queue(), pairs.in_place());
  CHECK(pairs.read() == Pairs::random(count).sorted());
}

TEST_CASE_FIXTURE(Enqueue,
                  "buffers that sufficed for a small count are checked again for a larger") {
  const DevicePairs few(ctx, Pairs::random(10));
  for (int i = 0; i < 3; ++i) step.enqueue(ctx.queue(), few.in_place());
  refused("arrays[0].destination: the buffer is too short", [&](device_data& d) {
    d = few.in_place();
    d.count = 11;
  });
}

TEST_CASE_FIXTURE(Enqueue, "buffers that overlap are refused, through sub-buffers too") {
  refused("arrays[1].destination: it overlaps arrays[0]", [&](device_data& d) {
    d.keys = large.get();
    d.payloads[0] = buffer(large.get(), 4 * count - 4);
  });
  refused("device_count: it overlaps",
          [&](device_data& d) { d.count = buffer(pairs.keys.get(), 4); });
  const Owned<cl_mem> part = sub_buffer(large.get(), 4096, 4 * count);
  refused("arrays[1].destination: it overlaps arrays[0]", [&](device_data& d) {
    d.keys = buffer(large.get(), 100);
    d.payloads[0] = part.get();
  });
}

TEST_CASE_FIXTURE(Enqueue, "a buffer that kernels may not read or write is refused") {
  const Owned<cl_mem> read_only = sub_buffer(large.get(), 0, 4 * count, CL_MEM_READ_ONLY);
  const Owned<cl_mem> write_only = sub_buffer(large.get(), 0, 4 * count, CL_MEM_WRITE_ONLY);
  refused("arrays[0].destination: the buffer is read-only",
          [&](device_data& d) { d.keys = read_only.get(); });
  refused("arrays[0].destination: the buffer is write-only",
          [&](device_data& d) { d.keys = write_only.get(); });
}

TEST_CASE_FIXTURE(Enqueue, "a buffer, a queue or an event of another context is refused") {
  const context other;
  const DeviceBuffer foreign(other, 4 * count);
  refused("arrays[0].destination: the buffer belongs to another",
          [&](device_data& d) { d.keys = foreign.get(); });
  check_refused("queue:", [&] { step.enqueue(other.queue(), pairs.in_place()); });
  const auto wait_for = [&](cl_event event) {
    owned(step.enqueue(ctx.queue(), pairs.in_place(), {event}));
  };
  check_refused("wait_list[0]:", [&] { wait_for(nullptr); });
  const Owned<cl_event> gate = user_event(other);
  check_refused("wait_list[0]:", [&] { wait_for(gate.get()); });
  open(gate);
  CHECK(pairs.read() == Pairs::random(count));
}

}  // namespace
}  // namespace clsort::test
