#include <cstdint>
#include <vector>

#include "support/check.hpp"

namespace clsort::test {
namespace {

const request pairs{.key = uint32, .payloads = {4}};

TEST_SUITE("segments") {
  TEST_CASE("ragged segments of any length are sorted each on its own") {
    for (const std::uint64_t longest : {1U, 5U, 40U, 700U, 9000U, 40'000U}) {
      for (const std::string_view name : {"uniform", "three", "nested"}) {
        Scenario scenario{.request = pairs,
                          .count = 60'000,
                          .distributions = {name},
                          .offsets = ragged_offsets(0, 60'000, longest)};
        check_both(scenario);
        scenario.apart = all_arrays;
        check(scenario, scaled_down);
      }
    }
  }

  TEST_CASE("short segments stay apart where the whole array rises or falls") {
    for (const std::string_view name : {"equal", "sorted", "reversed"}) {
      for (const std::uint32_t apart : {0U, all_arrays}) {
        check_both({.request = pairs,
                    .count = 3000,
                    .distributions = {name},
                    .offsets = ragged_offsets(0, 3000, 9),
                    .apart = apart});
      }
    }
  }

  TEST_CASE("what lies outside all segments is untouched in every output") {
    for (const Home home : {Home::host, Home::device}) {
      for (const std::uint32_t apart : {0U, all_arrays}) {
        Scenario scenario{
            .request = pairs, .count = 16, .offsets = {3, 11}, .home = home, .apart = apart};
        check_both(scenario);
        scenario.count = 9000;
        scenario.offsets = ragged_offsets(1001, 8003, 900);
        scenario.request.offset_size = 4;
        scenario.request.with_indices = scenario.request.with_inverse = true;
        check_both(scenario);
      }
    }
  }

  TEST_CASE("empty segments and no segments are allowed") {
    std::vector<std::uint64_t> mostly_empty(20'000, 0);
    mostly_empty.resize(40'000, 7);
    mostly_empty.resize(60'000, 100);
    for (const Home home : {Home::host, Home::device}) {
      for (const auto& offsets : {{0}, {40}, {50, 50, 50}, {100, 100}, mostly_empty}) {
        check_both({.request = pairs, .count = 100, .offsets = offsets, .home = home});
      }
    }
  }

  TEST_CASE("a million tiny segments and one of a million") {
    std::vector<std::uint64_t> offsets = ragged_offsets(0, 10'000'000, 20);
    for (std::size_t i = offsets.size() / 3; i < offsets.size(); ++i) offsets[i] += 1'000'000;
    check({.request = pairs, .count = offsets.back(), .offsets = offsets});
  }

  TEST_CASE("a last segment may be short and a segment may be longer than the array") {
    for (const std::uint64_t size : {1UL, 3UL, 4999UL, 5000UL, 5001UL, 1UL << 40}) {
      check_both(
          {.request = {.key = int32, .descending = true, .payloads = {4}, .segment_size = size},
           .count = 5000,
           .apart = 1});
    }
  }

  TEST_CASE("bare 64-bit keys in segments") {
    check_both(
        {.request = {.key = uint64}, .count = 30'000, .offsets = ragged_offsets(5, 29'000, 9000)});
    check_both({.request = {.key = uint64, .segment_size = 23}, .count = 30'000});
  }

  TEST_CASE("a count on the device cuts the last equal segment short") {
    request asked = pairs;
    asked.max_count = 50'000;
    for (const std::uint64_t size : {10U, 1000U, 20'000U}) {
      asked.segment_size = size;
      check_both({.request = asked, .count = 20'777, .home = Home::device, .device_count_size = 8});
    }
  }
}

}  // namespace
}  // namespace clsort::test
