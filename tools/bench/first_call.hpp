// Times a new process that opens the device, sorts host arrays once, checks them and exits.
#pragma once

#include <clsort/clsort.hpp>
#include <vector>

#include "measure.hpp"

namespace clsort::bench {

// What that process does.
void sort_once(const clsort::context& context, const Cell& cell, const Method& method);

// Two rows: with clsort's and the driver's caches empty, and with both warm.
std::vector<Row> measure_first_call(const Cell& cell, const Method& method);

}  // namespace clsort::bench
