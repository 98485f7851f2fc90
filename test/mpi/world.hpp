// What the tests of clsort_mpi share. They use CHECK, never REQUIRE, since a rank that left a test
// early would leave the others waiting.
#pragma once

#include <doctest/doctest.h>

#include <clsort/clsort_mpi.hpp>
#include <cstddef>

namespace clsort::test {

struct World {
  std::size_t rank = 0;
  std::size_t size = 0;
  mpi::context ctx;

  [[nodiscard]] bool is_last() const { return rank + 1 == size; }
};

const World& world();

}  // namespace clsort::test
