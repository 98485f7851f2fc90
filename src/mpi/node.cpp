#include "mpi/node.hpp"

#include <sched.h>

#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include "mpi/communicator.hpp"
#include "mpi/descriptor.hpp"

namespace clsort::mpi {
namespace {

// Each core that this rank may run on counts as a part, by how many ranks may run there.
std::uint32_t share_of_cores(const Communicator& node) {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::array<std::uint64_t, CPU_SETSIZE> users{};
  for (std::size_t core = 0; core < users.size(); ++core) users[core] = CPU_ISSET(core, &allowed);
  node.sum(users);
  double share = 1e-6;  // so that three thirds make a whole
  for (std::size_t core = 0; core < users.size(); ++core) {
    if (CPU_ISSET(core, &allowed)) share += 1 / static_cast<double>(users[core]);
  }
  return std::max(1U, static_cast<std::uint32_t>(share));
}

bool any_gpu_will_do(const clsort_context_options& options) {
  const char* named = options.device != nullptr ? options.device : std::getenv("CLSORT_DEVICE");
  const std::string_view device = named != nullptr ? named : "";
  return options.queue == nullptr && (device.empty() || device == "gpu");
}

}  // namespace

LocalContext open_share_of_node(const Communicator& comm, const clsort_context_options* options) {
  const Communicator node = comm.node();
  const std::uint32_t cores = share_of_cores(node);
  LocalContext context(nullptr, clsort_context_destroy);
  comm.together([&] {
    auto mine = detail::descriptor<clsort_context_options>();
    if (options != nullptr) mine = checked(options, "options");
    mine.size = sizeof mine;
    if (mine.queue == nullptr && mine.max_cores == 0) mine.max_cores = cores;
    std::string device;
    if (any_gpu_will_do(mine)) {
      if (const auto gpu = share_of_gpus(devices(), node.rank(), node.size())) {
        device = std::to_string(gpu->device);
        mine.device = device.c_str();
        if (mine.memory_limit == 0) mine.memory_limit = gpu->memory_limit;
      }
    }
    clsort_context* created = nullptr;
    detail::check(clsort_context_create(&mine, &created));
    context.reset(created);
  });
  return context;
}

}  // namespace clsort::mpi
