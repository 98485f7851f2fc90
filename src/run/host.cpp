#include "run/host.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>

#include "run/operands.hpp"
#include "run/placement.hpp"
#include "run/trip.hpp"
#include "runtime/context.hpp"
#include "runtime/workspace.hpp"

namespace clsort::run {
namespace {

using planning::Request;
using runtime::Context;

bool fits(const Context& context, const Request& request, const clsort_host_data& data,
          std::uint64_t scratch_size) {
  const bool in_place =
      std::all_of(data.arrays, data.arrays + request.item_sizes.size(),
                  [](const clsort_host_array& array) { return array.source == array.destination; });
  return has_room(context, context.memory_limit(),
                  operands_of(request, data.count, data.segment_count, data.query_count), in_place,
                  scratch_size);
}

// With no items to order or no queries to answer, every number in the outputs is 0.
bool settle_if_empty(const Request& request, const clsort_host_data& data) {
  const Range extent = extent_of(request, data);
  if (extent.begin != extent.end && (!is_search(request) || data.query_count > 0)) return false;
  if (request.with_starts) {
    std::memset(data.starts, 0, (request.key_limit + 1) * request.index_size);
  }
  if (is_search(request) && data.query_count > 0) {
    std::memset(data.indices, 0, data.query_count * request.index_size);
  }
  return true;
}

// Planning costs as much as a small sort, so small counts share plans: four for each power of two.
std::uint64_t size_class(std::uint64_t count) {
  if (count == 0 || count > (1 << 18)) return count;
  const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(count) / 4, 16);
  return round_up(count, step);
}

// Null if the data does not fit.
runtime::Launcher* launcher_for(const Context& context, runtime::Workspace& workspace,
                                const Request& request, const clsort_host_data& data) {
  Request rounded = request;
  rounded.max_count = size_class(request.max_count);
  rounded.max_segments = size_class(request.max_segments);
  for (const Request* planned : {&std::as_const(rounded), &request}) {
    runtime::Launcher& launcher = workspace.launcher(*planned);
    if (fits(context, request, data, launcher.plan().scratch_size)) return &launcher;
  }
  return nullptr;
}

}  // namespace

bool run_if_it_fits(Context& context, const Request& request, const clsort_host_data& data) {
  if (settle_if_empty(request, data)) return true;
  std::unique_ptr<runtime::Workspace> workspace = context.take_workspace();
  runtime::Launcher* launcher = launcher_for(context, *workspace, request, data);
  if (launcher != nullptr) {
    launcher->build();
    Trip(context, *workspace, *launcher, data).run();
  }
  context.give_back(std::move(workspace));
  return launcher != nullptr;
}

}  // namespace clsort::run
