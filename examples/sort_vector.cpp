#include <clsort/clsort.hpp>
#include <iostream>

int main() {
  std::vector<float> keys = {2.5F, -1.0F, 7.0F, 0.5F};
  clsort::context ctx;  // the best OpenCL device
  clsort::sort(ctx, keys);
  for (const float key : keys) std::cout << key << '\n';
  return keys == std::vector{-1.0F, 0.5F, 2.5F, 7.0F} ? 0 : 1;
}
