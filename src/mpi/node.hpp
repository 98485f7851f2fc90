// How the ranks on one node divide its GPUs and cores.
#pragma once

#include <clsort/clsort.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "rounding.hpp"

namespace clsort::mpi {

class Communicator;

struct GpuShare {
  std::size_t device = 0;
  std::uint64_t memory_limit = 0;  // 0 for a rank that has the GPU to itself
};

// Ranks take the GPUs in turn; integrated ones only where there are no others.
inline std::optional<GpuShare> share_of_gpus(std::vector<clsort_device_info> devices,
                                             std::size_t rank, std::size_t ranks) {
  const auto integrated = [](const auto& device) { return device.shares_host_memory != 0; };
  std::erase_if(devices, [](const auto& device) { return device.is_gpu == 0; });
  if (devices.empty()) return std::nullopt;
  if (!std::ranges::all_of(devices, integrated)) std::erase_if(devices, integrated);
  const std::size_t turn = rank % devices.size();
  const std::size_t sharers = divide_up(ranks - turn, devices.size());
  // A quarter is left for the drivers' and the callers' own use.
  return GpuShare{devices[turn].index, sharers > 1 ? devices[turn].memory / 4 * 3 / sharers : 0};
}

using LocalContext = std::unique_ptr<clsort_context, void (*)(clsort_context*)>;

// Collective. Opens this rank's share of its node, as far as the options leave that open.
LocalContext open_share_of_node(const Communicator& comm, const clsort_context_options* options);

}  // namespace clsort::mpi
