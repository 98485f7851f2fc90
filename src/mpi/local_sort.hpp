#pragma once

#include <cstdint>
#include <vector>

#include "mpi/call.hpp"

namespace clsort::mpi {

// Sorts on this rank's device; array(a) gives each array's source and destination.
template <class Array>
void sort_locally(clsort_context* local, const Call& call, std::uint64_t count, Array array) {
  if (count == 0) return;
  std::vector<clsort_host_array> arrays;
  for (std::size_t a = 0; a < call.arrays.size(); ++a) arrays.push_back(array(a));
  auto data = detail::descriptor<clsort_host_data>();
  data.count = count;
  data.arrays = arrays.data();
  detail::check(clsort_run(local, call.request, &data));
}

}  // namespace clsort::mpi
