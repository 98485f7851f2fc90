// Keys that are extracted before they are sorted: inside records, several, wide or big-endian.
#include <cstdint>
#include <string>
#include <vector>

#include "support/check.hpp"

namespace clsort::test {
namespace {

using Names = std::vector<std::string_view>;

// Ties that end at every depth: long and short ones, common prefixes, and keys equal to the end.
const std::vector<Names> tie_patterns{{"uniform"},
                                      {"equal"},
                                      {"three"},
                                      {"pairs", "uniform"},
                                      {"few", "equal", "equal", "pairs"},
                                      {"equal", "equal", "outlier", "uniform"},
                                      {"largest"},
                                      {"zipf", "extremes"}};

void check_ties(Scenario scenario, const std::string& tuning = {}) {
  // Where the key is the whole item, only the indices show the order of ties.
  scenario.request.with_indices = true;
  for (const Names& pattern : tie_patterns) {
    scenario.distributions = pattern;
    scenario.apart = static_cast<std::uint32_t>(++scenario.seed);
    check_both(scenario, tuning + ",wide.word_by_word=0");
    if (tuning.empty()) check(scenario);
  }
}

TEST_SUITE("records") {
  TEST_CASE("a key of any type sorts records at any offset and in either byte order") {
    for (int number = CLSORT_UINT8; number <= CLSORT_FLOAT64; ++number) {
      for (unsigned variant = 0; variant < 8; ++variant) {
        const key field{.type = static_cast<type>(number),
                        .offset = variant % 3 * 4 + variant / 4,
                        .descending = (variant & 1) != 0,
                        .total_order = variant % 3 == 2,
                        .big_endian = (variant & 2) != 0};
        for (const std::string_view name : {"uniform", "extremes"}) {
          check_both({.request = {.key = field, .record_size = variant < 4 ? 32U : 27U},
                      .count = 1501,
                      .distributions = {name}});
        }
      }
    }
  }

  TEST_CASE("bare big-endian floats take the order of bare floats") {
    check_both({.request = {.key = key{.type = float64, .big_endian = true}},
                .count = 1501,
                .distributions = {"extremes"}});
  }

  TEST_CASE("small items whose keys are no native number come back with every byte in its place") {
    const key text{.type = bytes, .offset = 1, .length = 3};
    const key low{.type = int16, .descending = true};
    const key high{.type = int32, .offset = 4, .big_endian = true};
    const std::vector<request> requests{
        {.key = key{.type = int16, .big_endian = true}, .payloads = {4}},
        {.key = key{.type = uint32, .big_endian = true}, .bits = {{3, 11}}, .payloads = {4}},
        {.key = text, .descending = true, .payloads = {3}},
        {.key = {low, high}, .payloads = {4}},
        {.key = {high, text, key{uint8}}, .descending = true},
        {.key = {low, text}, .payloads = {4}},  // these overlap, and are extracted instead
        {.key = {low, key{float16, 2}}, .payloads = {4}}};
    for (request asked : requests) {
      asked.with_starts = asked.bits.has_value();
      asked.key_limit = 300;
      Scenario scenario{.request = asked, .count = 5003, .distributions = {"few", "extremes"}};
      check(scenario);
      scenario.request.with_starts = false;
      scenario.offsets = ragged_offsets(7, 4990, 200);
      scenario.distributions = {"uniform"};
      scenario.apart = all_arrays;
      check(scenario);
    }
  }

  TEST_CASE("several keys compare in turn and each has its direction") {
    const key_list keys{{.type = int8, .offset = 20},
                        {.type = float32, .offset = 1, .descending = true},
                        {.type = bytes, .offset = 5, .length = 3, .descending = true},
                        {.type = float64, .offset = 0, .array = 1},
                        {.type = uint16, .offset = 9, .big_endian = true}};
    check_ties({.request = {.key = keys, .payloads = {8}}, .count = 6001});
    check_ties({.request = {.key = {keys[0], keys[4]}, .descending = true}, .count = 6001});
  }

  TEST_CASE("more keys and arrays than one launch reads") {
    request asked{.record_size = 30};
    for (std::size_t i = 0; i < 30; ++i) asked.key.push_back({.type = int8, .offset = i});
    for (std::size_t array = 1; array <= 11; ++array) {
      asked.key.push_back({.type = uint16, .descending = array % 2 == 0, .array = array});
      asked.payloads.push_back(2);
    }
    for (const std::string_view name : {"three", "largest"}) {
      check_both({.request = asked, .count = 3001, .distributions = {name}});
    }
  }

  TEST_CASE("128-bit keys and bit ranges across their words") {
    check_ties({.request = {.key = uint128}, .count = 6001});
    for (const bit_range bits : {bit_range{0, 90}, {60, 70}, {64, 128}, {3, 64}, {128, 128}}) {
      check_both({.request = {.key = uint128, .bits = bits},
                  .count = 3001,
                  .distributions = {"few", "uniform"}});
    }
  }

  TEST_CASE("byte strings of any length compare as memcmp does") {
    for (const std::size_t length : {2U, 3U, 5U, 8U, 9U, 10U, 16U, 17U, 33U, 100U}) {
      const key text{.type = bytes, .offset = 1, .length = length, .descending = length % 2 == 1};
      check_ties({.request = {.key = text, .record_size = length + 2}, .count = 2501});
    }
  }

  TEST_CASE("ties that outlast any number of rounds are merged") {
    for (const std::string rounds : {"1", "3,wide.one_group=0", "1,wide.one_group=0", "12"}) {
      check_ties({.request = {.key = key{.type = bytes, .length = 90}}, .count = 5003},
                 "wide.rounds=" + rounds);
    }
  }

  TEST_CASE("the longest key is compared to its last byte") {
    Names pattern(CLSORT_MAX_KEY_BYTES / 8, "equal");
    pattern[3] = pattern[700] = "three";
    pattern.back() = "outlier";
    check({.request = {.key = key{.type = bytes, .length = CLSORT_MAX_KEY_BYTES}},
           .count = 301,
           .distributions = pattern});
  }

  TEST_CASE("ties of wide keys stop at the ends of segments") {
    const request asked{.key = key{.type = bytes, .length = 29}};
    check_ties({.request = asked, .count = 6001, .offsets = ragged_offsets(7, 5990, 200)});
    for (const std::uint64_t size : {3U, 9U, 100U, 2500U}) {
      Scenario scenario{.request = asked, .count = 6001};
      scenario.request.segment_size = size;
      check_ties(scenario);
    }
  }

  TEST_CASE("many wide keys") {
    const request asked{.key = key{.type = bytes, .length = 20}, .record_size = 100};
    check({.request = asked, .count = 100'003, .distributions = {"three", "zipf"}}, scaled_down);
    check({.request = asked, .count = 100'003, .distributions = {"equal", "pairs", "few"}});
  }
}

}  // namespace
}  // namespace clsort::test
