// Plans kernels/tally.cl.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "ops_abi.h"
#include "plan/primitive.hpp"

namespace clsort::planning {
namespace {

std::uint64_t values_of(const Layout& layout) { return std::uint64_t{1} << layout.item_bits; }

// The values that one group has room to count.
std::uint64_t slice_of(const Layout& layout, const Target& target) {
  return std::min(values_of(layout), std::bit_floor(target.device.local_memory / 5));
}

}  // namespace

bool suits_tally(const Primitive& sort, const Target& target) {
  const Layout& layout = sort.layout;
  if (layout.stable || layout.item_bits > 16 || layout.index_bits != 32 ||
      sort.segment_kind != abi::SEGMENTS_WHOLE) {
    return false;
  }
  // Below this, radix takes fewer launches, or less time than a pass over all the values.
  const std::uint64_t least = target.shape == Shape::gpu
                                  ? std::max<std::uint64_t>(32 * values_of(layout), 1 << 18)
                                  : std::max<std::uint64_t>(2 * values_of(layout), 1 << 13);
  // Each slice costs a read of all the keys.
  const std::uint64_t most_slices = target.shape == Shape::gpu ? 16 : 2;
  return values_of(layout) <= most_slices * slice_of(layout, target) &&
         sort.max_count >= target.tuning.get("tally.least_count", least);
}

Plan plan_tally(const Primitive& sort, const Target& target, std::uint64_t group_size) {
  const std::uint64_t values = values_of(sort.layout), slice = slice_of(sort.layout, target);
  const std::uint64_t blocks = values / abi::TALLY_BLOCK, units = target.device.compute_units;
  Program program = sort.program("tally.cl");
  program.parameters.insert({{"GROUP_SIZE", group_size}, {"SLICE", slice}});
  Plan plan{.steps = {}, .scratch_size = values * 6 + blocks * 4, .reason = {}};
  const auto add = [&](std::string kernel, Grid grid, std::string note = {}) {
    plan.steps.push_back({program, std::move(kernel), group_size, grid, sort.buffers(),
                          bytes_of(sort.constants()), std::move(note)});
  };
  const bool gpu = target.shape == Shape::gpu;
  add("clear_tally", Grid::fixed(gpu ? blocks : 1),
      "counts each value, and writes so many of each");
  const Grid for_cores{.per_group = std::max<std::uint64_t>(4 * values, 1 << 14), .most = units};
  add("tally", gpu ? Grid{.per_group = (slice << 14) / values, .most = 4 * units} : for_cores);
  add("write_tally", gpu ? Grid{.per_group = 2048, .most = 8 * units} : for_cores);
  return plan;
}

}  // namespace clsort::planning
