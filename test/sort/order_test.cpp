// The ordering rules of docs/order.md, on cases small enough to read.
#include <climits>
#include <cstdint>
#include <numeric>
#include <vector>

#include "support/check.hpp"

namespace clsort::test {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t zero = 0, minus_zero = 0x80000000, one = 0x3f800000, minus_one = 0xbf800000,
                        infinity = 0x7f800000, minus_infinity = 0xff800000, nan = 0x7fc00001,
                        minus_nan = 0xffc00002;
const Words specials{minus_nan, zero, infinity, nan, minus_zero, one, minus_infinity, minus_one};

// Sorts with each algorithm, and returns where the items came from.
template <class Key>
Words origins_after_sorting(const std::vector<Key>& keys, options how) {
  std::vector<Words> results;
  for (const algorithm forced : both_algorithms) {
    how.algorithm = forced;
    std::vector<Key> sorted = keys;
    Words origins(keys.size());
    std::ranges::iota(origins, 0);
    sort_by_key(context_with(), how, sorted, origins);
    for (std::size_t i = 0; i < keys.size(); ++i) CHECK(sorted[i] == keys.at(origins[i]));
    results.push_back(origins);
  }
  CHECK(results[0] == results[1]);
  return results[0];
}

TEST_SUITE("32-bit") {
  TEST_CASE("descending keeps ties in input order and has no trouble with the least integer") {
    CHECK(origins_after_sorting<int>({0, INT_MIN, 5, 5}, {.descending = true}) ==
          Words{2, 3, 0, 1});
  }

  TEST_CASE("the largest key is not taken for padding") {
    CHECK(origins_after_sorting<std::uint32_t>({UINT_MAX, 7, UINT_MAX, 0, 7}, {}) ==
          Words{3, 1, 4, 0, 2});
  }
}

TEST_SUITE("floats") {
  TEST_CASE("infinities and NaNs are not taken for padding") {
    CHECK(origins_after_sorting(Words{nan, infinity, one, UINT_MAX, infinity}, {.key = float32}) ==
          Words{2, 1, 4, 0, 3});
  }

  TEST_CASE("zeros tie and NaNs tie and come last in both directions") {
    CHECK(origins_after_sorting(specials, {.key = float32}) == Words{6, 7, 1, 4, 5, 2, 0, 3});
    CHECK(origins_after_sorting(specials, {.key = float32, .descending = true}) ==
          Words{2, 5, 1, 4, 7, 6, 0, 3});
  }

  TEST_CASE("totalOrder tells every pattern apart") {
    const key total{.type = float32, .total_order = true};
    CHECK(origins_after_sorting(specials, {.key = total}) == Words{0, 6, 7, 4, 1, 5, 2, 3});
    CHECK(origins_after_sorting(specials, {.key = total, .descending = true}) ==
          Words{3, 2, 5, 1, 4, 7, 6, 0});
  }

  TEST_CASE("bare floats put minus zero below zero and NaNs in one order of their bits") {
    for (const algorithm forced : both_algorithms) {
      Words keys = specials;
      sort(context_with(), keys, {.key = float32, .algorithm = forced});
      CHECK(keys ==
            Words{minus_infinity, minus_one, minus_zero, zero, one, infinity, nan, minus_nan});
      sort(context_with(), keys, {.key = float32, .descending = true, .algorithm = forced});
      CHECK(keys ==
            Words{infinity, one, zero, minus_zero, minus_one, minus_infinity, minus_nan, nan});
    }
  }
}

TEST_SUITE("operations") {
  TEST_CASE("argsort and gather and searchsorted agree on a small case") {
    const context& ctx = context_with();
    std::vector<int> keys{30, -10, 20, -10};
    std::vector<char> letters{'a', 'b', 'c', 'd'};
    const Words order = argsort<std::uint32_t>(ctx, keys);
    CHECK(order == Words{1, 3, 2, 0});
    gather(ctx, order, keys, letters);
    CHECK(letters == std::vector{'b', 'd', 'c', 'a'});
    const std::vector<int> queries{-11, -10, 25, 30};
    CHECK(searchsorted<std::uint32_t>(ctx, keys, queries) == Words{0, 0, 3, 3});
    CHECK(searchsorted<std::uint32_t>(ctx, keys, queries, side::right) == Words{0, 2, 3, 4});
  }
}

}  // namespace
}  // namespace clsort::test
