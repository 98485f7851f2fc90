#include "plan/gpu_tiles.hpp"

#include <algorithm>
#include <bit>

namespace clsort::planning {
namespace {

using u64 = std::uint64_t;

// As kernels/gpu/group.cl has them.
enum Primitives : u64 { portable = 0, sub_groups = 1, ptx = 2 };

constexpr u64 smallest_tile = 256;   // holds the smallest sample
constexpr u64 fewest_items = 5;      // for the sorting networks
constexpr u64 largest_tile = 16384;  // positions in a tile take 14 bits

u64 items_within(u64 wanted, u64 fitting_tile, u64 group_size) {
  const u64 fitting = std::min(fitting_tile, largest_tile) / group_size;
  return std::max({std::min(wanted, fitting), smallest_tile / group_size, u64{1}});
}

}  // namespace

GpuTiles::GpuTiles(const Primitive& sort, const Target& target)
    : sort_(sort),
      target_(target),
      staged_bytes_(std::max(sort.layout.item_bits, sort.layout.payload_bits) / 8) {
  buckets_ = std::bit_floor(std::clamp<u64>(tuned("buckets", 512), 16, 1024));
  while (buckets_ > 16 && !(suits(level()) && suits(partition(false)) && suits(sorting()))) {
    buckets_ /= 2;
  }
}

bool GpuTiles::suits(const GpuTiling& tiling) const {
  const u64 local_memory = target_.device.local_memory;
  return rank_counter_bytes(tiling.group_size, tiling.buckets) <= local_memory * 2 / 3 &&
         tiling.buckets <= std::min(tiling.tile() / 4, local_memory / 48);
}

u64 GpuTiles::tuned(const std::string& name, u64 otherwise) const {
  return target_.tuning.get("gpu." + name, otherwise);
}

// A CPU runs a group's work-items in turn, so there this shape is quickest with small groups.
u64 GpuTiles::group_size(const std::string& name, u64 otherwise) const {
  const DeviceFacts& device = target_.device;
  const u64 most = std::min({device.max_group_size, device.local_memory / 96, u64{1024}});
  return std::bit_floor(
      std::max<u64>(std::min(tuned(name, device.is_gpu ? otherwise : 32), most), 1));
}

u64 GpuTiles::team_size(u64 group_size) const {
  const u64 wanted = tuned("team_size", target_.device.is_gpu ? 32 : 1);
  return std::bit_floor(std::clamp<u64>(wanted, std::max<u64>(group_size / 32, 1), group_size));
}

u64 GpuTiles::primitives(u64 group_size) const {
  const u64 best = target_.device.has_ptx && group_size >= 32 ? ptx : sub_groups;
  return std::min(tuned("primitives", target_.device.is_gpu ? best : portable), best);
}

// Nearly a bin for each item. An odd number of vectors for each work-item avoids bank conflicts.
u64 GpuTiles::bins(const GpuTiling& tiling) const {
  const u64 most = std::max<u64>(tiling.items / 4, 1);
  return 4 * tiling.group_size * std::clamp<u64>(tuned("bin_vectors", (most - 1) | 1), 1, most);
}

u64 GpuTiles::rank_counter_bytes(u64 group_size, u64 buckets) const {
  return (group_size / team_size(group_size) + 1) / 2 * buckets * 4;
}

// Less the group primitives' own, and what compilers add.
u64 GpuTiles::free_local_memory(u64 group_size) const {
  const u64 slots = primitives(group_size) == ptx ? group_size / 8 : group_size + 16;
  return target_.device.local_memory - slots * 8 - 128;
}

// The search tree and the offsets.
u64 GpuTiles::digit_bytes(u64 buckets) const {
  return buckets * (sort_.layout.key_bits + sort_.layout.index_bits) / 8;
}

// Mirrors ScatterMemory in kernels/gpu/scatter.cl.
GpuTiling GpuTiles::scattering(const std::string& name, GpuTiling usual) const {
  const u64 group = group_size(name + "_group", usual.group_size);
  const u64 tree_bytes = usual.buckets * sort_.layout.key_bits / 8;
  const u64 taken = digit_bytes(usual.buckets);
  const u64 beside_tree = free_local_memory(group) - std::min(free_local_memory(group), taken);
  const u64 fitting = std::min((beside_tree + tree_bytes) / staged_bytes_, beside_tree / 4);
  return {group, items_within(tuned(name + "_items", usual.items), fitting, group),
          tuned(name + "_registers", usual.registers), usual.buckets};
}

// Both want large tiles: a tile's items of one bucket are a run to write, or to read.
GpuTiling GpuTiles::level_tiling(u64 buckets) const {
  return {512, staged_bytes_ == 8 ? 10U : 16U, 64, buckets};
}

GpuTiling GpuTiles::level() const { return scattering("level", level_tiling(buckets_)); }

GpuTiling GpuTiles::partition(bool wide) const {
  // A level's larger groups are sooner done with a few tiles, and have registers for a payload.
  const bool few_tiles = sort_.max_count <= u64{target_.device.compute_units} << 14;
  const bool as_level = sort_.segment_kind == abi::SEGMENTS_WHOLE &&
                        (few_tiles || (staged_bytes_ <= 4 && sort_.layout.payload_bits != 0));
  const auto with = [&](u64 buckets) {
    const GpuTiling large = scattering("partition", level_tiling(buckets));
    const u64 ranking_bytes = rank_counter_bytes(large.group_size, buckets) + digit_bytes(buckets);
    if (as_level && ranking_bytes <= free_local_memory(large.group_size)) return large;
    return scattering("partition", {256, staged_bytes_ == 8 ? 16U : 24U, 80, buckets});
  };
  const GpuTiling widened = with(2 * buckets_);
  return wide && suits(widened) ? widened : with(buckets_);
}

// Its start in the tile, and its shift from there to the arrays.
u64 GpuTiles::segment_bytes() const { return 2 + sort_.layout.index_bits / 8; }

// Enough for segments of the mean size to fill a tile. Lists are mostly far below their limit.
u64 GpuTiles::own_segments(u64 group_size) const {
  const u64 mean_size = sort_.max_count / std::max<u64>(sort_.max_segments, 1);
  const bool are_tiny = sort_.segment_kind != abi::SEGMENTS_LISTED && mean_size < 20;
  const u64 wanted = !are_tiny ? 1 : mean_size < 3 ? 8 : 4;
  const u64 fitting = target_.device.local_memory / 3 / (group_size * segment_bytes());
  return std::bit_floor(std::clamp<u64>(std::min(tuned("own_segments", wanted), fitting), 1, 8));
}

// Mirrors TileMemory in kernels/gpu/tile.cl, and what finish and finish_short add to it.
GpuTiling GpuTiles::sorting_with(u64 group, u64 most_items, bool segmented) const {
  const u64 index_bytes = sort_.layout.index_bits / 8;
  const u64 segments = segmented ? own_segments(group) : 0;
  const u64 room = free_local_memory(group) - 256 - group * segments * segment_bytes();
  const u64 beside_words = 8 * staged_bytes_ + (segmented ? 16 : 1);  // bits per item
  const u64 fitting =
      std::min(8 * room / (beside_words + 8 * index_bytes),
               8 * (room - std::min(room, rank_counter_bytes(group, buckets_))) / beside_words);
  const u64 items = items_within(std::min<u64>(most_items, 31), fitting, group);
  // Odd, so that work-items' blocks of words start in different banks.
  const u64 odd = std::max((items - 1) | 1, (smallest_tile / group) | 1);
  return {group, odd, 64, buckets_, segments};
}

// A payload waits in registers, and beside a wide key or a digit pass it would be spilled.
u64 GpuTiles::sorting_registers() const {
  const bool keys_repeat = sort_.map.mask < sort_.longest_segment() / 16;
  const bool crowded =
      sort_.layout.payload_bits != 0 && (sort_.layout.key_bits == 64 || keys_repeat);
  return tuned("sort_registers", crowded ? 80 : 64);
}

GpuTiling GpuTiles::sorting(bool segmented) const {
  const u64 most_items = tuned("sort_items", sort_.layout.payload_bits == 0 ? 23 : 19);
  for (u64 group = group_size("sort_group", 256);; group /= 2) {
    GpuTiling tiling = sorting_with(group, std::max(most_items, fewest_items), segmented);
    tiling.registers = sorting_registers();
    if (tiling.items >= fewest_items) return tiling;
  }
}

// Each size of tile is a program, so there are few.
GpuTiling GpuTiles::quick_sorting(u64 size) const {
  const u64 wide = group_size("quick_group", 512);
  if (tuned("quick_tiles", target_.device.is_gpu) == 0 || wide == 1) return sorting();
  for (const GpuTiling& tiling :
       {sorting_with(wide / 2, fewest_items, false), sorting_with(wide, fewest_items, false),
        sorting_with(wide, 11, false)}) {
    if (tiling.items >= fewest_items && tiling.tile() >= size) return tiling;
  }
  return sorting();
}

Program GpuTiles::program(const std::string& file, const GpuTiling& tiling) const {
  // A CPU runs this shape only to test it, and there optimising takes far longer than it saves.
  const bool quick_build = tuned("quick_build", !target_.device.is_gpu) != 0;
  Program program = sort_.program("gpu/" + file);
  program.parameters.insert({{"GROUP_SIZE", tiling.group_size},
                             {"ITEMS", tiling.items},
                             {"TEAM_SIZE", team_size(tiling.group_size)},
                             {"BUCKETS", tiling.buckets},
                             {"BINS", bins(tiling)},
                             {"OWN_SEGMENTS", tiling.segments},
                             {"PRIMITIVES", primitives(tiling.group_size)},
                             {"QUICK_BUILD", quick_build || tiling.items > 32}});
  if (quick_build) {
    program.options = "-cl-opt-disable";
  } else if (target_.device.has_ptx) {
    const u64 most = std::min<u64>(65536 / tiling.group_size, 255);
    program.options = "-cl-nv-verbose " + register_cap(std::clamp<u64>(tiling.registers, 32, most));
  }
  return program;
}

}  // namespace clsort::planning
