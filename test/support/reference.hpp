// The right answers, from std::stable_sort on decoded values. No code is shared with the library,
// which orders by mapping bits.
#pragma once

#include <cstdint>
#include <vector>

#include "support/operands.hpp"

namespace clsort::test {

// The input position of the item that belongs in each place.
std::vector<std::uint64_t> reference_order(const Scenario& scenario, const Operands& input);

// What all memory must hold afterwards.
Operands reference_result(const Scenario& scenario, const Operands& input);

}  // namespace clsort::test
