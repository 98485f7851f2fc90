// Small devices, and sizes at which the radix sort takes many levels.
#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "support/check.hpp"

namespace clsort::test {
namespace {

// A wide key in place reaches the primitive, whole and in segments, and the kernels around it.
void check_under(const std::string& limits) {
  const std::string tuning = std::string(scaled_down) + ",wide.word_by_word=0," + limits;
  for (const std::string_view name : {"uniform", "nested", "three"}) {
    check_both({.request = {.key = uint128}, .count = 40'009, .distributions = {name}}, tuning);
  }
}

TEST_SUITE("small devices") {
  TEST_CASE("groups of one work-item") { check_under("max_group_size=1"); }
  TEST_CASE("groups of 32 work-items and 16 KiB of local memory") {
    check_under("max_group_size=32,local_memory=16384");
  }
  // With so little memory a CPU uses 8 lanes, and a batch of segments is longer than a block.
  TEST_CASE("ties that crowd stay within their segments") {
    for (const std::uint64_t size : {5U, 21U, 100U}) {
      check({.request = {.key = uint64,
                         .payloads = {4},
                         .segment_size = size,
                         .algorithm = algorithm::radix},
             .count = 50'021,
             .distributions = {"any-length"}},
            std::string(scaled_down) + ",max_group_size=32,local_memory=16384");
    }
  }
}

// A CPU is given narrow groups unless it is told otherwise.
TEST_SUITE("wide groups") {
  TEST_CASE("groups of 64 work-items") {
    check_under("max_group_size=64,gpu.level_group=64,gpu.partition_group=64,gpu.sort_group=64");
  }
  TEST_CASE("groups of 256 work-items and 16 KiB of local memory") {
    check_under(
        "max_group_size=256,gpu.level_group=256,gpu.partition_group=256,gpu.sort_group=256,"
        "local_memory=16384");
  }
}

// PoCL 7's sub-groups give wrong sums in unoptimised code, which is what a CPU gets in this shape.
std::string sub_groups_if_usable() { return is_pocl() ? "" : "gpu.primitives=1,"; }

// CMakeLists.txt sets the width. Without sub-groups there are still teams of that width. They do
// not run in step, so ties come out of order and must be put back.
TEST_SUITE("sub-groups") {
  TEST_CASE("ties keep their order at any width of sub-group") {
    const std::string tuning = sub_groups_if_usable() + std::string(scaled_down) +
                               ",gpu.buckets=64,gpu.level_group=64,gpu.partition_group=64," +
                               "gpu.sort_group=64";
    for (const std::string_view name : {"pairs", "zipf", "three"}) {
      check({.request = {.key = uint32, .payloads = {4}}, .count = 20'011, .distributions = {name}},
            tuning);
    }
  }
}

const std::string many_levels =
    std::string(scaled_down) + ",cpu.levels=3,gpu.buckets=16,index_bits=64";

TEST_SUITE("levels") {
  TEST_CASE("a digit that fills more than twice the buckets that it aims at") {
    // It aims at one more than 2,048. The crowd makes it follow quantiles, and so use all 4,096.
    std::vector<std::uint32_t> keys(std::size_t{2048} * 240);
    std::mt19937 random(1);
    for (std::uint32_t& key : keys) {
      key = static_cast<std::uint32_t>(random() % 4 == 0 ? (1U << 31) + random() / 64 : random());
    }
    std::vector<std::uint32_t> wanted = keys;
    std::ranges::sort(wanted);
    sort(context_with("cpu.bucket_size=256,cpu.digit_bits=12,cpu.workers=2"), keys);
    CHECK(keys == wanted);
  }

  TEST_CASE("every distribution through several levels with 64-bit positions") {
    Scenario scenario{.request = {.key = uint32, .payloads = {8}}, .count = 200'003};
    for (const std::string_view name : distribution_names()) {
      scenario.distributions = {name};
      check(scenario, many_levels);
    }
    scenario.count = 7001;
    scenario.request.payloads = {};
    scenario.request.with_inverse = true;
    check_both(scenario, many_levels);
  }

  TEST_CASE("every distribution in fragments and up to a count on the device") {
    Scenario scenario{.request = {.key = uint32, .payloads = {8}, .max_count = 50'021},
                      .home = Home::device,
                      .device_count_size = 4};
    for (const std::string_view name : distribution_names()) {
      scenario.distributions = {name};
      for (const std::uint64_t count : {17U, 513U, 50'021U}) {
        scenario.count = count;
        scenario.apart = ++scenario.seed % 4;
        check(scenario, many_levels + ",cpu.levels=1");
      }
    }
  }

  TEST_CASE("only keys that rise or fall throughout are taken for ordered") {
    Scenario scenario{.request = {.key = uint32, .payloads = {8}}, .home = Home::device};
    for (const std::string_view name : {"sorted", "reversed", "one-fall", "one-rise"}) {
      scenario.distributions = {name};
      for (scenario.apart = 0; scenario.apart < 4; ++scenario.apart) {
        scenario.count = 45'000 + ++scenario.seed;
        check(scenario, many_levels);
      }
    }
  }

  TEST_CASE("buckets that outgrow a tile keep their ties in order") {
    const std::string overfull = many_levels + ",gpu.final_fill=100,gpu.fill=100";
    Scenario scenario{.request = {.key = uint32, .payloads = {8}}};
    for (scenario.count = 6000; scenario.count < 90'000; scenario.count += scenario.count / 4) {
      for (const std::string_view name : {"small", "zipf"}) {
        scenario.distributions = {name};
        check(scenario, overfull);
      }
    }
  }
}

}  // namespace
}  // namespace clsort::test
