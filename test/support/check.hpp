// Scenarios as doctest assertions.
#pragma once

#include <doctest/doctest.h>

#include <initializer_list>
#include <string_view>

#include "support/carry_out.hpp"
#include "support/input.hpp"
#include "support/scenario.hpp"

namespace clsort::test {

inline constexpr std::initializer_list<algorithm> both_algorithms{algorithm::bitonic,
                                                                  algorithm::radix};

// With the algorithm that the scenario asks for.
void check(const Scenario& scenario, std::string_view tuning = {});

// With each algorithm forced in turn.
void check_both(Scenario scenario, std::string_view tuning = {});

}  // namespace clsort::test
