#include "support/random_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <initializer_list>
#include <utility>

#include "mix.hpp"
#include "support/carry_out.hpp"
#include "support/input.hpp"

namespace clsort::test {
namespace {

// The same numbers with every standard library, so that a seed means the same everywhere.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(bench::mix(seed)) {}

  std::uint64_t up_to(std::uint64_t most) { return (state_ = bench::mix(state_)) % (most + 1); }
  bool one_in(std::uint64_t n) { return up_to(n - 1) == 0; }
  // Each number of digits is as likely as any other.
  std::uint64_t size_up_to(std::uint64_t most) {
    const auto digits = static_cast<std::uint64_t>(std::bit_width(most | 1));
    return up_to(most >> up_to(digits - 1));
  }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[up_to(choices.size() - 1)];
  }

 private:
  std::uint64_t state_;
};

class ScenarioMaker {
 public:
  ScenarioMaker(const Family& family, std::uint64_t seed) : family_(family), dice_(seed) {
    scenario_.seed = seed;
  }

  Scenario make(std::uint64_t most_items) && {
    if (family_.item_size > 0) {
      choose_whole_items();
    } else {
      choose_any_keys();
      choose_operation();
    }
    choose_bits();
    choose_input(most_items);
    if (!scenario_.searches()) choose_segments();
    choose_starts();
    choose_memory();
    return std::move(scenario_);
  }

 private:
  key key_of(type kind) {
    return {.type = kind, .descending = dice_.one_in(3), .total_order = dice_.one_in(4)};
  }

  void choose_whole_items() {
    std::vector<type> kinds;
    for (int number = uint8; number <= float64; ++number) {
      const auto kind = static_cast<type>(number);
      if (clsort_type_size(kind) != family_.key_size) continue;
      if ((kind >= float16) == family_.floats) kinds.push_back(kind);
    }
    key field = key_of(kinds[dice_.up_to(kinds.size() - 1)]);
    field.offset = dice_.up_to(family_.item_size - family_.key_size);
    field.big_endian = dice_.one_in(6);
    asked_.key = field;
    asked_.record_size = family_.item_size;
    if (family_.payload_size == 0) return;
    asked_.payloads = {family_.payload_size};
    // The payload is then each item's position.
    if (family_.payload_size == 4 && dice_.one_in(3)) choose_companions();
  }

  void choose_companions() {
    for (std::uint64_t n = dice_.size_up_to(dice_.one_in(8) ? 20 : 4); n > 0; --n) {
      asked_.payloads.push_back(dice_.one_in(2) ? 1 + dice_.size_up_to(130) : 4U << dice_.up_to(2));
    }
    asked_.with_indices = dice_.one_in(3);
    asked_.with_inverse = dice_.one_in(3);
  }

  // Keys may overlap each other. An item of 9 bytes or more is never sorted whole.
  void choose_any_keys() {
    choose_companions();
    asked_.record_size = 9 + dice_.size_up_to(100);
    for (std::uint64_t n = 1 + dice_.size_up_to(dice_.one_in(16) ? 40 : 3); n > 0; --n) {
      key field = key_of(dice_.one_in(3) ? bytes : static_cast<type>(1 + dice_.up_to(12)));
      field.length = field.type == bytes ? 1 + dice_.size_up_to(80) : 0;
      field.big_endian = field.type != bytes && dice_.one_in(4);
      field.array = asked_.key.empty() || dice_.one_in(2) ? 0 : dice_.up_to(asked_.payloads.size());
      std::size_t& size = field.array == 0 ? asked_.record_size : asked_.payloads[field.array - 1];
      size = std::max(size, size_of(field));
      field.offset = dice_.up_to(size - size_of(field)) & ~dice_.among({0UL, 7UL});
      asked_.key.push_back(field);
    }
  }

  void choose_operation() {
    asked_.operation = dice_.one_in(2) ? operation::sort : static_cast<operation>(dice_.up_to(4));
    if (asked_.operation == operation::sort || asked_.operation == operation::argsort) return;
    asked_.with_indices = asked_.with_inverse = false;
    if (asked_.operation == operation::gather) return asked_.key.clear();
    asked_.payloads.clear();
    std::erase_if(asked_.key, [](const key& field) { return field.array != 0; });
    asked_.key.resize(std::min<std::size_t>(asked_.key.size(), CLSORT_MAX_SEARCH_KEYS / 2));
    scenario_.query_count = dice_.size_up_to(2000);
  }

  [[nodiscard]] bool has_one_unsigned_key() const {
    return asked_.key.size() == 1 && asked_.key[0].type <= uint128;
  }

  void choose_bits() {
    if (!has_one_unsigned_key() || !dice_.one_in(3)) return;
    const std::uint64_t width = 8 * size_of(asked_.key[0]);
    const std::uint64_t end = dice_.up_to(width), begin = dice_.size_up_to(end);
    asked_.bits = {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  }

  void choose_input(std::uint64_t most_items) {
    std::uint64_t bytes = 0;
    for (const std::size_t size : scenario_.item_sizes()) bytes += size;
    const std::uint64_t most = most_items / (1 + bytes / 64 + asked_.key.size() / 2);
    scenario_.count = dice_.size_up_to(dice_.one_in(8) ? most : most / 8);
    scenario_.distributions.clear();
    for (std::uint64_t n = 1 + dice_.up_to(3); n > 0; --n) {
      const auto& names = distribution_names();
      const bool ties = family_.item_size == 0 && dice_.one_in(2);
      scenario_.distributions.push_back(ties ? dice_.among({"equal", "three", "few", "pairs"})
                                             : names[dice_.up_to(names.size() - 1)]);
    }
    asked_.algorithm =
        dice_.among({algorithm::automatic, algorithm::radix, algorithm::radix,
                     scenario_.count < 20'000 ? algorithm::bitonic : algorithm::radix});
    asked_.index_size = dice_.among({4U, 8U});
    asked_.one_based = asked_.operation <= operation::argsort && dice_.one_in(4);
  }

  void choose_segments() {
    const std::uint64_t count = scenario_.count;
    if (dice_.one_in(2)) return;
    if (dice_.one_in(3)) {
      asked_.segment_size = 1 + dice_.size_up_to(count);
      return;
    }
    asked_.offset_size = dice_.among({4U, 8U});
    const std::uint64_t begin = dice_.one_in(2) ? 0 : dice_.size_up_to(count);
    const std::uint64_t end = count - (dice_.one_in(2) ? 0 : dice_.size_up_to(count - begin));
    const std::uint64_t longest = 1 + dice_.size_up_to(count);
    const bool mixed = dice_.one_in(2);
    std::vector<std::uint64_t>& offsets = scenario_.offsets = {begin};
    while (offsets.back() < end) {
      const std::uint64_t length = mixed ? dice_.size_up_to(longest) : dice_.up_to(longest);
      offsets.push_back(std::min(offsets.back() + length, end));
    }
  }

  void choose_starts() {
    const bool whole = scenario_.offsets.empty() && asked_.segment_size == 0;
    if (!whole || scenario_.searches() || !has_one_unsigned_key() || asked_.key[0].descending)
      return;
    asked_.with_starts = dice_.one_in(2);
    asked_.key_limit = dice_.size_up_to(5000);
  }

  void choose_memory() {
    scenario_.apart = dice_.among({0U, all_arrays, static_cast<std::uint32_t>(dice_.up_to(~0U))});
    scenario_.margin = 1 + dice_.up_to(16);
    if (!dice_.one_in(5)) return;
    scenario_.home = Home::device;
    scenario_.device_count_size = dice_.among({0U, 4U, 8U});
    asked_.caller_scratch = dice_.one_in(2);
    asked_.max_count = scenario_.count + dice_.size_up_to(4 * scenario_.count + 100);
    if (!scenario_.offsets.empty())
      asked_.max_segments = scenario_.offsets.size() + dice_.size_up_to(100);
  }

  const Family& family_;
  Dice dice_;
  Scenario scenario_;
  request& asked_ = scenario_.request;
};

}  // namespace

Family random_family(std::uint64_t seed) {
  Dice dice(seed);
  Family family;
  if (!dice.one_in(4)) {
    family.item_size = dice.among({1U, 2U, 4U, 4U, 8U, 8U});
    family.key_size = std::max<std::size_t>(family.item_size >> dice.among({0, 0, 0, 1, 2}), 1);
    family.floats = family.key_size > 1 && dice.one_in(3);
    family.payload_size = dice.among({0U, 4U, 4U, 8U});
  }
  family.tuning = dice.among({"", "", "", "gpu.buckets=16", "index_bits=64", "local_memory=16384"});
  return family;
}

std::string describe(const Family& family) {
  const std::string tuning = family.tuning.empty() ? "" : "; " + family.tuning;
  if (family.item_size == 0) return "any keys and arrays" + tuning;
  return fmt::format("items of {} bytes, {} key of {}, payload of {}{}", family.item_size,
                     family.floats ? "float" : "integer", family.key_size, family.payload_size,
                     tuning);
}

Scenario random_scenario(const Family& family, std::uint64_t seed, std::uint64_t most_items) {
  return ScenarioMaker(family, seed).make(most_items);
}

std::string random_tuning(const Family& family, std::uint64_t seed) {
  const std::string small = std::string(scaled_down) + ",";
  const std::string rare_paths =
      "cpu.levels=1,wide.rounds=1,wide.one_group=99,wide.word_by_word=0,tally.least_count=0,";
  return Dice(~seed).among({std::string(), small, small + rare_paths,
                            small + "cpu.levels=1,cpu.partition_limit=0,"}) +
         family.tuning;
}

}  // namespace clsort::test
