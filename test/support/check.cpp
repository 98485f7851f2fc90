#include "support/check.hpp"

#include <string>

#include "support/reference.hpp"

namespace clsort::test {
namespace {

void report(const std::string& fault, std::string_view tuning) {
  REQUIRE_MESSAGE(fault.empty(), fault, "\ntuning: ", std::string(tuning));
}

}  // namespace

void check(const Scenario& scenario, std::string_view tuning) {
  report(fault_in(context_with(tuning), scenario), tuning);
}

void check_both(Scenario scenario, std::string_view tuning) {
  const Operands input = make_input(scenario);
  const Operands expected = reference_result(scenario, input);
  for (const algorithm forced : both_algorithms) {
    scenario.request.algorithm = forced;
    report(fault_in(context_with(tuning), scenario, input, expected), tuning);
  }
}

}  // namespace clsort::test
