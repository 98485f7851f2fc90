#include "split/slabs.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>
#include <stdexcept>

#include "split/slabs_in_place.hpp"

namespace clsort::split {
namespace {

struct Item {
  std::uint32_t key = 0;
  std::uint32_t serial = 0;
  bool operator==(const Item&) const = default;
};
using Run = std::vector<Item>;

Order by_key() {
  return {std::array{clsort_key{CLSORT_UINT32, 0, 0, 0, 0}}, std::array{sizeof(Item)}};
}

std::array<const std::byte*, 1> arrays_of(std::span<const Item> items) {
  return {std::as_bytes(items).data()};
}

std::vector<Run> slabs_of(const std::vector<Run>& runs, std::uint64_t stride,
                          std::uint64_t capacity) {
  const Order order = by_key();
  std::vector<RunSamples> samples;
  for (const Run& run : runs) {
    const std::size_t half = run.size() / 2;
    samples.emplace_back(stride).append(order, arrays_of(run), half);
    samples.back().append(order, arrays_of(std::span(run).subspan(half)), run.size() - half);
  }
  std::vector<Run> slabs;
  for (SlabCutter cutter(order, samples, capacity); cutter.next();) {
    Run& slab = slabs.emplace_back();
    std::uint64_t in_reach = 0;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      const auto items =
          std::span(runs[run]).subspan(cutter.reach(run).begin, cutter.reach(run).size());
      const auto kept = items.first(cutter.cut(run, arrays_of(items)));
      slab.append_range(kept);
      in_reach += items.size();
    }
    REQUIRE(!slab.empty());
    REQUIRE(in_reach <= capacity);
  }
  return slabs;
}

TEST_CASE("slabs are bounded, and sorted one by one give the stable order") {
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const std::uint64_t distinct = std::array{1U, 3U, 50U, ~0U}[seed % 4];
    std::vector<Run> runs(random() % 9);
    Run expected;
    for (Run& run : runs) {
      run.resize(random() % 4 == 0 ? random() % 2 : random() % 400);
      for (Item& item : run) {
        item = {static_cast<std::uint32_t>(random() % distinct),
                static_cast<std::uint32_t>(expected.size())};
        expected.push_back(item);
      }
      std::ranges::stable_sort(run, {}, &Item::key);
    }
    std::ranges::stable_sort(expected, {}, &Item::key);

    const std::uint64_t stride = 1 + random() % 20;
    const std::uint64_t least_capacity = runs.size() * (stride - 1) + 1;
    Run joined;
    for (Run& slab :
         slabs_of(runs, stride, least_capacity + (seed % 3 == 0 ? 0 : random() % 500))) {
      std::ranges::stable_sort(slab, {}, &Item::key);
      joined.append_range(slab);
    }
    REQUIRE(joined == expected);
  }
}

TEST_CASE("slabs are nearly full, even when all keys are equal") {
  const std::vector<Run> runs(8, Run(1000));
  const std::vector<Run> slabs = slabs_of(runs, stride_for(1000, runs.size()), 1000);
  for (std::size_t i = 0; i + 1 < slabs.size(); ++i) CHECK(slabs[i].size() >= 875);
}

TEST_CASE("samples too sparse to bound a slab are refused") {
  CHECK_THROWS_AS(slabs_of(std::vector<Run>(4, Run(100)), 26, 100), std::invalid_argument);
}

// Returns how many items were evicted.
std::uint64_t sort_in_place(Run& items, std::uint64_t run_size, std::uint64_t capacity) {
  for (std::uint64_t begin = 0; begin < items.size(); begin += run_size) {
    const std::uint64_t size = std::min(run_size, items.size() - begin);
    std::ranges::stable_sort(std::span(items).subspan(begin, size), {}, &Item::key);
  }
  std::uint64_t evicted = 0;
  SlabsInPlace slabs(by_key(), arrays_of(items), std::array{sizeof(Item)}, items.size(), run_size,
                     capacity);
  while (const auto slab = slabs.next()) {
    REQUIRE(slab->places.size() <= capacity);
    Run joined(slab->places.size());
    for (const Move& move : slab->pieces) {
      std::copy_n(&items[move.from], move.count, &joined[move.to]);
    }
    for (const Move& move : slab->evictions) {
      std::copy_n(&items[move.from], move.count, &items[move.to]);
      evicted += move.count;
    }
    std::ranges::stable_sort(joined, {}, &Item::key);
    std::ranges::copy(joined, &items[slab->places.begin]);
  }
  return evicted;
}

Run numbered(std::size_t count, auto key) {
  Run items;
  for (std::uint32_t i = 0; i < count; ++i)
    items.push_back({static_cast<std::uint32_t>(key(i)), i});
  return items;
}

TEST_CASE("slabs written over their runs give the stable order") {
  for (std::uint32_t seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    Run items = numbered(random() % 2000, [&](std::uint64_t i) {
      const std::uint64_t any = random();
      return std::array{any, any % 3, i, ~i / 4, i + any % 300}[seed % 5];
    });
    Run expected = items;
    std::ranges::stable_sort(expected, {}, &Item::key);
    const std::uint64_t run_size = 20 + random() % 500;
    sort_in_place(items, run_size, 1 + random() % 500);
    REQUIRE(items == expected);
  }
}

TEST_CASE("slabs in place evict about half of random items, and none of sorted ones") {
  std::mt19937 random(1);
  Run items = numbered(80000, [&](auto) { return random(); });
  CHECK(sort_in_place(items, 10000, 10000) < 44000);
  CHECK(sort_in_place(items, 10000, 10000) == 0);
}

}  // namespace
}  // namespace clsort::split
