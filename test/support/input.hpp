// Makes a scenario's input from its seed.
#pragma once

#include <string_view>
#include <vector>

#include "support/operands.hpp"

namespace clsort::test {

// The benchmark's distributions, and some that aim at faults rather than at speed.
const std::vector<std::string_view>& distribution_names();

Operands make_input(const Scenario& scenario);

}  // namespace clsort::test
