// The CPU shape's sort in cache, whose loops depend on the count and on the width of a vector.
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/check.hpp"

namespace clsort::test {
namespace {

// Those that fill a table of the network, and those that need the next.
std::vector<std::uint64_t> counts_beside_tables() {
  std::vector<std::uint64_t> counts;
  for (std::uint64_t step = 8; step <= 8192; step *= 2) {
    for (std::uint64_t leaf = 5; leaf <= 8; ++leaf) {
      counts.insert(counts.end(), {leaf * step, leaf * step + 1});
    }
  }
  return counts;
}

void check_tables(request asked, std::string_view distribution) {
  asked.algorithm = algorithm::radix;
  for (const std::string lanes : {"8", "16"}) {
    for (const std::uint64_t count : counts_beside_tables()) {
      check({.request = asked, .count = count, .distributions = {distribution}, .seed = count},
            "cpu.capacity=65536,cpu.workers=1,cpu.lanes=" + lanes);
    }
  }
}

TEST_SUITE("network") {
  TEST_CASE("every height of table, up to the most that fits") {
    check_tables({.key = uint32}, "uniform");
    check_tables({.key = int16}, "uniform");
    check_tables({.key = uint64, .payloads = {4}}, "pairs");
  }

  TEST_CASE("only buckets that rise or fall throughout skip the network") {
    for (const std::string_view name :
         {"sorted", "reversed", "equal", "falling-ties", "one-fall", "one-rise"}) {
      check_tables({.key = uint32}, name);
      check_tables({.key = uint64, .payloads = {4}}, name);
    }
  }
}

}  // namespace
}  // namespace clsort::test
