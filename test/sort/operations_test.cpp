// What a simulation needs around its sort: many arrays, indices, starts and searches.
#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include "support/check.hpp"

namespace clsort::test {
namespace {

constexpr std::uint32_t some_arrays = 0x9d35'a6c9;

TEST_SUITE("operations") {
  TEST_CASE("arrays of any item size follow the keys in place or apart") {
    request asked{.key = uint32};
    for (std::size_t size = 1; size <= 36; ++size) asked.payloads.push_back(size);
    asked.payloads.insert(asked.payloads.end(), {48, 64, 100, 129, 1000});
    for (const std::uint32_t apart : {0U, some_arrays, all_arrays}) {
      for (const std::size_t margin : {0U, 1U}) {
        Scenario scenario{.request = asked, .count = 5003, .apart = apart, .margin = margin};
        check_both(scenario);
        scenario.home = Home::device;
        check(scenario, scaled_down);
      }
    }
  }

  TEST_CASE("items far larger than a tile") {
    check({.request = {.key = uint32, .payloads = {300'001, 1 << 20}}, .count = 9, .apart = 2});
  }

  TEST_CASE("a particle step reorders its arrays and finds the inverse and the starts") {
    const request step{.key = uint32,
                       .bits = 18,
                       .payloads = {4, 16, 16, 16, 16, 8, 8, 4, 4, 4, 4, 4},
                       .index_size = 4,
                       .key_limit = 1 << 18,
                       .with_inverse = true,
                       .with_starts = true,
                       .max_count = 60'000};
    for (const std::uint64_t count : {0U, 1U, 6'001U, 60'000U}) {
      check_both({.request = step,
                  .count = count,
                  .distributions = {"cells"},
                  .home = Home::device,
                  .apart = some_arrays,
                  .device_count_size = 4});
    }
  }

  TEST_CASE("argsort leaves the keys alone and writes indices and their inverse of either width") {
    for (const key_list& keys : {key_list(int32), key_list(uint64), key_list(key{float32, 2})}) {
      for (const std::size_t index_size : {4U, 8U}) {
        for (const operation what : {operation::argsort, operation::sort}) {
          Scenario scenario{.request = {.operation = what, .key = keys, .index_size = index_size},
                            .count = 7001,
                            .distributions = {"pairs"}};
          scenario.request.with_indices = true;
          check_both(scenario);
          scenario.request.with_inverse = true;
          scenario.offsets = ragged_offsets(10, 6990, 300);
          check_both(scenario);
          scenario.request.one_based = true;
          check_both(scenario);
        }
      }
    }
  }

  TEST_CASE("an empty bit range copies the arrays and numbers them as they are") {
    check({.request = {.key = uint32,
                       .bits = {{5, 5}},
                       .payloads = {3, 8},
                       .key_limit = 4,
                       .with_indices = true,
                       .with_inverse = true,
                       .with_starts = true},
           .count = 5003,
           .apart = 3});
  }

  TEST_CASE("gather follows any indices") {
    for (const std::size_t index_size : {4U, 8U}) {
      for (const std::uint64_t count : {0U, 1U, 9001U}) {
        Scenario scenario{.request = {.operation = operation::gather,
                                      .record_size = 12,
                                      .payloads = {1, 4, 8, 16},
                                      .index_size = index_size},
                          .count = count,
                          .apart = some_arrays};
        check(scenario);
        scenario.offsets = ragged_offsets(count / 4, count / 2, 100);
        check(scenario);
      }
    }
  }

  TEST_CASE("starts count the keys below each key whether it occurs or not") {
    const std::vector<request> requests{{.key = uint32},
                                        {.key = uint32, .bits = {{2, 9}}, .payloads = {4}},
                                        {.operation = operation::argsort, .key = uint64},
                                        {.key = key{uint16, 3}, .record_size = 12},
                                        {.key = uint128},
                                        {.key = uint128, .bits = {{58, 70}}}};
    for (request asked : requests) {
      asked.with_starts = true;
      for (const std::uint64_t key_limit : {0U, 1U, 500U, 70'000U}) {
        asked.key_limit = key_limit;
        asked.index_size = key_limit == 500 ? 4 : 8;
        for (const std::string_view name : {"small", "any-length", "falling-ties"}) {
          check({.request = asked, .count = 5003, .distributions = {name, "any-length"}});
        }
      }
    }
  }

  TEST_CASE("searches find both ends of each query's ties") {
    const std::vector<request> requests{
        {.key = uint32},
        {.key = int64, .descending = true},
        {.key = float32},
        {.key = key{.type = float16, .offset = 1, .big_endian = true}},
        {.key = uint64, .bits = {{3, 11}}},
        {.key = uint64, .bits = {{3, 3}}},
        {.key = key{.type = bytes, .length = 21}},
        {.key = {{.type = int8, .offset = 8}, {.type = float64, .descending = true}}}};
    for (request asked : requests) {
      for (const operation side : {operation::search_left, operation::search_right}) {
        asked.operation = side;
        asked.index_size = side == operation::search_left ? 4 : 8;
        for (const std::uint64_t count : {0U, 1U, 2U, 1024U, 3001U}) {
          for (const std::string_view name : {"uniform", "extremes"}) {
            check({.request = asked, .count = count, .distributions = {name}, .query_count = 701});
          }
        }
      }
    }
  }

  TEST_CASE("searches of few and of many queries among few and many items") {
    Scenario scenario;
    for (const key& field :
         {key{.type = uint32}, key{.type = int64}, key{.type = bytes, .length = 11}}) {
      scenario.request.key = field;
      // Beside the sizes at which the CPU shape's tree gains a level, or skips items.
      for (const std::uint64_t count : {63U, 64U, 511U, 512U, 1023U, 1024U, 16'384U, 70'001U}) {
        for (const std::uint64_t query_count : {1U, 65U, 17'001U}) {
          scenario.count = count;
          scenario.query_count = query_count;
          scenario.request.operation =
              ++scenario.seed % 2 == 0 ? operation::search_left : operation::search_right;
          scenario.distributions = {scenario.seed % 5 == 0 ? "largest" : "pairs"};
          check(scenario);
        }
      }
    }
  }

  TEST_CASE_TEMPLATE("a search among items that are not sorted gives places inside them", Number,
                     std::int32_t, std::int64_t) {
    std::mt19937_64 random(1);
    std::vector<Number> items(20'011), queries(20'011);
    const auto draw = [&] { return static_cast<Number>(random()); };
    std::ranges::generate(items, draw);
    std::ranges::generate(queries, draw);
    for (const side ties : {side::left, side::right}) {
      const auto places = searchsorted<std::uint32_t>(context_with(), items, queries, ties);
      CHECK(std::ranges::max(places) <= items.size());
    }
  }

  TEST_CASE("a search takes keys up to its limit and refuses more") {
    Scenario scenario{.request = {.operation = operation::search_right},
                      .count = 3001,
                      .distributions = {"largest"},
                      .query_count = 701};
    key_list& keys = scenario.request.key;
    for (std::size_t i = 0; i < CLSORT_MAX_SEARCH_KEYS; ++i) {
      keys.push_back({.type = int8, .offset = i, .descending = i % 3 == 0});
    }
    check(scenario);
    keys.back().type = uint128;
    CHECK(fault_in(context_with(), scenario).starts_with("keys: a search takes at most 24"));
  }
}

}  // namespace
}  // namespace clsort::test
