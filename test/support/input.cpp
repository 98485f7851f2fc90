#include "support/input.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <string>

#include "distributions.hpp"
#include "support/reference.hpp"

namespace clsort::test {
namespace {

using bench::Distribution;
using bench::Draw;

// The ends of every integer type, and the zeros, infinities and NaNs of every float type.
std::uint64_t extreme(Draw& draw) {
  const std::uint64_t sign = draw.largest() / 2 + 1;
  const unsigned exponent_bits = draw.bits == 64 ? 11 : draw.bits == 32 ? 8 : 5;
  const std::uint64_t infinity = sign - (sign >> exponent_bits);
  const std::array<std::uint64_t, 4> magnitudes{0, infinity, sign - (sign >> 8), sign - 1};
  return (magnitudes.at(draw.word() % 4) + draw.word() % 3 - 1) ^ (draw.word() & sign);
}

// Floats that are even by value, at any scale from subnormal to nearly infinite, with rare
// extremes.
std::uint64_t scaled_float(Draw& draw) {
  if (draw.word() % 1000 == 0) return extreme(draw);
  const auto powers =
      draw.bits == 64 ? std::array{-1060, -1020, 0, 1021} : std::array{-140, -124, 0, 125};
  const double value = draw.shared_word(0) % 2 == 0 ? bench::keys::gauss(draw) : draw.unit();
  return bench::keys::float_bits(std::ldexp(value, powers.at(draw.shared_word(1) % 4)), draw.bits);
}

// Up to 34 neighbours, at an end of the integers or between. Those just outside are rare, and in
// half of all inputs absent.
std::uint64_t neighbour(Draw& draw) {
  const std::uint64_t width = 1 + draw.shared_word(0) % 34;
  const std::array<std::uint64_t, 4> firsts{0, draw.largest() - width + 1, draw.largest() / 2 - 9,
                                            draw.shared_word(1)};
  const std::uint64_t first = firsts.at(draw.shared_word(2) % 4);
  const bool strays = draw.shared_word(3) % 2 == 0 && draw.word() % 2000 == 0;
  return first + (strays ? draw.word() % 100 - 40 : draw.word() % width);
}

// Rises but for one fall, which comes where two of a GPU's tiles meet, or else at the very end.
std::uint64_t one_fall(Draw& draw) {
  constexpr std::uint64_t edge = std::lcm(512 * 16, 512 * 10);
  const std::uint64_t fall =
      draw.shared_word(0) % 2 == 0 && edge < draw.count ? edge : draw.count - 1;
  return draw.index < fall ? draw.index + 2 : draw.index;
}

const std::vector<Distribution>& all_distributions() {
  static const std::vector<Distribution> all = [] {
    std::vector<Distribution> table(bench::distributions.begin(), bench::distributions.end());
    table.insert(
        table.end(),
        {{"extremes", "", extreme},
         {"scaled-floats", "", scaled_float},
         {"neighbours", "", neighbour},
         {"three", "", [](Draw& d) { return d.shared_word(d.word() % 3); }},
         {"pairs", "", [](Draw& d) { return d.shared_word(d.word() % (d.count / 2 + 1)); }},
         {"small", "", [](Draw& d) { return d.word() % 1000; }},
         // An odd step passes through every value of the low bits.
         {"every", "", [](Draw& d) { return d.index * (d.shared_word(0) | 1); }},
         {"any-length", "", [](Draw& d) { return (d.word() & d.largest()) >> d.word() % d.bits; }},
         {"largest", "", [](Draw& d) { return d.largest() - (d.word() % 64 == 0 ? 1 : 0); }},
         {"sawtooth", "", [](Draw& d) { return d.index % 1024 * (d.largest() / 1024 + 1); }},
         // Each value has a fifth of the keys that the ones before it leave.
         {"dwindling", "",
          [](Draw& d) {
            return d.shared_word(static_cast<std::uint64_t>(std::log(d.unit()) / std::log(0.8)));
          }},
         // Runs of equal keys that rise, but for the very last key.
         {"terraces", "", [](Draw& d) { return d.index + 1 < d.count ? 1 + d.index / 1500 : 0; }},
         {"falling-ties", "", [](Draw& d) { return (d.count - d.index) / 5; }},
         {"one-fall", "", one_fall},
         {"one-rise", "", [](Draw& d) { return ~one_fall(d); }}});
    return table;
  }();
  return all;
}

const Distribution& distribution_named(std::string_view name) {
  const auto found = std::ranges::find(all_distributions(), name, &Distribution::name);
  if (found == all_distributions().end()) throw std::invalid_argument(std::string(name));
  return *found;
}

// Writes the keys that lie in one array. `first` tells queries from items.
void write_keys(const Scenario& scenario, std::size_t array, Operand& items, std::uint64_t count,
                std::uint64_t first = 0) {
  std::size_t word = 0;
  for (const key& field : scenario.request.key) {
    const std::size_t size = size_of(field);
    const bool big_endian = field.big_endian || field.type == bytes;
    for (std::size_t depth = 0; depth < size; depth += 8, ++word) {
      if (field.array != array) continue;
      const auto& names = scenario.distributions;
      const Distribution& distribution = distribution_named(names[word % names.size()]);
      const std::size_t length = std::min<std::size_t>(size - depth, 8);
      for (std::uint64_t i = 0; i < count; ++i) {
        Draw draw(scenario.seed + (word << 48), first + i, first + count,
                  static_cast<unsigned>(8 * length));
        const std::uint64_t value = distribution.key(draw);
        std::uint8_t* place =
            items.item(i) + field.offset + (big_endian ? depth : size - depth - length);
        std::memcpy(place, &value, length);
        if (big_endian) std::reverse(place, place + length);
      }
    }
  }
}

class InputMaker {
 public:
  explicit InputMaker(const Scenario& scenario)
      : scenario_(scenario), request_(scenario.full_request()) {}

  Operands make() && {
    add_arrays();
    if (scenario_.searches()) {
      add_queries();
    } else if (request_.operation != operation::sort || request_.with_indices) {
      add_indices();
    }
    if (request_.with_inverse) add("inverse", request_.index_size, request_.max_count);
    if (request_.with_starts) add("starts", request_.index_size, request_.key_limit + 1);
    if (!scenario_.offsets.empty()) add_numbers("offsets", request_.offset_size, scenario_.offsets);
    if (scenario_.device_count_size > 0) {
      add_numbers("count", scenario_.device_count_size, {scenario_.count});
    }
    return std::move(operands_);
  }

 private:
  Operand& add(const std::string& name, std::size_t item_size, std::uint64_t count) {
    const std::uint64_t seed = scenario_.seed + (operands_.size() << 40);
    return operands_.try_emplace(name, item_size, count, scenario_.margin, seed).first->second;
  }

  void add_numbers(const std::string& name, std::size_t size,
                   const std::vector<std::uint64_t>& numbers) {
    Operand& operand = add(name, size, numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) operand.set_number(i, numbers[i]);
  }

  void add_arrays() {
    const std::vector<std::size_t> sizes = scenario_.item_sizes();
    for (std::size_t array = 0; array < sizes.size(); ++array) {
      write_keys(scenario_, array, add(source_name(array), sizes[array], request_.max_count),
                 scenario_.count);
      add(destination_name(scenario_, array), sizes[array], request_.max_count);
    }
  }

  // A gather's indices may repeat.
  void add_indices() {
    Operand& indices = add("indices", request_.index_size, request_.max_count);
    if (request_.operation != operation::gather) return;
    for (std::uint64_t i = 0; i < scenario_.count; ++i) {
      indices.set_number(i, indices.number(i) % scenario_.count);
    }
  }

  // Sorts the items, and asks for some that are there and some that may not be.
  void add_queries() {
    Operand& items = operands_.at(source_name(0));
    const Operand unsorted = items;
    const std::vector<std::uint64_t> order = reference_order(scenario_, operands_);
    for (std::uint64_t i = 0; i < scenario_.count; ++i) {
      std::memcpy(items.item(i), unsorted.item(order[i]), items.item_size());
    }
    Operand& queries = add("queries", items.item_size(), scenario_.query_count);
    write_keys(scenario_, 0, queries, scenario_.query_count, scenario_.count);
    for (std::uint64_t i = 0; i < std::min(scenario_.count, scenario_.query_count); i += 2) {
      std::memcpy(queries.item(i), unsorted.item(i), items.item_size());
    }
    add("indices", request_.index_size, scenario_.query_count);
  }

  const Scenario& scenario_;
  request request_;
  Operands operands_;
};

}  // namespace

const std::vector<std::string_view>& distribution_names() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> found;
    for (const Distribution& distribution : all_distributions()) found.push_back(distribution.name);
    return found;
  }();
  return names;
}

Operands make_input(const Scenario& scenario) { return InputMaker(scenario).make(); }

}  // namespace clsort::test
