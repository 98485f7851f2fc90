#include "support/reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <string_view>
#include <tuple>
#include <utility>

namespace clsort::test {
namespace {

using Positions = std::vector<std::uint64_t>;
__extension__ using Unsigned = unsigned __int128;

// ---- Keys as values

Unsigned bits_of(const key& field, const std::uint8_t* item) {
  const std::size_t size = size_of(field);
  Unsigned bits = 0;
  for (std::size_t i = 0; i < size; ++i) {
    bits = bits << 8 | item[field.offset + (field.big_endian ? i : size - 1 - i)];
  }
  return bits;
}

Unsigned unsigned_value(const request& asked, const key& field, const std::uint8_t* item) {
  const Unsigned bits = bits_of(field, item);
  if (!asked.bits) return bits;
  if (asked.bits->begin == asked.bits->end) return 0;
  const std::uint32_t above = 128 - asked.bits->end;
  return bits << above >> above >> asked.bits->begin;
}

std::int64_t signed_value(const key& field, const std::uint8_t* item) {
  const std::size_t above = 64 - 8 * size_of(field);
  return static_cast<std::int64_t>(bits_of(field, item) << above) >> above;
}

double float_value(type kind, std::uint64_t bits) {
  if (kind == float64) return std::bit_cast<double>(bits);
  if (kind == float32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (kind == bfloat16) return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
  return bits >> 15 != 0 ? -size : size;
}

// Sorts ascending whatever the direction: whether it is a NaN, its value, and what breaks a tie.
std::tuple<bool, double, std::int64_t> float_rank(const key& field, bool descending, bool bare,
                                                  const std::uint8_t* item) {
  const auto bits = static_cast<std::uint64_t>(bits_of(field, item));
  const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(field) - 1);
  const auto magnitude = static_cast<std::int64_t>(bits % sign);
  std::int64_t total_order = bits >= sign ? -1 - magnitude : magnitude;
  if (descending) total_order = -1 - total_order;
  if (field.total_order) return {false, 0, total_order};
  const double value = float_value(field.type, bits);
  if (!std::isnan(value)) return {false, descending ? -value : value, bare ? total_order : 0};
  // Bare NaNs that totalOrder would put first come after the others.
  return {true, bare && total_order < 0 ? 1 : 0, bare ? total_order : 0};
}

// ---- Order

template <class Decode>
void sort_by(Positions& order, const Positions& bounds, bool descending, Decode value_at) {
  std::vector<std::pair<decltype(value_at(0)), std::uint64_t>> entries;
  entries.reserve(order.size());
  for (const std::uint64_t position : order) entries.emplace_back(value_at(position), position);
  for (std::size_t i = 0; i + 1 < bounds.size(); ++i) {
    std::stable_sort(entries.data() + bounds[i], entries.data() + bounds[i + 1],
                     [descending](const auto& a, const auto& b) {
                       return descending ? b.first < a.first : a.first < b.first;
                     });
  }
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = entries[i].second;
}

bool has_bare_keys(const Scenario& scenario) {
  const request& asked = scenario.request;
  return asked.operation == operation::sort && !asked.with_indices && !asked.with_inverse &&
         asked.key.size() == 1 && scenario.item_sizes() == std::vector{size_of(asked.key[0])};
}

// One stable sort for each key, the least significant first.
Positions order_within(const Positions& bounds, std::uint64_t count, const Scenario& scenario,
                       const Operands& input) {
  const request& asked = scenario.request;
  const bool bare = has_bare_keys(scenario);
  Positions order(count);
  std::ranges::iota(order, 0);
  for (auto field = asked.key.rbegin(); field != asked.key.rend(); ++field) {
    const Operand& items = input.at(source_name(field->array));
    const bool descending = field->descending != asked.descending;
    if (field->type == bytes) {
      sort_by(order, bounds, descending, [&](std::uint64_t i) {
        return std::string_view(reinterpret_cast<const char*>(items.item(i)) + field->offset,
                                field->length);
      });
    } else if (field->type >= float16) {
      sort_by(order, bounds, false,
              [&](std::uint64_t i) { return float_rank(*field, descending, bare, items.item(i)); });
    } else if (field->type >= int8) {
      sort_by(order, bounds, descending,
              [&](std::uint64_t i) { return signed_value(*field, items.item(i)); });
    } else {
      sort_by(order, bounds, descending,
              [&](std::uint64_t i) { return unsigned_value(asked, *field, items.item(i)); });
    }
  }
  return order;
}

Positions bounds_of(const Scenario& scenario) {
  if (!scenario.offsets.empty()) return scenario.offsets;
  Positions bounds{0};
  const std::uint64_t size = scenario.request.segment_size;
  while (size > 0 && scenario.count - bounds.back() > size) bounds.push_back(bounds.back() + size);
  bounds.push_back(scenario.count);
  return bounds;
}

// ---- Results

// Sorts the queries among the items: before them in the input for a left search, else after them.
void write_places(const Scenario& scenario, const Operands& input, Operand& places) {
  const bool left = scenario.request.operation == operation::search_left;
  const std::uint64_t first_query = left ? 0 : scenario.count;
  const std::uint64_t total = scenario.count + scenario.query_count;
  const Operand& items = input.at(source_name(0));
  Operand both(items.item_size(), total, 0, 0);
  std::memcpy(both.item(left ? scenario.query_count : 0), items.item(0),
              scenario.count * items.item_size());
  std::memcpy(both.item(first_query), input.at("queries").item(0),
              scenario.query_count * items.item_size());
  std::uint64_t items_before = 0;
  for (const std::uint64_t i :
       order_within({0, total}, total, scenario, {{source_name(0), both}})) {
    if (i >= first_query && i < first_query + scenario.query_count) {
      places.set_number(i - first_query, items_before);
    } else {
      ++items_before;
    }
  }
}

void write_starts(const Scenario& scenario, const Operands& input, Operand& starts) {
  const request& asked = scenario.request;
  const Operand& items = input.at(source_name(asked.key[0].array));
  Positions counts(asked.key_limit + 1);
  for (std::uint64_t i = 0; i < scenario.count; ++i) {
    const Unsigned value = unsigned_value(asked, asked.key[0], items.item(i));
    if (value < asked.key_limit) ++counts[static_cast<std::size_t>(value) + 1];
  }
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  for (std::size_t value = 0; value < counts.size(); ++value)
    starts.set_number(value, counts[value]);
}

void write_order(const Scenario& scenario, const Operands& input, Operands& result) {
  const Positions bounds = bounds_of(scenario);
  const Positions order = reference_order(scenario, input);
  const auto for_each_place = [&](const std::string& name, auto write) {
    const auto output = result.find(name);
    if (output == result.end()) return;
    for (std::uint64_t i = bounds.front(); i < bounds.back(); ++i) write(output->second, i);
  };
  const std::uint64_t first = scenario.request.one_based ? 1 : 0;
  for_each_place("indices",
                 [&](Operand& to, std::uint64_t i) { to.set_number(i, first + order[i]); });
  for_each_place("inverse",
                 [&](Operand& to, std::uint64_t i) { to.set_number(order[i], first + i); });
  if (!scenario.moves_arrays()) return;
  for (std::size_t array = 0; array <= scenario.request.payloads.size(); ++array) {
    const Operand& from = input.at(source_name(array));
    for_each_place(destination_name(scenario, array), [&](Operand& to, std::uint64_t i) {
      std::memcpy(to.item(i), from.item(order[i]), from.item_size());
    });
  }
}

}  // namespace

Positions reference_order(const Scenario& scenario, const Operands& input) {
  Positions order = order_within(bounds_of(scenario), scenario.count, scenario, input);
  if (scenario.request.operation == operation::gather) {
    const Operand& indices = input.at("indices");
    for (std::uint64_t i = 0; i < scenario.count; ++i) order[i] = indices.number(i);
  }
  return order;
}

Operands reference_result(const Scenario& scenario, const Operands& input) {
  Operands result = input;
  if (scenario.searches()) {
    write_places(scenario, input, result.at("indices"));
  } else {
    write_order(scenario, input, result);
  }
  if (scenario.request.with_starts) write_starts(scenario, input, result.at("starts"));
  return result;
}

}  // namespace clsort::test
