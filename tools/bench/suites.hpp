// Turns the command line's filters into cells.
#pragma once

#include <string>
#include <vector>

#include "cell.hpp"

namespace clsort::bench {

using Names = std::vector<std::string>;

// An empty list leaves the choice to each suite.
struct Selection {
  Names suites{"sort"};
  Names types;
  Names distributions;  // names and groups
  Names sizes;          // each "N", "2^K", "2^K..2^L" or "2^K..2^L:STEP"
  std::vector<std::size_t> mean_segments{16, 128, 1024, 8192, 65536};
  std::string data;  // "host" or "device"
  bool in_place = false;
  bool no_hint = false;
};

Names suite_names();
Names type_names();
Names distribution_names();

// Throws std::invalid_argument for a bad size, or if nothing is selected.
std::vector<Cell> select_cells(const Selection& selection, bool is_gpu);

}  // namespace clsort::bench
