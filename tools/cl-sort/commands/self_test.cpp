// --self-test: sorts known data on the user's driver, and compares with std::stable_sort.
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <bit>
#include <clsort/clsort.hpp>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <span>

#include "commands/commands.hpp"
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
  std::iota(order.begin(), order.end(), 0U);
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
  std::iota(payloads.begin(), payloads.end(), 0U);
  sort_by_key(trial.device, trial.how, sorted, payloads);
  return payloads == stable_order(trial.words) && is_in_order(sorted, trial.words, payloads);
}

bool orders_floats(const Trial& trial) {
  const auto keys = trial.numbers<float>();
  clsort::options how = trial.how;
  how.descending = true;
  return argsort<std::uint32_t>(trial.device, keys, how) ==
         stable_order(keys,
                      [](float a, float b) { return std::isnan(b) ? !std::isnan(a) : a > b; });
}

bool orders_segments(const Trial& trial) {
  clsort::options how = trial.how;
  how.segment_size = 777;
  return argsort<std::uint32_t>(trial.device, trial.words, how) ==
         stable_order(trial.words, std::less(), how.segment_size);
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

// Empty if there is none.
std::string first_fault(const context& device, algorithm chosen, Test test) {
  for (const std::size_t count : counts) {
    if (chosen == algorithm::bitonic && count > largest_bitonic) break;
    for (const auto& [name, draw] : distributions) {
      std::mt19937_64 random(count);
      Words words(count);
      for (std::uint64_t& word : words) word = draw(random);
      const std::string input = fmt::format("{} keys, {}", grouped(count), name);
      try {
        if (!test({device, {.algorithm = chosen}, words})) return "wrong order of " + input;
      } catch (const error& failure) {
        return input + ": " + failure.what();
      }
    }
  }
  return {};
}

void print_setting(const context& device) {
  utsname system{};
  uname(&system);
  print(fmt::format("clsort {} on {} {} {}\ndevice: {}\n", clsort_version(), system.sysname,
                    system.release, system.machine, describe(device.device())));
  for (const char* name : {"CLSORT_DEVICE", "CLSORT_SHAPE", "CLSORT_TUNING", "CLSORT_CACHE_DIR"}) {
    if (const char* value = std::getenv(name)) {
      print(fmt::format("{}={}\n", name, printable(value)));
    }
  }
}

}  // namespace

int self_test(const Options& options) {
  const context device = options.open_device();
  print_setting(device);
  int faults = 0;
  for (const auto& [test_name, test] :
       {std::pair<const char*, Test>{"int32 keys", sorts_keys<std::int32_t>},
        {"uint64 keys", sorts_keys<std::uint64_t>},
        {"uint64 keys with payloads", sorts_pairs},
        {"float32 argsort, descending", orders_floats},
        {"segments", orders_segments},
        {"records with a 13-byte key", sorts_records}}) {
    for (const auto& [name, chosen] :
         {std::pair{"bitonic", algorithm::bitonic}, {"radix", algorithm::radix}}) {
      // First, so that the report names the test if the driver crashes in it.
      print(fmt::format("{:<30}{:<9}", test_name, name));
      std::fflush(stdout);
      const std::string fault = first_fault(device, chosen, test);
      print(fault.empty() ? "ok\n" : "FAILED: " + fault + '\n');
      faults += fault.empty() ? 0 : 1;
    }
  }
  print(faults == 0
            ? "All passed.\n"
            : fmt::format("{} failed. Please send this report with a bug report.\n", faults));
  return faults == 0 ? 0 : 1;
}

}  // namespace clsort::tool
