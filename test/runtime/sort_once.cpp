// A process for the cache's tests: sorts once, and says how many programs it compiled from source.
#include <algorithm>
#include <clsort/clsort.hpp>
#include <cstdio>
#include <numeric>

#include "spy.hpp"

int main() {
  const clsort::test::Spy spy;
  std::vector<std::uint32_t> keys(1000);
  std::iota(keys.rbegin(), keys.rend(), 0);
  std::vector<std::uint32_t> values = keys;
  try {
    clsort::sort_by_key(clsort::context(), keys, values);
  } catch (const clsort::error& failure) {
    std::size_t devices = 0;
    clsort_device_count(&devices);
    std::printf("%zu devices, status %d: %s\n", devices, failure.status(), failure.what());
    return 1;
  }
  const bool sorted = std::ranges::is_sorted(keys) && keys.back() == 999 && values == keys;
  std::printf("%s, compiled %d\n", sorted ? "sorted" : "wrong",
              spy.count("clCreateProgramWithSource"));
  return 0;
}
