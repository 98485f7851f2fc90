// What a call does beside sorting, counted rather than timed; and that nothing piles up.
#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <thread>
#include <utility>

#include "fixtures.hpp"
#include "opencl_objects.hpp"
#include "spy.hpp"

namespace clsort::test {
namespace {

constexpr const char* launch = "clEnqueueNDRangeKernel";

bool works_in_host_memory(const context& ctx) { return ctx.device().is_gpu == 0; }

long heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<long>(heap.uordblks + heap.hblkhd);
}

long page_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

TEST_CASE("a first enqueue creates nothing and waits for nothing") {
  const context& ctx = shared_context();
  const plan step(ctx, pairs_request(200'000));
  const DevicePairs pairs(ctx, Pairs::random(200'000));
  const Spy spy;
  step.enqueue(ctx.queue(), pairs.in_place());
  CHECK(spy.count(launch) > 0);
  for (const auto& call : spy.calls) {
    const std::string& function = call.first;
    const bool harmless = function == launch || function == "clSetKernelArg" ||
                          function.starts_with("clGet") || function.starts_with("clRetain");
    CHECK_MESSAGE(harmless, function);
  }
}

TEST_CASE("an enqueue on the same buffers sets one argument a launch, and allocates nothing") {
  const context& ctx = shared_context();
  const plan step(ctx, pairs_request(200'000));
  const Pairs input = Pairs::random(200'000);
  const DevicePairs pairs(ctx, input);
  const DevicePairs result(ctx, input);
  const std::array<clsort_device_array, 2> arrays{
      {{{pairs.keys.get(), 0}, {result.keys.get(), 0}},
       {{pairs.values.get(), 0}, {result.values.get(), 0}}}};
  auto data = detail::descriptor<clsort_device_data>();
  data.arrays = arrays.data();
  const auto enqueue = [&](std::uint64_t count) {
    data.count = count;
    detail::check(clsort_plan_enqueue(step.get(), nullptr, &data, 0, nullptr, nullptr));
  };
  enqueue(200'000);
  enqueue(200'000);
  const Pairs before = result.read();
  {
    const Spy spy;
    const long allocated = allocations();
    enqueue(150'000);
    CHECK(allocations() - allocated == 0);
    const int launches = spy.count(launch);
    CHECK(spy.calls == Spy::Calls{{launch, launches}, {"clSetKernelArg", launches}});
  }
  Pairs expected = input.sorted(150'000);
  std::copy(before.keys.begin() + 150'000, before.keys.end(), &expected.keys[150'000]);
  std::copy(before.values.begin() + 150'000, before.values.end(), &expected.values[150'000]);
  CHECK(result.read() == expected);
}

TEST_CASE("a new buffer is not taken for the released one whose handle it has") {
  const context& ctx = shared_context();
  const plan step(ctx, pairs_request(1000));
  for (unsigned round = 0; round < 50; ++round) {
    const Pairs input = Pairs::random(1000, round);
    const DevicePairs pairs(ctx, input);
    for (unsigned i = 0; i <= round % 3; ++i) step.enqueue(ctx.queue(), pairs.in_place());
    REQUIRE(pairs.read() == input.sorted());
  }
}

TEST_CASE("a plan does not keep a large buffer alive") {
  const context& ctx = shared_context();
  const plan step(ctx, pairs_request(1000));
  const DeviceBuffer large(ctx, 65 << 20);
  const device_data data{.keys = large.get(), .payloads = {buffer(large.get(), 4096)}, .count = 0};
  const long before = live_references();
  for (int i = 0; i < 3; ++i) step.enqueue(ctx.queue(), data);
  CHECK(live_references() - before == 1);  // the queue
  step.check();
}

TEST_CASE("arrays that are not in place take fewer launches") {
  const context& ctx = shared_context();
  const plan step(
      ctx, {.operation = operation::gather, .record_size = 4, .index_size = 4, .max_count = 3});
  Words order{2, 0, 1};
  Words items{10, 11, 12};
  const DeviceBuffer indices(ctx, 12, order.data());
  const DeviceBuffer source(ctx, 12, items.data());
  const DeviceBuffer other(ctx, 12);
  const auto launches_into = [&](const DeviceBuffer& destination) {
    const Spy spy;
    step.enqueue(ctx.queue(),
                 {.keys = {source.get(), destination.get()}, .count = 3, .indices = indices.get()});
    destination.read(items.data(), 12);
    CHECK(items == Words{12, 10, 11});
    return spy.count(launch);
  };
  const int apart = launches_into(other);
  CHECK(apart < launches_into(source));
}

TEST_CASE("a small host sort is one launch, and shares its plan with sorts of a like size") {
  const context& ctx = shared_context();
  for (const std::size_t count : {100U, 1000U, 4096U}) {
    CAPTURE(count);
    REQUIRE(sorts_right(ctx, count));
    const Spy spy;
    CHECK(sorts_right(ctx, count - 1));
    CHECK(spy.count(launch) == 1);
    CHECK(spy.count("clCreateKernel") == 0);
  }
}

TEST_CASE("PoCL's threads are spread for a long host sort, and a short one is watched") {
  const context& shared = shared_context();
  // In a new context, since one that has met a busy core leaves its threads alone for a while.
  const auto extra_calls = [&](const char* tuning, std::size_t count) {
    const context ctx({.queue = shared.queue(), .tuning = tuning});
    const Spy spy;
    CHECK(sorts_right(ctx, count));
    return std::pair(spy.count("clEnqueueNativeKernel"), std::min(spy.count("clGetEventInfo"), 1));
  };
  const auto device = shared.device();
  const bool is_pocl = std::string_view(device.platform) == "Portable Computing Language";
  const int wanted = is_pocl && works_in_host_memory(shared) && device.compute_units > 1 ? 1 : 0;
  CHECK(extra_calls("spread_threads=1", 200'000) == std::pair(wanted, 0));
  CHECK(extra_calls("", 1000) == std::pair(0, wanted));
  CHECK(extra_calls("spread_threads=0", 200'000) == std::pair(0, 0));
  CHECK(extra_calls("watch_short_sorts=0", 1000) == std::pair(0, 0));

  const std::jthread bound_to_one_core([&] {
    cpu_set_t one{};
    CPU_SET(static_cast<unsigned>(sched_getcpu()), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    CHECK(extra_calls("spread_threads=1", 200'000) == std::pair(0, 0));
    CHECK(extra_calls("", 1000) == std::pair(0, 0));
  });
}

TEST_CASE("on a CPU a repeated host sort copies nothing and takes no page faults") {
  const context& ctx = shared_context();
  if (!works_in_host_memory(ctx)) return;
  const context small_pages({.tuning = "huge_pages=0"});
  const Pairs input = Pairs::random(1 << 21);
  Pairs pairs = input;
  pairs.sort_with(small_pages);
  pairs = input;
  const Spy spy;
  const long before = page_faults();
  pairs.sort_with(small_pages);
  CHECK(page_faults() - before < 400);  // of the scratch's 4096 pages
  CHECK(spy.count("clEnqueueWriteBuffer") + spy.count("clEnqueueReadBuffer") == 0);
  CHECK(std::ranges::is_sorted(pairs.keys));
}

// Runs the work so often after a tenth as many times to settle in. Returns what the heap grew by.
long growth_in(unsigned rounds, const std::function<void(unsigned)>& work) {
  for (unsigned i = 0; i < rounds / 10; ++i) work(i);
  const long references = live_references();
  const long bytes = heap_bytes();
  for (unsigned i = 0; i < rounds; ++i) work(i);
  CHECK(live_references() == references);
  return heap_bytes() - bytes;
}

void check_flat(unsigned rounds, const std::function<void(unsigned)>& work, long drivers_own = 0) {
  CAPTURE(drivers_own);
  CHECK(growth_in(rounds, work) - drivers_own < 256 << 10);
}

// Intel's CPU runtime keeps some memory for each program that it has loaded, whoever loads it.
long kept_by_driver_for_programs(const context_options& options, unsigned sorts) {
  REQUIRE(sorts_right(context(options)));  // fills the cache folder
  const std::vector<Spy::Binary> binaries = [&] {
    const Spy spy;
    REQUIRE(sorts_right(context(options)));
    return spy.binaries;
  }();
  return std::max(0L, growth_in(sorts, [&](unsigned) {
                    for (const Spy::Binary& binary : binaries)
                      load_program(shared_context(), binary);
                  }));
}

TEST_CASE("ten thousand sorts leave memory and handles flat") {
  const context ctx;
  Pairs pairs = Pairs::random(1000);
  check_flat(10'000, [&](unsigned i) {
    run(ctx, pairs_request(0), {pairs.keys.data(), {pairs.values.data()}, 1 + i % 1000});
  });
  const plan step(ctx, pairs_request(100));
  const DevicePairs on_device(ctx, Pairs::random(100));
  check_flat(10'000,
             [&](unsigned) { wait(owned(step.enqueue(nullptr, on_device.in_place(), {}))); });
}

TEST_CASE("a thousand contexts leave memory and handles flat") {
  // A GPU's driver takes most of a second for an OpenCL context, so there they share one.
  const context& shared = shared_context();
  const context_options options{.queue = works_in_host_memory(shared) ? nullptr : shared.queue()};
  const auto open_and_sort = [&](unsigned i) {
    const context ctx(options);
    if (i % 50 == 0) REQUIRE(sorts_right(ctx));
  };
  check_flat(1000, open_and_sort, kept_by_driver_for_programs(options, 1000 / 50));
}

TEST_CASE("a context gives back the memory of host sorts when asked") {
  const context ctx;
  REQUIRE(sorts_right(ctx, 200'000));
  const long references = live_references();
  const Spy spy;
  ctx.release_memory();
  CHECK(spy.count("clReleaseMemObject") > 1);
  CHECK(sorts_right(ctx, 200'000));
  CHECK(live_references() == references);
}

TEST_CASE("what a sort in parts keeps makes way for a call that needs all the memory") {
  const context ctx({.tuning = "copy_host_arrays=1", .memory_limit = 30'000});
  REQUIRE(sorts_right(ctx, 4000));
  const long references = live_references();
  REQUIRE(sorts_right(ctx, 4000));
  CHECK(live_references() == references);
  const Spy spy;
  REQUIRE(sorts_right(ctx, 3000));
  CHECK(spy.count("clReleaseMemObject") > spy.count("clCreateBuffer"));
}

}  // namespace
}  // namespace clsort::test
