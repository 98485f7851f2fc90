// The tuning values that are worth measuring on a device, and the sorts that show their effect.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "plan/request.hpp"
#include "plan/target.hpp"

namespace clsort::planning {

struct Knob {
  std::string name;
  std::vector<std::uint64_t> candidates;  // the most promising first
  std::vector<Request> workloads;         // plain sorts of unsigned keys
};

// In the order to try them in. No workload has more items than `large_count`.
std::vector<Knob> knobs_of(Shape shape, std::uint64_t large_count);

}  // namespace clsort::planning
