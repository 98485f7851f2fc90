// The calls of the C++ interface on ranges pass on what they are given.
#include <array>

#include "fixtures.hpp"

namespace clsort::test {
namespace {

static_assert(type_of<std::int16_t>() == int16 && type_of<unsigned long long>() == uint64);
static_assert(type_of<double>() == float64 && !type_of<long double>() && !type_of<Pairs>());

Words order_of(const Words& keys, const options& how = {}) {
  return argsort<std::uint32_t>(shared_context(), keys, how);
}

TEST_CASE("options reach the sort") {
  const Words keys{0x21, 0x12, 0x21, 0x03, 0x30};
  CHECK(order_of(keys) == Words{3, 1, 0, 2, 4});
  CHECK(order_of(keys, {.descending = true}) == Words{4, 0, 2, 1, 3});
  CHECK(order_of(keys, {.key = key{.type = uint32, .descending = true}, .descending = true}) ==
        order_of(keys));
  CHECK(order_of(keys, {.bits = 4}) == Words{4, 0, 2, 1, 3});
  CHECK(order_of(keys, {.bits = bit_range(4, 5)}) == Words{0, 2, 3, 1, 4});
  CHECK(order_of(keys, {.segment_size = 2}) == Words{1, 0, 3, 2, 4});
  const std::array offsets{1, 1, 4};
  CHECK(order_of(keys, {.segments = offsets}) == Words{0, 3, 1, 2, 4});
  CHECK(order_of({}).empty());
}

TEST_CASE("gather reorders each range") {
  Words first{10, 11, 12};
  std::array second{20.0F, 21.0F, 22.0F};
  gather(shared_context(), Words{2, 0, 1}, first, second);
  CHECK(first == Words{12, 10, 11});
  CHECK(second == std::array{22.0F, 20.0F, 21.0F});
}

TEST_CASE("searchsorted finds either side of the ties") {
  const Words sorted{1, 3, 3, 7};
  const Words queries{3, 0, 9};
  CHECK(searchsorted<std::uint32_t>(shared_context(), sorted, queries) == Words{1, 0, 4});
  CHECK(searchsorted<std::uint32_t>(shared_context(), sorted, queries, side::right) ==
        Words{3, 0, 4});
}

}  // namespace
}  // namespace clsort::test
