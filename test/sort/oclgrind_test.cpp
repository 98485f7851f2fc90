// Work for every kernel, small enough for a simulator. under_oclgrind.sh runs it.
#include <cstdint>
#include <string>

#include "support/check.hpp"

namespace clsort::test {
namespace {

const std::string tiny =
    std::string(scaled_down) + ",max_group_size=32,bitonic.tile_size=64," +
    "cpu.capacity=100,cpu.bucket_size=32,cpu.items_per_worker=128,cpu.workers=2," +
    "cpu.least_streamed=600,gpu.buckets=16,gpu.sort_items=9,gpu.level_items=8," +
    "gpu.partition_items=8,gpu.team_size=4,gpu.primitives=0,gpu.quick_tiles=0";

// Buffers end with their items, and the scratch starts uninitialised.
void watch(Scenario scenario, algorithm chosen, const std::string& tuning = {}) {
  scenario.request.algorithm = chosen;
  scenario.request.caller_scratch = true;
  scenario.home = Home::device;
  scenario.margin = 0;
  check(scenario, tiny + "," + tuning);
}

const request pairs{.key = uint32, .payloads = {4}};

TEST_SUITE("simulated radix") {
  TEST_CASE("a whole array within a tile and past one") {
    for (const std::uint64_t count : {77U, 401U}) {
      watch({.request = pairs, .count = count, .distributions = {"pairs"}}, algorithm::radix);
    }
  }

  TEST_CASE("levels on even and on skewed keys") {
    for (const std::string_view name : {"uniform", "nested", "half-equal", "reversed"}) {
      watch({.request = pairs, .count = 901, .distributions = {name}}, algorithm::radix);
    }
  }

  TEST_CASE("a short array in fragments") {
    for (const std::string_view name : {"nested", "reversed"}) {
      watch({.request = pairs, .count = 501, .distributions = {name}}, algorithm::radix,
            "cpu.levels=1");
    }
  }

  TEST_CASE("bare keys that repeat") {
    Scenario repeats{.request = {.key = uint64}, .count = 601, .distributions = {"half-equal"}};
    watch(repeats, algorithm::radix, "cpu.capacity=1000,cpu.workers=1");
    repeats.distributions = {"terraces"};
    watch(repeats, algorithm::radix, "cpu.workers=1");
    repeats.distributions = {"neighbours"};
    watch(repeats, algorithm::radix);
  }

  TEST_CASE("floats by value, and across the gaps around zero") {
    const Scenario floats{.request = {.key = float64}, .count = 1101, .distributions = {"normal"}};
    watch(floats, algorithm::radix);
    watch(floats, algorithm::radix, "cpu.capacity=1200");
  }

  TEST_CASE("bare 16-bit keys") {
    watch({.request = {.key = int16}, .count = 301}, algorithm::radix, "cpu.capacity=1000");
  }

  TEST_CASE("buckets that outgrow a tile") {
    watch({.request = pairs, .count = 3001, .distributions = {"zipf"}}, algorithm::radix,
          "gpu.final_fill=100,gpu.fill=100");
  }

  TEST_CASE("bare 64-bit keys in ragged segments") {
    watch({.request = {.key = uint64},
           .count = 961,
           .distributions = {"any-length"},
           .offsets = {3, 3, 4, 9, 30, 130, 450, 950},
           .apart = 1},
          algorithm::radix);
  }

  TEST_CASE("more tiny segments to a tile than it has work-items") {
    std::vector<std::uint64_t> offsets = ragged_offsets(0, 560, 4);
    offsets.insert(offsets.end(), {950, 952, 961});
    watch({.request = {.key = uint64}, .count = 961, .offsets = offsets, .apart = 1},
          algorithm::radix);
  }
}

TEST_SUITE("simulated operations") {
  TEST_CASE("bitonic with merges and in segments") {
    watch({.request = pairs, .count = 150}, algorithm::bitonic);
    watch({.request = {.key = uint32, .payloads = {4}, .segment_size = 7}, .count = 150},
          algorithm::bitonic);
    watch({.request = pairs, .count = 100, .offsets = {2, 2, 9, 90}}, algorithm::bitonic);
  }

  TEST_CASE("many arrays with their inverse and starts") {
    watch({.request = {.key = uint32,
                       .bits = 7,
                       .payloads = {1, 2, 4, 8, 12, 16, 37},
                       .key_limit = 100,
                       .with_indices = true,
                       .with_inverse = true,
                       .with_starts = true},
           .count = 61,
           .apart = 0x55,
           .device_count_size = 4},
          algorithm::bitonic);
  }

  TEST_CASE("a wide key through rounds and merges") {
    const Scenario wide{
        .request = {.operation = operation::argsort, .key = key{.type = bytes, .length = 45}},
        .count = 121,
        .distributions = {"outlier", "largest", "largest", "three", "pairs", "uniform"}};
    Scenario shared_prefix = wide;
    shared_prefix.distributions[0] = "equal";
    watch(wide, algorithm::bitonic, "wide.one_group=0");
    // Two teams, so that the barrier between merges matters.
    watch(shared_prefix, algorithm::bitonic, "wide.rounds=1,max_group_size=64");
    watch(shared_prefix, algorithm::bitonic, "wide.rounds=1,wide.one_group=0");
  }

  TEST_CASE("big-endian keys") {
    watch(
        {.request = {.key = key{.type = uint32, .big_endian = true}, .payloads = {4}}, .count = 61},
        algorithm::bitonic);
  }

  TEST_CASE("a tally") {
    watch({.request = {.key = int8}, .count = 301}, algorithm::automatic, "tally.least_count=0");
  }

  TEST_CASE("a search") {
    watch(
        {.request = {.operation = operation::search_left, .key = key{.type = bytes, .length = 11}},
         .count = 150,
         .distributions = {"few"},
         .query_count = 37},
        algorithm::automatic);
    watch({.request = {.operation = operation::search_right, .key = int32},
           .count = 601,
           .query_count = 157},
          algorithm::automatic);
  }
}

}  // namespace
}  // namespace clsort::test
