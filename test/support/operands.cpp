#include "support/operands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>

#include "mix.hpp"

namespace clsort::test {

Operand::Operand(std::size_t item_size, std::uint64_t count, std::size_t margin, std::uint64_t seed)
    : item_size_(item_size), offset_(margin * std::gcd(item_size, std::size_t{8})) {
  const std::size_t size = std::max<std::size_t>(2 * offset_ + count * item_size, 1);
  memory.resize(size + sizeof seed);
  const std::uint64_t salt = bench::mix(seed);
  for (std::size_t place = 0; place < size; place += sizeof seed) {
    const std::uint64_t noise = bench::mix(salt + place);
    std::memcpy(&memory[place], &noise, sizeof noise);
  }
  memory.resize(size);
}

std::uint64_t Operand::number(std::uint64_t i) const {
  std::uint64_t value = 0;
  std::memcpy(&value, item(i), item_size_);
  return value;
}

void Operand::set_number(std::uint64_t i, std::uint64_t value) {
  std::memcpy(item(i), &value, item_size_);
}

std::string source_name(std::size_t array) { return "source " + std::to_string(array); }

std::string destination_name(const Scenario& scenario, std::size_t array) {
  const bool apart = scenario.moves_arrays() && (scenario.apart >> array % 32 & 1) != 0;
  return apart ? "destination " + std::to_string(array) : source_name(array);
}

std::string first_difference(const Operands& got, const Operands& expected) {
  for (const auto& [name, right] : expected) {
    const Operand& found = got.at(name);
    if (found.memory == right.memory) continue;
    const auto place = static_cast<std::size_t>(
        std::ranges::mismatch(found.memory, right.memory).in1 - found.memory.begin());
    if (place < right.offset() || place >= right.memory.size() - right.offset()) {
      return fmt::format("{}: byte {}, in a margin, was written", name, place);
    }
    const std::uint64_t i = (place - right.offset()) / right.item_size();
    const std::size_t shown = std::min<std::size_t>(right.item_size(), 32);
    return fmt::format("{}: item {} has the bytes {:02x} instead of {:02x}", name, i,
                       fmt::join(std::span(found.item(i), shown), ""),
                       fmt::join(std::span(right.item(i), shown), ""));
  }
  return {};
}

}  // namespace clsort::test
