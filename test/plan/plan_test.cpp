// The planner, on the facts of devices that need not be here.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "plan/knobs.hpp"
#include "plan/request.hpp"

namespace clsort::planning {
namespace {

constexpr std::uint64_t kib = 1024, mib = 1024 * kib;

const Target large_gpu{{"a large GPU", true, true, 132, 1024, 48 * kib, 4 * mib}, Shape::gpu};
const Target small_gpu{{"a small GPU", true, false, 4, 256, 32 * kib, 256 * kib}, Shape::gpu};
const Target laptop{{"a laptop", false, false, 2, 4096, 512 * kib, 8 * mib, 32}, Shape::cpu};
const Target server{{"a server", false, false, 64, 4096, 2 * mib, 256 * mib, 64}, Shape::cpu};
const std::vector targets{large_gpu, small_gpu, laptop, server};

Request sort_of(std::uint64_t count, std::size_t key_size, std::vector<std::size_t> payloads = {}) {
  payloads.insert(payloads.begin(), key_size);
  const clsort_type type = key_size == 4   ? CLSORT_UINT32
                           : key_size == 8 ? CLSORT_UINT64
                                           : CLSORT_BYTES;
  return {.keys = {{.type = type, .flags = 0, .offset = 0, .length = key_size, .array = 0}},
          .item_sizes = payloads,
          .max_count = count};
}

std::size_t launches_of(const Plan& plan, const std::string& prefix) {
  return static_cast<std::size_t>(std::ranges::count_if(
      plan.steps, [&](const Step& step) { return step.kernel.starts_with(prefix); }));
}

TEST_CASE("radix scratch is one copy of the data plus a tenth and 1 MiB") {
  for (const Target& target : targets) {
    // No small GPU holds more than 2^31 items.
    const std::uint64_t most = std::uint64_t{1}
                               << (target.device.name == small_gpu.device.name ? 31 : 34);
    for (const Request& layout :
         {sort_of(0, 4), sort_of(0, 4, {4}), sort_of(0, 8), sort_of(0, 8, {4})}) {
      Request request = layout;
      request.algorithm = CLSORT_RADIX;
      const std::uint64_t item = request.item_sizes[0] + (request.item_sizes.size() - 1) * 4;
      for (std::uint64_t count = 1; count < most; count += count / 3 + 1) {
        request.max_count = count;
        INFO(target.device.name, ", ", count, " items of ", item, " bytes");
        CHECK(make_plan(request, target).scratch_size <= count * item * 11 / 10 + mib);
      }
    }
  }
}

TEST_CASE("every knob that the tuner tries changes a plan") {
  for (const Target& untuned : {large_gpu, server}) {
    for (const Knob& knob : knobs_of(untuned.shape, 32 * mib)) {
      bool changes = false;
      for (const std::uint64_t value : knob.candidates) {
        Target tuned = untuned;
        tuned.tuning.values[knob.name] = value;
        for (const Request& request : knob.workloads) {
          changes |= make_plan(request, tuned).steps != make_plan(request, untuned).steps;
        }
      }
      CHECK_MESSAGE(changes, knob.name);
    }
  }
}

TEST_CASE("bitonic is chosen up to its limit and radix above it") {
  for (Target target : targets) {
    target.tuning.values = {{"gpu.bitonic_limit", 200}, {"cpu.bitonic_limit", 200}};
    CHECK(launches_of(make_plan(sort_of(200, 4), target), "bitonic") == 1);
    CHECK(launches_of(make_plan(sort_of(201, 4), target), "bitonic") == 0);
    target.tuning.values = {{"gpu.bitonic_segment_limit", 200}, {"cpu.bitonic_segment_limit", 200}};
    Request rows = sort_of(1'000'000, 4);
    rows.segment_size = 200;
    CHECK(launches_of(make_plan(rows, target), "bitonic") == 1);
    rows.segment_size = 201;
    CHECK(launches_of(make_plan(rows, target), "bitonic") == 0);
  }
}

TEST_CASE("either algorithm can be forced at any size") {
  for (const Target& target : targets) {
    Request small = sort_of(2, 4), large = sort_of(1 << 24, 4);
    small.algorithm = CLSORT_RADIX;
    large.algorithm = CLSORT_BITONIC;
    CHECK(launches_of(make_plan(small, target), "bitonic") == 0);
    const Plan plan = make_plan(large, target);
    CHECK(launches_of(plan, "bitonic") == plan.steps.size());
  }
}

TEST_CASE("up to 4096 keys take one launch and no scratch") {
  for (const Target& target : {large_gpu, laptop, server}) {
    for (const std::uint64_t count : {1U, 256U, 1025U, 4096U}) {
      const Plan plan = make_plan(sort_of(count, 4, {4}), target);
      CHECK(plan.steps.size() == 1);
      CHECK(plan.scratch_size == 0);
    }
  }
}

TEST_CASE("on a CPU 65536 bare keys share no work if one network holds them") {
  CHECK(make_plan(sort_of(65'536, 4), server).steps.size() == 1);
  CHECK(launches_of(make_plan(sort_of(65'537, 4), server), "partition") == 1);
  CHECK(launches_of(make_plan(sort_of(65'536, 4, {4}), server), "partition") == 1);
}

TEST_CASE("a CPU with narrower vectors shares shorter sorts among its cores") {
  for (const Request& request : {sort_of(40'000, 8), sort_of(60'000, 4)}) {
    CHECK(launches_of(make_plan(request, laptop), "partition") == 1);
    CHECK(launches_of(make_plan(request, server), "partition") == 0);
  }
}

TEST_CASE("on a CPU a short argsort wakes one core, and a long one all") {
  const auto groups_of_last_step = [](std::uint64_t count) {
    Request request = sort_of(count, 4);
    request.operation = CLSORT_ARGSORT;
    request.with_indices = true;
    request.index_size = 8;
    const Plan plan = make_plan(request, laptop);
    REQUIRE(plan.steps.back().kernel == "gather");
    return plan.steps.back().grid.groups(count);
  };
  CHECK(groups_of_last_step(20'000) == 1);
  CHECK(groups_of_last_step(200'000) >= laptop.device.compute_units);
}

TEST_CASE("16-bit keys in 32-bit words cost two digits at most") {
  for (const Target& target : {large_gpu, laptop, server}) {
    for (std::uint64_t count = 1; count <= 1 << 30; count *= 4) {
      Request request = sort_of(count, 4, {4});
      request.bits = {0, 16};
      INFO(target.device.name, ", ", count, " items");
      CHECK(launches_of(make_plan(request, target), "shuffle") <= 2);
    }
  }
}

TEST_CASE("partition takes wide groups only where their counters fit beside the primitives") {
  const auto group_size = [](std::uint64_t primitives) {
    Target target = large_gpu;
    target.tuning.values = {{"gpu.primitives", primitives}};
    const Plan plan = make_plan(sort_of(1 << 20, 8, {4}), target);
    REQUIRE(plan.steps.size() == 3);
    return plan.steps[1].group_size;
  };
  CHECK(group_size(2) == 512);
  CHECK(group_size(0) == 256);
}

TEST_CASE("a GPU tallies many bare 16-bit keys") {
  CHECK(launches_of(make_plan(sort_of(1 << 24, 2), large_gpu), "tally") == 1);
}

TEST_CASE("many bare bytes are tallied, unless they have a payload or an algorithm is forced") {
  for (const Target& target : targets) {
    Request bare = sort_of(1 << 24, 1);
    CHECK(make_plan(bare, target).steps.size() == 3);
    CHECK(launches_of(make_plan(bare, target), "tally") == 1);
    CHECK(launches_of(make_plan(sort_of(1 << 24, 1, {4}), target), "tally") == 0);
    bare.algorithm = CLSORT_RADIX;
    CHECK(launches_of(make_plan(bare, target), "tally") == 0);
  }
}

TEST_CASE("a GPU sorts a few wide keys word by word, and many by their first word") {
  CHECK(launches_of(make_plan(sort_of(10'000, 16), large_gpu), "first_words") == 2);
  CHECK(launches_of(make_plan(sort_of(10'000, 16), large_gpu), "first_ties") == 0);
  CHECK(launches_of(make_plan(sort_of(1 << 20, 16), large_gpu), "first_ties") == 1);
}

TEST_CASE("launches do not grow with the number of segments") {
  for (const Target& target : targets) {
    Request few = sort_of(1 << 24, 4, {4}), many = few;
    few.max_segments = 2;
    many.max_segments = 1'000'000;
    CHECK(make_plan(many, target).steps.size() == make_plan(few, target).steps.size());
  }
}

TEST_CASE("twelve arrays are gathered in one launch") {
  const Plan plan = make_plan(sort_of(100'000, 4, std::vector<std::size_t>(12, 16)), large_gpu);
  CHECK(launches_of(plan, "gather") == 1);
}

TEST_CASE("big-endian keys and short strings cost two passes more than native keys") {
  for (const Target& target : targets) {
    const Request native = sort_of(1 << 20, 8, {4});
    Request big_endian = native, string = native;
    big_endian.keys[0].flags = CLSORT_BIG_ENDIAN;
    string.keys[0].type = CLSORT_BYTES;
    for (const Request& request : {big_endian, string}) {
      const Plan plan = make_plan(request, target);
      CHECK(launches_of(plan, "rearrange") == 2);
      CHECK(plan.steps.size() == make_plan(native, target).steps.size() + 2);
    }
  }
}

TEST_CASE("launches do not grow with the length of a wide key") {
  for (const Target& target : targets) {
    CHECK(make_plan(sort_of(1 << 22, 16384), target).steps.size() ==
          make_plan(sort_of(1 << 22, 256), target).steps.size());
  }
}

TEST_CASE("every step fits the device and the arguments that all devices take") {
  for (Target target : targets) {
    for (const std::uint64_t group_limit : {1U, 32U, 64U, 100U, 256U}) {
      target.device.max_group_size = group_limit;
      target.device.local_memory = 16 * kib;
      for (const Step& step : make_plan(sort_of(1 << 24, 100, {3, 8}), target).steps) {
        INFO(step.kernel);
        CHECK(step.group_size <= group_limit);
        constexpr std::size_t extent_arguments = 80, buffer_arguments = 16;
        CHECK(extent_arguments + step.buffers.size() * buffer_arguments + step.constants.size() <=
              1024);
      }
    }
  }
}

TEST_CASE("a plan prints its request and reason and steps and scratch") {
  Request request = sort_of(16'777'216, 4, {4});
  request.keys[0].type = CLSORT_FLOAT32;
  Target target = large_gpu;
  target.tuning.values = {{"gpu.bitonic_limit", 4096}};
  const Plan plan = make_plan(request, target);
  const std::string text = describe(request, target, plan);
  CHECK(
      text.starts_with("16,777,216 float32 keys + 4-byte payload, ascending, on a large GPU\n"
                       "radix: larger than the bitonic limit of 4,096\n  1. "));
  for (const Step& step : plan.steps) CHECK(text.contains(step.kernel));
  CHECK(text.ends_with("\nscratch: " + std::to_string((plan.scratch_size + mib - 1) / mib) +
                       " MiB\n"));
}

TEST_CASE("a plan names each key of a record") {
  const Request request{.operation = CLSORT_ARGSORT,
                        .keys = {{CLSORT_INT16, CLSORT_BIG_ENDIAN, 4, 2, 0},
                                 {CLSORT_BYTES, CLSORT_DESCENDING, 10, 5, 0}},
                        .item_sizes = {36},
                        .segment_size = 10,
                        .with_indices = true,
                        .max_count = 20'000};
  CHECK(describe(request, laptop, make_plan(request, laptop))
            .starts_with("argsort of 20,000 records of 36 bytes, by big-endian int16@4 ascending, "
                         "then bytes5@10 descending, in segments of 10, on a laptop\n"));
}

}  // namespace
}  // namespace clsort::planning
