// All the memory that a scenario reads or writes, with margins that nothing may touch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/scenario.hpp"

namespace clsort::test {

// An array between two margins. It starts as noise.
class Operand {
 public:
  Operand(std::size_t item_size, std::uint64_t count, std::size_t margin, std::uint64_t seed);

  [[nodiscard]] std::size_t item_size() const { return item_size_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] std::uint8_t* item(std::uint64_t i) { return memory.data() + place_of(i); }
  [[nodiscard]] const std::uint8_t* item(std::uint64_t i) const {
    return memory.data() + place_of(i);
  }
  // For items of up to 8 bytes.
  [[nodiscard]] std::uint64_t number(std::uint64_t i) const;
  void set_number(std::uint64_t i, std::uint64_t value);

  std::vector<std::uint8_t> memory;

 private:
  [[nodiscard]] std::size_t place_of(std::uint64_t i) const { return offset_ + i * item_size_; }

  std::size_t item_size_;
  std::size_t offset_;
};

// "source 0", "destination 0", "offsets", "indices" and so on. An array in place has only a source.
using Operands = std::map<std::string, Operand>;

std::string source_name(std::size_t array);
std::string destination_name(const Scenario& scenario, std::size_t array);

// Empty if all bytes are the same; else it names the first item that differs.
std::string first_difference(const Operands& got, const Operands& expected);

}  // namespace clsort::test
