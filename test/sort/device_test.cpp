// Plans on device buffers, and the numbers that only the device knows.
#include <cstdint>
#include <string>
#include <vector>

#include "support/check.hpp"
#include "support/device_buffer.hpp"
#include "support/reference.hpp"

namespace clsort::test {
namespace {

const request pairs{.key = uint32, .payloads = {4}};

// The plan must report the number that `spoil` puts out of range, and give the scenario's result.
template <class Spoil>
void check_reported(Scenario scenario, Spoil spoil, bool writes = true) {
  scenario.home = Home::device;
  for (const algorithm forced : both_algorithms) {
    scenario.request.algorithm = forced;
    Operands operands = make_input(scenario);
    Operands expected = writes ? reference_result(scenario, operands) : operands;
    spoil(operands);
    spoil(expected);
    clsort_status status = CLSORT_OK;
    try {
      carry_out(context_with(), scenario, operands);
    } catch (const error& failure) {
      status = failure.status();
    }
    CHECK(status == CLSORT_OUT_OF_RANGE);
    CHECK(first_difference(operands, expected) == "");
  }
}

TEST_SUITE("32-bit") {
  TEST_CASE("items 3 to 10 of a buffer are sorted and the rest is untouched") {
    check_both({.request = pairs, .count = 8, .home = Home::device, .margin = 3});
  }

  TEST_CASE("a count on the device leaves the tail untouched") {
    Scenario scenario{.request = pairs, .home = Home::device};
    scenario.request.max_count = 40'000;
    for (const std::uint64_t count : {0U, 1U, 2U, 999U, 4'000U, 39'999U, 40'000U}) {
      scenario.count = count;
      scenario.apart = static_cast<std::uint32_t>(++scenario.seed);
      scenario.device_count_size = count % 2 == 0 ? 4 : 8;
      check_both(scenario);
      check(scenario, scaled_down);
    }
  }

  TEST_CASE("a count above the largest is clamped and reported") {
    check_reported({.request = pairs, .count = 3001, .device_count_size = 8},
                   [](Operands& operands) { operands.at("count").set_number(0, (1UL << 32) + 5); });
  }

  TEST_CASE("no items still yield an event") {
    const context& ctx = context_with();
    const DeviceBuffer keys(ctx, 4);
    for (const algorithm forced : both_algorithms) {
      for (const std::uint64_t max_count : {0U, 5000U}) {
        const plan made(ctx, {.key = uint32, .algorithm = forced, .max_count = max_count});
        cl_event done =
            made.enqueue(ctx.queue(), {.keys = keys.get(), .count = std::uint64_t{0}}, {});
        CHECK(clWaitForEvents(1, &done) == CL_SUCCESS);
        clReleaseEvent(done);
      }
    }
  }
}

TEST_SUITE("segments") {
  TEST_CASE("offsets past the count are clamped and reported") {
    check_reported({.request = pairs, .count = 3001, .offsets = {5, 900, 3001, 3001}},
                   [](Operands& operands) {
                     operands.at("offsets").set_number(2, 4000);
                     operands.at("offsets").set_number(3, 1UL << 32);
                   });
  }

  TEST_CASE("offsets that go backwards are reported and nothing is written") {
    Scenario scenario{
        .request = pairs, .count = 9001, .offsets = ragged_offsets(0, 9001, 5), .apart = 1};
    scenario.request.with_inverse = true;
    check_reported(
        scenario, [](Operands& operands) { operands.at("offsets").set_number(3000, 17); }, false);
  }
}

TEST_SUITE("operations") {
  TEST_CASE("an index past the count is clamped and reported") {
    check_reported(
        {.request = {.operation = operation::gather, .record_size = 12}, .count = 1, .apart = 1},
        [](Operands& operands) { operands.at("indices").set_number(0, 1UL << 32); });
  }
}

TEST_SUITE("records") {
  TEST_CASE("the caller's scratch may hold anything and is not overrun") {
    const request wide{
        .key = key{.type = bytes, .length = 40}, .payloads = {6}, .with_inverse = true};
    for (request asked : {pairs, wide}) {
      asked.caller_scratch = true;
      for (const std::uint64_t count : {10U, 30'011U}) {
        Scenario scenario{
            .request = asked, .count = count, .distributions = {"few"}, .home = Home::device};
        check_both(scenario);
        scenario.offsets = ragged_offsets(0, count, count / 3);
        check(scenario, scaled_down);
      }
    }
  }
}

}  // namespace
}  // namespace clsort::test
