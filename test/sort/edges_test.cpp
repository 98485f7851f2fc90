// Counts at which a tile fills or the plan changes. They are read from the printed plans, so they
// follow the device and its tuning.
#include <cstdint>
#include <set>
#include <sstream>
#include <string>

#include "support/check.hpp"

namespace clsort::test {
namespace {

using Counts = std::set<std::uint64_t>;

std::string plan_for(const context& ctx, request asked, std::uint64_t count) {
  asked.max_count = count;
  const std::string text = explain(ctx, asked);
  return text.substr(0, text.rfind("scratch:"));
}

std::string without_numbers(std::string text) {
  std::erase_if(text, [](char c) { return (c >= '0' && c <= '9') || c == ',' || c == ' '; });
  return text;
}

// Every number in a plan, and the products of those such as "256 x 23".
void add_sizes_in(std::string text, Counts& sizes) {
  std::erase(text, ',');
  std::istringstream words(text.substr(text.find('\n')));
  std::uint64_t factor = 1, last = 1;
  for (std::string word; words >> word; factor = word == "x" ? last : 1) {
    if (word.find_first_not_of("0123456789") != std::string::npos) continue;
    last = std::stoull(word);
    sizes.insert({factor * last, 2 * factor * last});
  }
}

Counts edges_up_to(std::uint64_t most, const context& ctx, const request& asked) {
  const auto steps_for = [&](std::uint64_t count) {
    return without_numbers(plan_for(ctx, asked, count));
  };
  Counts sizes;
  for (std::uint64_t power = 1; power < most; power *= 2) {
    sizes.insert(power);
    add_sizes_in(plan_for(ctx, asked, power), sizes);
    std::uint64_t same = power, changed = 2 * power;
    if (steps_for(same) == steps_for(changed)) continue;
    while (changed - same > 1) {
      const std::uint64_t middle = (same + changed) / 2;
      (steps_for(middle) == steps_for(power) ? same : changed) = middle;
    }
    sizes.insert(same);
  }
  Counts edges;
  for (const std::uint64_t size : sizes) {
    if (size > 0 && size <= most) edges.insert({size - 1, size, size + 1});
  }
  return edges;
}

void check_edges(request asked, std::string_view distribution) {
  for (const algorithm chosen : {algorithm::automatic, algorithm::bitonic, algorithm::radix}) {
    asked.algorithm = chosen;
    const std::uint64_t most = chosen == algorithm::radix ? 70'000 : 17'000;
    for (const std::uint64_t count : edges_up_to(most, context_with(), asked)) {
      check({.request = asked, .count = count, .distributions = {distribution}, .seed = count});
    }
  }
}

TEST_SUITE("32-bit") {
  TEST_CASE("every count up to 300") {
    for (std::uint64_t count = 0; count <= 300; ++count) {
      check_both({.request = {.key = uint32}, .count = count, .seed = count});
      check_both({.request = {.key = int32, .payloads = {4}},
                  .count = count,
                  .distributions = {"extremes"},
                  .seed = count});
    }
  }

  TEST_CASE("counts beside every tile and crossover with 32-bit keys") {
    check_edges({.key = uint32}, "uniform");
    check_edges({.key = uint32, .payloads = {4}}, "largest");
  }

  TEST_CASE("counts beside every tile in a plan for far more") {
    const request asked{.key = uint32, .payloads = {4}, .max_count = 70'000};
    for (const std::uint64_t count : edges_up_to(10'000, context_with(), asked)) {
      check({.request = asked, .count = count, .home = Home::device, .device_count_size = 4});
    }
  }
}

TEST_SUITE("64-bit") {
  TEST_CASE("counts beside every tile and crossover with 64-bit keys") {
    check_edges({.key = uint64, .payloads = {4}}, "pairs");
  }
}

TEST_SUITE("floats") {
  TEST_CASE("zeros and NaNs take one order on both sides of every crossover") {
    check_edges({.key = float32}, "extremes");
    check_edges({.key = float32, .descending = true, .payloads = {4}}, "extremes");
  }
}

TEST_SUITE("segments") {
  TEST_CASE("equal segments of sizes beside every tile and crossover") {
    request asked{.key = uint32, .payloads = {4}};
    for (const std::uint64_t size : edges_up_to(7000, context_with(), asked)) {
      asked.segment_size = size;
      check_both({.request = asked, .count = 3 * size + 1500, .distributions = {"pairs"}});
    }
  }
}

}  // namespace
}  // namespace clsort::test
