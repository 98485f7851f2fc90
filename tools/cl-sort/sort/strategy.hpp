// Chooses how a job fits into the memory that it may use.
#pragma once

#include <cstdint>
#include <string>

#include "sort/job.hpp"

namespace clsort::tool {

struct Strategy {
  enum class Way {
    at_once,     // everything in one call of the library
    in_batches,  // whole segments, some at a time
    in_runs      // sorted runs in a temporary file, merged in slabs
  };

  Way way = Way::at_once;
  request asked{};           // of each call; max_count is the most items in one
  unsigned merges = 0;       // passes over the runs
  std::uint64_t fan_in = 0;  // runs merged into one
  bool cached = true;        // whether the page cache is left to hold the runs and the input
};

// For a job with at least one item.
Strategy choose_strategy(const Items& items, const Resources& resources);

// As text, with the library's plan.
std::string explain(const Job& job, const Resources& resources);

}  // namespace clsort::tool
