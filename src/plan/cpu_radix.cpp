// Plans the CPU shape of radix sort; docs/cpu-kernels.md says how it works.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "cpu/layout.h"
#include "plan/primitive.hpp"

namespace clsort::planning {
namespace {

namespace cpu = abi::cpu;
using abi::u32;
using abi::u64;

constexpr u64 kib = 1024;
constexpr u64 most_lanes = 16;

struct Sizes {
  u64 item, payload, index;
};

u64 divide_up(u64 dividend, u64 divisor) { return (dividend + divisor - 1) / divisor; }

u64 bucket_count(u64 digit_bits) { return (u64{1} << digit_bits) + cpu::OUTER_BUCKETS; }

// Lays out a group's local memory, and returns the bytes that it needs.
u64 lay_out_workspace(cpu::Constants& plan, const Sizes& sizes, u64 line_items) {
  cpu::Workspace& at = plan.workspace;
  u64 end = 0;
  const auto take = [&end](u64 bytes) {
    return static_cast<u32>(std::exchange(end, end + divide_up(bytes, 64) * 64));
  };
  const u64 buckets = bucket_count(plan.most_digit_bits);
  at.digits = take(cpu::CHUNK * sizeof(u32));
  at.words = take(cpu::CHUNK * sizeof(u32));
  at.bounds = take(buckets * sizes.index);
  const u64 common_end = end;

  at.slots = take(buckets * sizeof(u32));
  at.line_items = take(buckets * line_items * sizes.item);
  at.line_payloads = take(buckets * line_items * sizes.payload);
  const u64 pass_end = std::exchange(end, common_end);

  at.items = take(plan.most_samples * sizes.item);
  at.samples = take(plan.most_samples * sizeof(u32));
  at.cells = take(plan.most_samples / 4 * sizeof(u32));
  const u64 sample_end = std::exchange(end, common_end);

  const u64 padded = plan.capacity + cpu::BIN_SLOTS;
  const u64 bins = plan.capacity / plan.bin_load + 2 * most_lanes;
  at.items = take(padded * sizes.item);
  at.payloads = take(padded * sizes.payload);
  at.order = take(padded * sizeof(u32));
  at.cursors = take(bins * sizeof(u32));
  at.rows = take(bins * cpu::BIN_SLOTS * sizeof(u32));
  at.unsettled = take(padded / 2 * sizeof(u32));
  at.spill = take(padded * sizeof(u32));
  return std::max({pass_end, sample_end, end});
}

}  // namespace

Plan plan_cpu_radix(const Primitive& sort, const Target& target) {
  const auto tuned = [&target](const char* name, u64 otherwise, u64 least, u64 most) {
    return static_cast<u32>(std::clamp(target.tuning.get(name, otherwise), least, most));
  };
  const Sizes sizes{sort.layout.item_bits / 8, sort.layout.payload_bits / 8,
                    sort.layout.index_bits / 8};
  const u64 item_bytes = sizes.item + sizes.payload;
  const u64 longest = sort.longest_segment();
  const u64 local_bytes = std::min(target.device.local_memory, 2048 * kib) / kib * kib - kib;
  const u64 line_items = std::bit_floor(tuned("cpu.line_items", 32, 16, 128));

  cpu::Constants plan{};
  plan.sort = sort.constants();
  plan.bin_load = tuned("cpu.bin_load", 20, 8, cpu::BIN_SLOTS);
  plan.rank_limit = tuned("cpu.rank_limit", 48, most_lanes, 256);
  plan.bucket_size = tuned("cpu.bucket_size", 8 * kib, 1, 64 * kib);
  plan.least_streamed = tuned("cpu.least_streamed", 4096 * kib / item_bytes, 1, UINT32_MAX);

  // Each size shrinks, with the others at their least, until it fits in local memory.
  plan.capacity = 0;
  plan.most_digit_bits = cpu::LEAST_DIGIT_BITS;
  plan.most_samples = 256;
  const auto fit = [&](u32& size, u32 wanted, auto smaller) {
    const u32 least = size;
    size = std::max(wanted, least);
    while (size > least && lay_out_workspace(plan, sizes, line_items) > local_bytes) {
      size = smaller(size);
    }
  };
  fit(plan.most_digit_bits,
      std::min(tuned("cpu.digit_bits", 11, cpu::LEAST_DIGIT_BITS, 14),
               static_cast<u32>(std::bit_width(longest / plan.bucket_size))),
      [](u32 bits) { return bits - 1; });
  fit(plan.most_samples, 16 * kib, [](u32 samples) { return samples / 2; });
  fit(plan.capacity, tuned("cpu.capacity", 48 * kib, 16, 0xffff),
      [](u32 items) { return items - items / 16 - 1; });
  plan.bucket_size = std::min(plan.bucket_size, plan.capacity / 2);

  const u64 per_worker = tuned("cpu.items_per_worker", 32 * kib, 1, UINT32_MAX);
  const u64 workers = std::clamp<u64>(sort.max_count / per_worker, 1,
                                      tuned("cpu.workers", target.device.compute_units, 1, 1024));
  plan.tiles_per_level = static_cast<u32>(workers * tuned("cpu.tiles_per_worker", 2, 1, 16));
  plan.most_shared = static_cast<u32>(std::min(4 * workers, 32 + sort.max_count / (128 * kib)));
  plan.least_shared = std::max<u64>(per_worker, plan.tiles_per_level);
  if (longest > std::max(plan.least_shared, sort.max_count / plan.most_shared / 4) &&
      (workers > 1 || longest > plan.capacity)) {
    const u64 levels = longest < 2048 * kib ? 1 : longest < 8192 * kib ? 2 : 3;
    plan.level_count = tuned("cpu.levels", levels, 0, 8);
  }

  ScratchLayout scratch;
  cpu::Regions& regions = plan.regions;
  if (plan.level_count > 0) {
    const u64 tiles = u64{plan.tiles_per_level} + plan.most_shared;
    const u64 buckets = bucket_count(plan.most_digit_bits);
    const u64 new_buckets = std::min(plan.most_shared * buckets,
                                     2 * sort.max_count / plan.bucket_size +
                                         plan.most_shared * bucket_count(cpu::LEAST_DIGIT_BITS));
    scratch.take(sizeof(cpu::Progress));
    regions.shared = scratch.take(plan.most_shared * sizeof(cpu::Shared));
    regions.next_shared =
        plan.level_count > 1 ? scratch.take(plan.most_shared * sizeof(cpu::Shared)) : 0;
    regions.tiles = scratch.take(tiles * sizeof(cpu::Tile));
    regions.counts = scratch.take(tiles * buckets * sizes.index);
    regions.buckets = scratch.take(plan.level_count * new_buckets * sizeof(cpu::Bucket));
  }
  if (plan.level_count > 0 || longest > plan.capacity) {
    regions.stack = scratch.take((sort.max_count / plan.capacity + 1) * sizeof(cpu::Bucket));
    regions.spare_items = scratch.take(sort.max_count * sizes.item);
    regions.spare_payloads = scratch.take(sort.max_count * sizes.payload);
  }

  Program program = sort.program("cpu/radix.cl");
  program.parameters["LANES"] = target.device.vector_bytes >= 64 ? 16 : 8;
  program.parameters["LINE_ITEMS"] = line_items;
  program.parameters["WORKSPACE_BYTES"] = local_bytes;
  Plan result;
  result.scratch_size = scratch.size();
  const auto add = [&](const char* kernel, u64 groups, std::string note = {}) {
    result.steps.push_back(
        {program, kernel, 1, Grid::fixed(groups), sort.buffers(), bytes_of(plan), std::move(note)});
  };
  for (; plan.level < plan.level_count; ++plan.level) {
    add("sample", 1,
        plan.level == 0 ? "a digit of up to " + std::to_string(plan.most_digit_bits) +
                              " bits, in " + std::to_string(plan.tiles_per_level) + " tiles"
                        : "again, for buckets too large for one core");
    add("count", workers);
    add("global_count", 1);
    add("shuffle_tiles", workers);
    std::swap(regions.shared, regions.next_shared);
  }
  add("finish", plan.level_count > 0 ? workers : std::min(workers, sort.max_segments),
      "buckets of up to " + std::to_string(plan.capacity) + " items in cache");
  return result;
}

}  // namespace clsort::planning
