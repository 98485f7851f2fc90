#define DOCTEST_CONFIG_IMPLEMENT
#include "world.hpp"

// It outlives MPI_Finalize, as the contexts of many programs will.
const clsort::test::World& clsort::test::world() {
  static const World only = [] {
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return World{static_cast<std::size_t>(rank), static_cast<std::size_t>(size),
                 mpi::context(MPI_COMM_WORLD)};
  }();
  return only;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  doctest::Context tests(argc, argv);
  tests.setOption("minimal", clsort::test::world().rank != 0);
  const int status = tests.run();
  MPI_Finalize();
  return status;
}
