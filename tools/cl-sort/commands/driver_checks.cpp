#include "commands/driver_checks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <span>

#include "text.hpp"

namespace clsort::tool {
namespace {

using Words = std::vector<std::uint64_t>;

// Past a tile, past a bucket that fits in a cache, and no power of two.
constexpr std::array<std::size_t, 4> counts{1, 1000, 70'001, 600'011};
constexpr std::size_t largest_bitonic = 70'001;

struct Distribution {
  const char* name;
  std::uint64_t (*draw)(std::mt19937_64&);
};

constexpr std::array<Distribution, 3> distributions{{
    {"uniform", [](std::mt19937_64& random) -> std::uint64_t { return random(); }},
    {"skewed",
     [](std::mt19937_64& random) -> std::uint64_t {
       const std::uint64_t word = random();
       return word >> random() % 64;
     }},
    {"five distinct",
     [](std::mt19937_64& random) -> std::uint64_t {
       constexpr std::array<std::uint64_t, 5> values{0, 1U << 31, 0x7fc00000, 1ULL << 63, ~0ULL};
       return values[random() % values.size()];
     }},
}};

struct Trial {
  const context& device;
  clsort::options how;
  const Words& words;

  template <class Number>
  [[nodiscard]] std::vector<Number> numbers() const {
    std::vector<Number> low_bytes(words.size());
    for (std::size_t i = 0; i < words.size(); ++i) {
      std::memcpy(&low_bytes[i], &words[i], sizeof(Number));
    }
    return low_bytes;
  }
};

template <class Item, class Before = std::less<>>
std::vector<std::uint32_t> stable_order(const std::vector<Item>& items, Before before = {},
                                        std::size_t segment_size = SIZE_MAX / 2) {
  std::vector<std::uint32_t> order(items.size());
  std::ranges::iota(order, 0U);
  for (std::size_t first = 0; first < order.size(); first += segment_size) {
    std::ranges::stable_sort(
        std::span(order).subspan(first, std::min(segment_size, order.size() - first)), before,
        [&](std::uint32_t i) -> const Item& { return items[i]; });
  }
  return order;
}

template <class Item>
bool is_in_order(const std::vector<Item>& sorted, const std::vector<Item>& items,
                 const std::vector<std::uint32_t>& order) {
  return std::ranges::equal(sorted, order, {}, {}, [&](std::uint32_t i) { return items[i]; });
}

template <class Number>
bool sorts_keys(const Trial& trial) {
  const auto keys = trial.numbers<Number>();
  auto sorted = keys;
  clsort::sort(trial.device, sorted, trial.how);
  return is_in_order(sorted, keys, stable_order(keys));
}

bool sorts_pairs(const Trial& trial) {
  Words sorted = trial.words;
  std::vector<std::uint32_t> payloads(sorted.size());
  std::ranges::iota(payloads, 0U);
  sort_by_key(trial.device, trial.how, sorted, payloads);
  return payloads == stable_order(trial.words) && is_in_order(sorted, trial.words, payloads);
}

bool orders_falling(const Trial& trial, const std::vector<float>& keys) {
  clsort::options how = trial.how;
  how.descending = true;
  return argsort<std::uint32_t>(trial.device, keys, how) ==
         stable_order(keys,
                      [](float a, float b) { return std::isnan(b) ? !std::isnan(a) : a > b; });
}

// As bit patterns and as values, which are spread very differently.
bool orders_floats(const Trial& trial) {
  const auto integers = trial.numbers<std::int32_t>();
  return orders_falling(trial, trial.numbers<float>()) &&
         orders_falling(trial, {integers.begin(), integers.end()});
}

bool orders_segments(const Trial& trial) {
  clsort::options how = trial.how;
  how.segment_size = 777;
  return argsort<std::uint32_t>(trial.device, trial.words, how) ==
         stable_order(trial.words, std::less(), how.segment_size);
}

bool searches(const Trial& trial) {
  const auto queries = trial.numbers<std::int32_t>();
  auto items = queries;
  std::ranges::sort(items);
  return std::ranges::equal(searchsorted<std::uint32_t>(trial.device, items, queries), queries, {},
                            {}, [&](std::int32_t query) {
                              const auto place = std::ranges::lower_bound(items, query);
                              return static_cast<std::uint32_t>(place - items.begin());
                            });
}

bool sorts_records(const Trial& trial) {
  using Record = std::array<std::uint64_t, 3>;
  constexpr std::size_t key_size = 13;
  std::vector<Record> records;
  for (const std::uint64_t word : trial.words) {
    records.push_back({word >> 56, trial.words[records.size() / 2], records.size()});
  }
  auto sorted = records;
  clsort::options how = trial.how;
  how.key = key{bytes, 0, key_size};
  clsort::sort(trial.device, sorted, how);
  return is_in_order(sorted, records, stable_order(records, [](const Record& a, const Record& b) {
                       return std::memcmp(a.data(), b.data(), key_size) < 0;
                     }));
}

using Test = bool (*)(const Trial&);

void try_all_inputs(const context& device, algorithm chosen, Test test) {
  for (const std::size_t count : counts) {
    if (chosen == algorithm::bitonic && count > largest_bitonic) break;
    for (const auto& [name, draw] : distributions) {
      std::mt19937_64 random(count);
      Words words(count);
      for (std::uint64_t& word : words) word = draw(random);
      const std::string input = fmt::format("{} keys, {}", grouped(count), name);
      try {
        if (!test({device, {.algorithm = chosen}, words})) fail("wrong result for {}", input);
      } catch (const error& failure) {
        fail("{}: {}", input, failure.what());
      }
    }
  }
}

// On PoCL, saving a program takes as long as compiling it, so these take only the cache's tuning.
DriverCheck uncached(const std::string& name, algorithm chosen, Test test) {
  return {name, [=](context_options options) {
            options.tuning = context(options).tuning();
            options.cache_dir = "";
            try_all_inputs(context(options), chosen, test);
          }};
}

// The first context saves its program, unless it finds it, and the second loads it.
void check_cached_program(const context_options& options) {
  for (int i = 0; i < 2; ++i) {
    try_all_inputs(context(options), algorithm::bitonic, sorts_keys<std::int32_t>);
  }
}

}  // namespace

std::vector<DriverCheck> driver_checks() {
  std::vector<DriverCheck> checks;
  for (const auto& [name, test] :
       {std::pair<std::string, Test>{"int32 keys", sorts_keys<std::int32_t>},
        {"uint64 keys", sorts_keys<std::uint64_t>},
        {"uint64 keys with payloads", sorts_pairs},
        {"float32 argsort, descending", orders_floats},
        {"records with a 13-byte key", sorts_records},
        {"segments", orders_segments}}) {
    checks.push_back(uncached(name + ", bitonic", algorithm::bitonic, test));
    checks.push_back(uncached(name + ", radix", algorithm::radix, test));
  }
  checks.push_back(uncached("search", algorithm::automatic, searches));
  checks.push_back({"a cached program", check_cached_program});
  return checks;
}

}  // namespace clsort::tool
