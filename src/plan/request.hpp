// A checked clsort_request, with its defaults filled in, and the planner's two entry points.
#pragma once

#include <clsort/clsort.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "plan/target.hpp"

namespace clsort::planning {

struct BitRange {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct Request {
  clsort_operation operation = CLSORT_SORT;
  std::vector<clsort_key> keys{};  // each length is set, whatever the type
  std::vector<std::size_t> item_sizes{};
  std::optional<BitRange> bits{};
  std::uint64_t segment_size = 0;
  std::size_t offset_size = 8;
  std::size_t index_size = 8;
  std::uint32_t first_index = 0;  // what the written indices and the inverse count from
  bool with_indices = false;      // true for argsort, gather and search
  bool with_inverse = false;
  bool with_starts = false;
  std::uint64_t key_limit = 0;
  clsort_algorithm algorithm = CLSORT_AUTO;
  std::uint64_t max_count = 0;
  std::uint64_t max_segments = 0;  // above 0 if there are offsets
};

// The plan works for every count up to max_count, with each array in place or not.
Plan make_plan(const Request& request, const Target& target);

std::string describe(const Request& request, const Target& target, const Plan& plan);

}  // namespace clsort::planning
