// A short, seeded slice of what soak.cpp runs at length.
#include <cstdint>

#include "support/check.hpp"
#include "support/random_scenario.hpp"

namespace clsort::test {
namespace {

void check_family(const Family& family, std::uint64_t requests = 500) {
  for (std::uint64_t seed = 0; seed < requests; ++seed) {
    check(random_scenario(family, seed, 60'000), random_tuning(family, seed));
  }
}

TEST_SUITE("segments") {
  TEST_CASE("random requests on 32-bit keys with payloads") {
    check_family({.item_size = 4, .key_size = 4, .payload_size = 4});
  }
}

TEST_SUITE("records") {
  TEST_CASE("random requests on keys and arrays of any kind") { check_family({}); }
}

}  // namespace
}  // namespace clsort::test
