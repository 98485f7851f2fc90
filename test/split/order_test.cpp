#include "split/order.hpp"

#include <doctest/doctest.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>

namespace clsort::split {
namespace {

template <class Item>
std::array<const std::byte*, 1> arrays_of(const std::vector<Item>& items) {
  return {std::as_bytes(std::span(items)).data()};
}

template <class Item>
Order order_of(const clsort_key& key, std::optional<Range> bits = {}) {
  return {std::array{key}, std::array{sizeof(Item)}, bits};
}

template <class Item>
std::vector<std::uint64_t> code_of(const Order& order, const Item& item) {
  std::vector<std::uint64_t> code(order.code_words());
  order.encode(arrays_of(std::vector{item}), 0, code);
  return code;
}

template <class Item, class Less>
void check_all_pairs(const Order& order, const std::vector<Item>& items, Less less) {
  for (std::size_t a = 0; a < items.size(); ++a) {
    for (std::size_t b = 0; b < items.size(); ++b) {
      INFO("items ", a, " and ", b);
      const auto relation = order.compare(arrays_of(items), a, code_of(order, items[b]));
      REQUIRE(std::is_lt(relation) == less(items[a], items[b]));
      REQUIRE(std::is_gt(relation) == less(items[b], items[a]));
    }
  }
}

template <class Number>
void check_numbers(clsort_type type) {
  using limits = std::numeric_limits<Number>;
  std::vector<Number> items{0, 1, 2, static_cast<Number>(-1), limits::lowest(), limits::max()};
  if constexpr (limits::is_iec559) {
    for (const Number special : {Number{0}, limits::denorm_min(), limits::infinity(),
                                 limits::quiet_NaN(), limits::signaling_NaN()}) {
      items.insert(items.end(), {special, -special});
    }
  }
  const auto nan_last = [](Number a, Number b) { return !std::isnan(a) && std::isnan(b); };
  check_all_pairs(order_of<Number>({type, 0, 0, 0, 0}), items,
                  [&](Number a, Number b) { return a < b || nan_last(a, b); });
  check_all_pairs(order_of<Number>({type, CLSORT_DESCENDING, 0, 0, 0}), items,
                  [&](Number a, Number b) { return a > b || nan_last(a, b); });
  check_all_pairs(order_of<Number>({type, CLSORT_TOTAL_ORDER, 0, 0, 0}), items,
                  [](Number a, Number b) { return std::is_lt(std::strong_order(a, b)); });
}

TEST_CASE("numbers order as in NumPy in both directions, or in totalOrder") {
  check_numbers<std::uint8_t>(CLSORT_UINT8);
  check_numbers<std::int8_t>(CLSORT_INT8);
  check_numbers<std::int16_t>(CLSORT_INT16);
  check_numbers<std::int32_t>(CLSORT_INT32);
  check_numbers<std::uint64_t>(CLSORT_UINT64);
  check_numbers<std::int64_t>(CLSORT_INT64);
  check_numbers<float>(CLSORT_FLOAT32);
  check_numbers<double>(CLSORT_FLOAT64);
}

TEST_CASE("a bare float key tells all bit patterns apart, with -0 before +0 and NaNs last") {
  for (const auto& [type, infinity] :
       {std::pair<clsort_type, std::uint16_t>{CLSORT_FLOAT16, 0x7c00}, {CLSORT_BFLOAT16, 0x7f80}}) {
    const Order order =
        Order::of_sort(std::array{clsort_key{type, 0, 0, 0, 0}}, std::array{std::size_t{2}});
    std::vector<std::uint16_t> sorted(1 << 16);
    for (std::size_t bits = 0; bits < sorted.size(); ++bits) {
      sorted.at(code_of(order, static_cast<std::uint16_t>(bits))[0]) = bits & 0xffff;
    }
    std::vector<std::uint16_t> expected;
    const auto expect = [&](int bits) { expected.push_back(static_cast<std::uint16_t>(bits)); };
    for (int bits = 0x8000 + infinity; bits >= 0x8000; --bits) expect(bits);
    for (int bits = 0; bits < 0x8000; ++bits) expect(bits);
    for (int bits = 0xffff; bits > 0x8000 + infinity; --bits) expect(bits);
    CHECK(sorted == expected);
  }
}

TEST_CASE("zeros tie in a sort as soon as anything travels with the key") {
  const std::array key{clsort_key{CLSORT_FLOAT32, 0, 0, 0, 0}};
  const Order order = Order::of_sort(key, std::array<std::size_t, 2>{4, 1});
  CHECK(code_of(order, -0.0F) == code_of(order, 0.0F));
}

TEST_CASE("wide keys order by their bytes, words and bit ranges") {
  using Bytes = std::array<unsigned char, 19>;
  std::mt19937 random(1);
  std::vector<Bytes> items(60);
  for (Bytes& item : items) {
    for (int changes = 0; changes < 2; ++changes) item[random() % item.size()] = random() & 0xff;
  }
  const auto as_memcmp = [](std::size_t length) {
    return [=](const Bytes& a, const Bytes& b) { return std::memcmp(&a[1], &b[1], length) < 0; };
  };
  check_all_pairs(order_of<Bytes>({CLSORT_BYTES, 0, 1, 18, 0}), items, as_memcmp(18));
  check_all_pairs(order_of<Bytes>({CLSORT_BYTES, 0, 1, 3, 0}), items, as_memcmp(3));
  check_all_pairs(order_of<Bytes>({CLSORT_UINT128, CLSORT_BIG_ENDIAN, 1, 0, 0}), items,
                  as_memcmp(16));

  __extension__ using Wide = unsigned __int128;
  for (const Range bits : {Range{0, 128}, {5, 5}, {1, 64}, {60, 70}, {64, 128}, {127, 128}}) {
    const auto value = [&](const Bytes& item) {
      Wide key = 0;
      std::memcpy(&key, &item[2], sizeof key);
      return bits.size() == 0 ? 0 : key << (128 - bits.end) >> (128 - bits.size());
    };
    const Order order = order_of<Bytes>({CLSORT_UINT128, 0, 2, 0, 0}, bits);
    check_all_pairs(order, items,
                    [&](const Bytes& a, const Bytes& b) { return value(a) < value(b); });
    for (std::size_t i = 0; i < items.size(); ++i) {
      const auto expected = static_cast<std::uint64_t>(std::min<Wide>(value(items[i]), ~0ULL));
      REQUIRE(order.value(arrays_of(items), i) == expected);
    }
  }
}

TEST_CASE("a check names the first item out of order, by keys in several arrays") {
  const std::array keys{clsort_key{CLSORT_UINT16, 0, 0, 0, 1},
                        clsort_key{CLSORT_INT32, CLSORT_DESCENDING, 0, 0, 0}};
  const Order order(keys, std::array<std::size_t, 2>{4, 2});
  constexpr std::size_t count = 1100;
  std::vector<std::int32_t> minor(count);
  std::vector<std::uint16_t> major(count);
  for (std::size_t i = 0; i < count; ++i) {
    major[i] = (i / 100) & 0xffff;
    minor[i] = -static_cast<std::int32_t>(i % 100 / 2);
  }
  const std::array arrays{arrays_of(minor)[0], arrays_of(major)[0]};
  CHECK(!order.first_disorder(arrays, {0, count}));
  CHECK(!order.first_disorder(arrays, {0, 0}));

  major.back() = 0;
  CHECK(order.first_disorder(arrays, {0, count}) == count - 1);
  for (const std::size_t fault : {1025U, 513U, 512U, 1U}) {
    minor[fault] = 1;
    CHECK(order.first_disorder(arrays, {0, count}) == fault);
    CHECK(order.first_disorder(arrays, {fault, count}) != fault);
  }
}

}  // namespace
}  // namespace clsort::split
