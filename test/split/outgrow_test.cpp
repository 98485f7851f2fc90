// A request must write the same bytes under a small memory_limit as without one.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <clsort/clsort.hpp>
#include <cmath>
#include <cstring>
#include <numeric>
#include <optional>
#include <random>

#include "support/carry_out.hpp"
#include "support/random_scenario.hpp"
#include "support/resident.hpp"

namespace clsort {
namespace {

using Bytes = std::vector<std::byte>;
using Random = std::mt19937_64;

const context& roomy() {
  static const context only;
  return only;
}

template <class Item>
Bytes bytes_of(std::size_t count, auto make) {
  Bytes all(count * sizeof(Item));
  for (std::size_t i = 0; i < count; ++i) {
    const auto item = static_cast<Item>(make(i));
    std::memcpy(&all[i * sizeof item], &item, sizeof item);
  }
  return all;
}

// Outputs start as a pattern, so that a stray write shows.
Bytes blank(std::size_t size) { return Bytes(size, std::byte{0xa5}); }

// All the memory of one call. An empty vector is an argument that is not given.
struct Memory {
  std::uint64_t count = 0;
  std::vector<Bytes> sources{};
  std::vector<Bytes> destinations{};  // none to work in place
  Bytes offsets{}, indices{}, inverse{}, starts{}, queries{};
  bool operator==(const Memory&) const = default;
};

Memory after(const context& ctx, const request& asked, Memory memory) {
  const auto given = [](Bytes& bytes) { return bytes.empty() ? nullptr : bytes.data(); };
  std::vector<host_array> arrays;
  for (std::size_t a = 0; a < memory.sources.size(); ++a) {
    Bytes& destination = memory.destinations.empty() ? memory.sources[a] : memory.destinations[a];
    arrays.emplace_back(memory.sources[a].data(), destination.data());
  }
  run(ctx, asked,
      {.keys = arrays[0],
       .payloads = {arrays.begin() + 1, arrays.end()},
       .count = memory.count,
       .offsets = given(memory.offsets),
       .segment_count = std::max<std::size_t>(memory.offsets.size() / asked.offset_size, 1) - 1,
       .indices = given(memory.indices),
       .inverse = given(memory.inverse),
       .starts = given(memory.starts),
       .queries = given(memory.queries),
       .query_count = memory.queries.size() * memory.count / memory.sources[0].size()});
  return memory;
}

// Each limit is below the size of the first array alone, and the device either uses the host's
// memory or, as a discrete GPU does, copies: by the driver, or through pinned chunks.
void check_same_in_parts(const request& asked, Memory memory) {
  static const std::array cramped{
      context({.memory_limit = 36000}),
      context({.tuning = "copy_host_arrays=1", .memory_limit = 30000}),
      context({.tuning = "copy_host_arrays=1,staging_chunk=1024", .memory_limit = 33000})};
  REQUIRE(memory.sources[0].size() > 36000);
  for (const bool in_place : {true, false}) {
    CAPTURE(in_place);
    const Memory expected = after(roomy(), asked, memory);
    REQUIRE(expected != memory);
    for (const context& ctx : cramped) CHECK(after(ctx, asked, memory) == expected);
    for (const Bytes& source : memory.sources) memory.destinations.push_back(blank(source.size()));
  }
}

constexpr std::size_t count = 10007;

Bytes keys_below(std::uint32_t limit, Random& random) {
  return bytes_of<std::uint32_t>(count, [&](auto) { return random() % limit; });
}

Bytes serials() { return bytes_of<std::uint32_t>(count, std::identity{}); }

// Empty, short and long segments, which leave items out at both ends.
Bytes ragged_offsets(Random& random) {
  std::vector<std::uint32_t> offsets{5, 5, 5};
  while (offsets.back() < 2000) offsets.push_back(offsets.back() + (random() & 7));
  offsets.resize(offsets.size() + 5000, offsets.back());
  for (const std::uint32_t end : {7000U, 7000U, 7001U, 7400U, 10000U}) offsets.push_back(end);
  return bytes_of<std::uint32_t>(offsets.size(), [&](auto i) { return offsets[i]; });
}

TEST_CASE("pairs in parts get the stable order, at any number of parts") {
  for (const std::uint64_t limit : {3000U, 20000U, 150000U}) {
    const context ctx({.memory_limit = limit});
    for (const std::uint32_t distinct : {1U, 3U, 1000U, ~0U}) {
      INFO("limit ", limit, ", ", distinct, " distinct keys");
      Random random(distinct);
      std::vector<std::uint32_t> input(2 * count);
      for (std::uint32_t& key : input) key = static_cast<std::uint32_t>(random() % distinct);
      std::vector<std::uint32_t> order(input.size());
      std::ranges::iota(order, 0);
      auto keys = input;
      auto payload = order;
      sort_by_key(ctx, keys, payload);
      std::ranges::stable_sort(order, {}, [&](auto i) { return input[i]; });
      REQUIRE(payload == order);
      REQUIRE(std::ranges::equal(keys, order, {}, {}, [&](auto i) { return input[i]; }));
    }
  }
}

TEST_CASE("runs that are in order but for one item are still merged") {
  for (const std::size_t stray : {std::size_t{0}, count / 2, count - 1}) {
    const auto key = [&](std::size_t i) { return i == stray ? count / 4 : i; };
    check_same_in_parts({.key = uint32, .payloads = {4}},
                        {count, {bytes_of<std::uint32_t>(count, key), serials()}});
  }
}

TEST_CASE("zeros and NaNs are cut as the device orders them, bare or not") {
  Random random(1);
  constexpr std::array<std::uint32_t, 5> magnitudes{0, 0x3f800000, 0x7f800000, 0x7f800001,
                                                    ~0U >> 1};
  const Bytes keys = bytes_of<std::uint32_t>(
      count, [&](auto) { return magnitudes[random() % 5] | (random() & 0x80000000); });
  for (const key field : {key{.type = float32}, key{.type = float32, .descending = true},
                          key{.type = float32, .descending = true, .total_order = true}}) {
    check_same_in_parts({.key = field}, {count, {keys}});
    check_same_in_parts({.key = field, .payloads = {4}}, {count, {keys, serials()}});
  }
  check_same_in_parts({.key = float32},
                      {.count = count, .sources = {keys}, .indices = blank(8 * count)});
}

TEST_CASE("records sort in parts by keys in several arrays") {
  Random random(2);
  const Bytes records =
      bytes_of<std::uint8_t>(13 * count, [&](auto) { return random() % 16 / 15; });
  const Bytes tags = bytes_of<std::uint8_t>(3 * count, [&](auto) { return random() & 0x80; });
  request asked{.key = {{.type = int16, .offset = 1, .big_endian = true, .array = 2},
                        {.type = bytes, .offset = 2, .length = 11, .descending = true}},
                .payloads = {4, 3}};
  check_same_in_parts(asked, {count, {records, serials(), tags}});
  asked.operation = operation::argsort;
  check_same_in_parts(
      asked, {.count = count, .sources = {records, serials(), tags}, .indices = blank(8 * count)});
}

TEST_CASE("indices, the inverse and starts span the parts") {
  Random random(3);
  for (const std::uint32_t key_limit : {0U, 40U, 30000U}) {
    CAPTURE(key_limit);
    request asked{.key = uint32, .bits = bit_range(2, 17), .index_size = 4, .key_limit = key_limit};
    Memory memory{.count = count,
                  .sources = {keys_below(key_limit == 40 ? 200 : 1 << 20, random)},
                  .starts = blank(4 * (key_limit + 1))};
    check_same_in_parts(asked, memory);
    memory.inverse = blank(4 * count);
    check_same_in_parts(asked, memory);
    memory.indices = blank(4 * count);
    asked.operation = operation::argsort;
    check_same_in_parts(asked, memory);
    asked.one_based = true;
    check_same_in_parts(asked, memory);
  }
}

TEST_CASE("segments go in batches, or in parts of their own") {
  Random random(4);
  request asked{.key = uint32, .offset_size = 4, .index_size = 4};
  Memory memory{.count = count,
                .sources = {keys_below(50, random)},
                .indices = blank(4 * count),
                .inverse = blank(4 * count)};
  for (const std::uint64_t size : {std::uint64_t{7}, std::uint64_t{4000}, ~std::uint64_t{0}}) {
    CAPTURE(size);
    asked.segment_size = size;
    check_same_in_parts(asked, memory);
  }
  asked.segment_size = 0;
  memory.offsets = ragged_offsets(random);
  check_same_in_parts(asked, memory);
}

TEST_CASE("a gather reaches across the whole array") {
  Random random(5);
  const request asked{.operation = operation::gather,
                      .record_size = 4,
                      .payloads = {5},
                      .offset_size = 4,
                      .index_size = 4};
  Memory memory{.count = count,
                .sources = {serials(), bytes_of<std::uint8_t>(5 * count, std::identity{})},
                .indices = keys_below(count, random)};
  check_same_in_parts(asked, memory);
  memory.offsets = ragged_offsets(random);
  check_same_in_parts(asked, memory);
}

TEST_CASE("a search finds either end of the ties, zeros of both signs among them") {
  const auto whole_number = [](std::size_t i) {
    return std::trunc(static_cast<float>(i) / 9 - 500);
  };
  const Memory memory{.count = count,
                      .sources = {bytes_of<float>(count, whole_number)},
                      .indices = blank(8 * 3000),
                      .queries = bytes_of<float>(3000, [](std::size_t i) {
                        return i == 0 ? NAN : static_cast<float>(i) / 2 - 700;
                      })};
  check_same_in_parts({.operation = operation::search_left, .key = float32}, memory);
  check_same_in_parts({.operation = operation::search_right, .key = float32}, memory);
}

TEST_CASE("arrays larger than one allocation are sorted in parts, with little more host memory") {
  Random random(6);
  std::vector<std::uint32_t> keys(1 << 23);
  std::vector<std::uint32_t> payload(keys.size());
  // Small chunks, or the memory pinned for a GPU would be most of the growth.
  const context ctx({.tuning = "largest_allocation=4000000,staging_chunk=32768"});
  std::optional<test::ResidentMemory> resident;
  for (const bool warm : {false, true}) {  // the compiler takes memory too
    std::ranges::generate(keys, [&] { return static_cast<std::uint32_t>(random()); });
    std::ranges::copy(keys, payload.begin());
    ctx.release_memory();
    if (warm) resident.emplace();
    sort_by_key(ctx, keys, payload);
    CHECK(std::ranges::is_sorted(keys));
    CHECK(keys == payload);
  }
  CHECK(resident->peak_growth() < 0.4 * 8 * static_cast<double>(keys.size()));
}

TEST_CASE("random requests of any kind, in parts") {
  const std::array cramped{context({.memory_limit = 100'000}),
                           context({.tuning = "copy_host_arrays=1", .memory_limit = 60'000}),
                           context({.tuning = "largest_allocation=50000"})};
  for (std::uint64_t seed = 0; seed < 900; ++seed) {
    test::Scenario scenario = test::random_scenario({}, seed, 400'000);
    if (scenario.home != test::Home::host) continue;
    const std::string fault = test::fault_in(cramped[seed % cramped.size()], scenario);
    REQUIRE_MESSAGE(fault.empty(), fault);
  }
}

TEST_CASE("a limit too small for one item is an error that leaves the input alone") {
  std::vector<std::uint32_t> keys{3, 1, 2};
  CHECK_THROWS_WITH_AS(sort(context({.memory_limit = 3}), keys), doctest::Contains("memory_limit"),
                       error);
  CHECK(keys == std::vector<std::uint32_t>{3, 1, 2});
}

TEST_CASE("more than 2^32 items are sorted in parts" * doctest::skip()) {
  std::vector<std::uint8_t> keys((std::uint64_t{1} << 32) + 1000003);
  std::array<std::uint64_t, 257> expected{};
  for (std::uint64_t i = 0; i < keys.size(); ++i) {
    keys[i] = static_cast<std::uint8_t>(i * 0x9e3779b97f4a7c15 >> 56);
    ++expected[keys[i] + 1U];
  }
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  std::array<std::uint64_t, 257> starts{};
  run(context({.memory_limit = 1 << 30}), {.key = uint8, .key_limit = 256},
      {.keys = keys.data(), .count = keys.size(), .starts = starts.data()});
  CHECK(starts == expected);
  CHECK(std::ranges::is_sorted(keys));
  for (std::size_t key = 0; key < 256; ++key) {
    CHECK(keys[expected[key]] == key);
    CHECK(keys[expected[key + 1] - 1] == key);
  }
}

}  // namespace
}  // namespace clsort
