// Every figure of the benchmark rests on its check of the result.
#include "check.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "distributions.hpp"

namespace clsort::bench {

TEST_CASE("the check passes a stable sort and nothing else") {
  const Layout layout{"u32+u32", CLSORT_UINT32, 4, {4, 4}};
  const Cell cell{"sort", &layout, std::ranges::find(distributions, "few", &Distribution::name),
                  1000};
  Input input;
  input.generate(cell, 1);
  HostArrays result;
  result.make_room(cell);
  result.copy(cell, input.arrays);
  CHECK_THROWS(check(cell, input, result, false));

  const auto* unsorted = input.arrays.data<std::uint32_t>(0);
  const std::span keys(result.data<std::uint32_t>(0), cell.count);
  const std::span positions(result.data<std::uint32_t>(1), cell.count);
  std::ranges::sort(positions, {}, [&](std::uint32_t i) { return std::pair(unsorted[i], i); });
  std::ranges::sort(keys);
  CHECK_NOTHROW(check(cell, input, result, true));

  REQUIRE(keys[0] == keys[1]);
  SUBCASE("a tie out of order") {
    std::swap(positions[0], positions[1]);
    CHECK_THROWS(check(cell, input, result, true));
    CHECK_NOTHROW(check(cell, input, result, false));
  }
  SUBCASE("an item repeated") {
    positions[0] = positions[1];
    CHECK_THROWS(check(cell, input, result, false));
  }
  SUBCASE("payloads that left their keys") {
    std::swap(positions.front(), positions.back());
    CHECK_THROWS(check(cell, input, result, false));
  }
}

}  // namespace clsort::bench
