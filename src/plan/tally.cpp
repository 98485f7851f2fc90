// Plans kernels/tally.cl.
#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "plan/primitive.hpp"

namespace clsort::planning {
namespace {

std::uint64_t values_of(const Layout& layout) { return std::uint64_t{1} << layout.item_bits; }

}  // namespace

bool suits_tally(const Primitive& sort, const Target& target) {
  const Layout& layout = sort.layout;
  if (layout.stable || layout.item_bits > 16 || layout.index_bits != 32 ||
      sort.segment_kind != abi::SEGMENTS_WHOLE) {
    return false;
  }
  // Below this, radix takes fewer launches, or less time than a pass over all the values.
  const std::uint64_t least = target.shape == Shape::gpu
                                  ? 1 << 18
                                  : std::max<std::uint64_t>(2 * values_of(layout), 1 << 13);
  return values_of(layout) * 8 <= target.device.local_memory &&
         sort.max_count >= target.tuning.get("tally.least_count", least);
}

Plan plan_tally(const Primitive& sort, const Target& target, std::uint64_t group_size) {
  Program program = sort.program("tally.cl");
  program.parameters["GROUP_SIZE"] = group_size;
  const std::uint64_t units = target.device.compute_units;
  const Grid shares{.per_group = std::max<std::uint64_t>(4 * values_of(sort.layout), 1 << 14),
                    .most = target.shape == Shape::gpu ? 8 * units : units};
  Plan plan{.steps = {}, .scratch_size = values_of(sort.layout) * 4, .reason = {}};
  const auto add = [&](std::string kernel, Grid grid, std::string note = {}) {
    plan.steps.push_back({program, std::move(kernel), group_size, grid, sort.buffers(),
                          bytes_of(sort.constants()), std::move(note)});
  };
  add("clear_tally", Grid::fixed(1), "counts each value, and writes so many of each");
  add("tally", shares);
  add("write_tally", shares);
  return plan;
}

}  // namespace clsort::planning
