// For peers that are clsort itself, behind another language's interface.
#pragma once

#include <stdexcept>

#include "../contender.hpp"

namespace clsort::bench {

inline void require_ok(int status) {
  if (status != CLSORT_OK) throw std::runtime_error(clsort_error_message());
}

// Floats are the keys that every language has: Fortran has no unsigned integers.
template <class Caller>
Contenders enter_on_floats(const Trial& trial) {
  Contenders entered;
  const Cell& cell = trial.cell;
  if (cell.on_host && cell.mean_segment == 0 && cell.layout->is_float()) {
    entered.push_back(std::make_unique<Caller>(trial));
  }
  return entered;
}

}  // namespace clsort::bench
