#include "mpi/node.hpp"

#include <sched.h>

#include "world.hpp"

namespace clsort::test {
namespace {

device_info device(std::size_t index, bool is_gpu, bool shares_host_memory) {
  device_info info{};
  info.index = index;
  info.is_gpu = is_gpu ? 1 : 0;
  info.shares_host_memory = shares_host_memory ? 1 : 0;
  info.memory = 800;
  return info;
}

TEST_CASE("ranks take a node's GPUs in turn, and divide the memory of those that they share") {
  const std::vector node{device(0, false, true), device(1, true, true), device(2, true, false),
                         device(3, true, false)};
  const auto share = [](const std::vector<device_info>& devices, std::size_t rank) {
    const auto gpu = mpi::share_of_gpus(devices, rank, 3).value_or(mpi::GpuShare{99});
    return std::vector<std::uint64_t>{gpu.device, gpu.memory_limit};
  };
  using Share = std::vector<std::uint64_t>;
  CHECK(share(node, 0) == Share{2, 300});
  CHECK(share(node, 1) == Share{3, 0});
  CHECK(share(node, 2) == Share{2, 300});
  CHECK(share({node[0], node[1]}, 2) == Share{1, 200});
  CHECK(share({node[0]}, 0) == Share{99, 0});
}

TEST_CASE("ranks on a CPU use no more cores than there are, or one each") {
  auto info = detail::descriptor<device_info>();
  CHECK(clsort_context_device(clsort_mpi_context_local(world().ctx.get()), &info) == CLSORT_OK);
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
  std::uint64_t used = info.is_gpu != 0 ? 1 : info.compute_units;
  MPI_Allreduce(MPI_IN_PLACE, &used, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  CHECK(used <= std::max(world().size, static_cast<std::size_t>(CPU_COUNT(&cores))));
}

}  // namespace
}  // namespace clsort::test
