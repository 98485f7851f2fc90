// Turns the stages of the GPU shape of radix sort into launches, and lays out their scratch.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "gpu/lists.h"
#include "plan/gpu_stages.hpp"

namespace clsort::planning {
namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

std::string tiles_of(const GpuTiling& tiling) {
  return fmt::format("tiles of {} x {}", tiling.group_size, tiling.items);
}

std::string note_on(const GpuStage& stage) {
  return fmt::format("up to {} buckets, {}{}", stage.most_buckets, tiles_of(stage.moving),
                     stage.expected ? "" : ", for any segment that needs it");
}

class GpuRadixPlanner {
 public:
  GpuRadixPlanner(const Primitive& sort, const Target& target)
      : sort_(sort),
        tiles_(sort, target),
        count_(sort.max_count),
        whole_(sort.segment_kind == abi::SEGMENTS_WHOLE),
        resident_(u64{4} * target.device.compute_units) {
    constants_.sort = sort.constants();
  }

  Plan plan(const Target& target) && {
    if (sort_.longest_segment() <= tiles_.sorting(!whole_).tile()) {
      add_finish_short();
      return std::move(plan_);
    }
    stages_ = choose_stages(sort_, target, tiles_);
    lay_out_lists();
    if (!whole_) add_routing();
    for (std::size_t level = 0; level < stages_.levels.size(); ++level) add_level(level);
    add_final_stage();
    return std::move(plan_);
  }

 private:
  void lay_out_lists() {
    lasting_.take(abi::LIST_COUNT * sizeof(abi::List));
    constants_.at.spare_items = lasting_.take(count_ * sort_.layout.item_bits / 8);
    constants_.at.spare_payloads = lasting_.take(count_ * sort_.layout.payload_bits / 8);
    lists_.push_back(lasting_.take((stages_.final.segments + 1) * sizeof(abi::Segment)));
    for (const GpuStage& level : stages_.levels) {
      lists_.push_back(lasting_.take(level.segments * sizeof(abi::Segment)));
    }
    constants_.at.final_segments = lists_[abi::FINAL_LIST];
  }

  // Where the next steps send segments: to this level if they are long and there is one.
  void route_to(std::size_t level) {
    const bool exists = level < stages_.levels.size();
    constants_.final_limit = exists ? stages_.final_limit : std::numeric_limits<u64>::max();
    constants_.next_list = exists ? static_cast<u32>(level + 1) : 0;
    constants_.at.next_segments = lists_[constants_.next_list];
  }

  void work_on(const GpuStage& stage, std::size_t list, u64 stretch_size, bool first) {
    constants_.list = static_cast<u32>(list);
    constants_.at.segments = lists_[list];
    constants_.part_size = stage.part_size;
    constants_.most_buckets = static_cast<u32>(stage.most_buckets);
    constants_.most_buckets_per_part = static_cast<u32>(stage.most_buckets_per_part);
    constants_.samples_per_part = static_cast<u32>(stage.samples_per_part);
    constants_.stretch_size = static_cast<u32>(stretch_size);
    constants_.whole = whole_ && first ? 1 : 0;
  }

  Step& add(const std::string& file, const std::string& kernel, const GpuTiling& tiling, Grid grid,
            std::string note = {}) {
    return plan_.steps.emplace_back(Step{tiles_.program(file, tiling), kernel, tiling.group_size,
                                         grid, sort_.buffers(), bytes_of(constants_),
                                         std::move(note)});
  }

  // Kernels loop over what is left, so a grid is a guess. One turn for each group is quickest, but
  // idle groups cost time too.
  [[nodiscard]] Grid grid(const GpuStage& stage, u64 per_group) const {
    Grid grid{.per_group = per_group,
              .extra = constants_.whole != 0 ? 0 : std::min(stage.segments, resident_)};
    if (!stage.expected) grid.most = 2 * resident_;
    grid.most_for_device_count = std::max(2 * resident_, grid.groups(count_) / 8);
    return grid;
  }

  void add_finish_short() {
    const GpuTiling tiling = whole_ ? tiles_.quick_sorting(count_) : tiles_.sorting(true);
    // A group's last tile is seldom full, so where there is plenty to do each takes several.
    const Grid shares{
        .per_group = std::clamp(count_ / (2 * resident_), tiling.tile() / 2, 4 * tiling.tile()),
        .extra = std::min(sort_.max_segments / (4 * tiling.group_size), resident_)};
    add("finish_short.cl", "finish_short", tiling, whole_ ? Grid::fixed(1) : shares,
        fmt::format("in local memory, {}", tiles_of(tiling)));
  }

  void add_routing() {
    route_to(0);
    add("finish_short.cl", "start_lists", tiles_.sorting(true), Grid::fixed(1),
        "for segments longer than a tile");
    add_finish_short();
  }

  void add_sample(const GpuStage& stage) {
    if (constants_.whole != 0) {
      const u64 samples = std::min(stage.sampling.tile(),
                                   divide_up(count_, stage.part_size) * stage.samples_per_part);
      add("sample_whole.cl", "sample_whole", stage.sampling,
          Grid::fixed(std::min(divide_up(samples, abi::RANKED_SAMPLES), resident_ / 4)),
          note_on(stage));
      return;
    }
    add("sample.cl", "sample", stage.sampling,
        Grid::fixed(std::clamp<u64>(stage.segments, 1, 4 * resident_)), note_on(stage));
  }

  void add_level(std::size_t number) {
    const GpuStage& level = stages_.levels[number];
    const GpuTiling& tiling = level.moving;
    // Long stretches leave global_count little to do. Counts within one must fit 16 bits.
    const u64 tiles_per_stretch = std::clamp<u64>(count_ / (tiling.tile() * resident_ * 2), 1,
                                                  std::min<u64>(65535 / tiling.tile() + 1, 8));
    const u64 stretch = tiles_per_stretch * tiling.tile();
    work_on(level, number + 1, stretch, number == 0);
    route_to(number + 1);

    const u64 stretches = count_ / stretch + level.segments, row = level.most_buckets + 1;
    ScratchLayout scratch = lasting_;
    constants_.at.stretch_owners = scratch.take(stretches * sizeof(u32));
    constants_.at.splitters =
        scratch.take(level.segments * level.most_buckets * sizeof(abi::Splitter));
    constants_.at.tile_table = scratch.take(stretches * tiles_per_stretch * row * 2);
    constants_.at.stretch_table = scratch.take(stretches * row * sizeof(u32));
    constants_.at.positions = scratch.take(stretches * row * sort_.layout.index_bits / 8);
    plan_.scratch_size = std::max(plan_.scratch_size, scratch.size());

    add_sample(level);
    add("level.cl", "count", tiling, grid(level, stretch));
    const u64 strips = level.segments * divide_up(level.most_buckets, abi::STRIP_BUCKETS);
    add("level.cl", "global_count", tiling, Grid::fixed(std::clamp<u64>(strips, 1, resident_)));
    add("level.cl", "shuffle_tiles", tiling, grid(level, tiling.tile()));
  }

  void add_final_stage() {
    const GpuStage& stage = stages_.final;
    const u64 tile = stage.moving.tile();
    work_on(stage, abi::FINAL_LIST, tile, stages_.levels.empty());

    // A sampled digit may double its parts.
    const u64 parts = count_ / stage.part_size + stage.segments + 1;
    const u64 buckets = std::max<u64>(stage.most_buckets_per_part, 2) * parts;
    const u64 entries = count_ / tile * (std::min(buckets, stage.most_buckets) + 1) + buckets +
                        (stage.segments + 1) * (abi::TABLE_BLOCK + 1);
    ScratchLayout scratch = lasting_;
    constants_.at.stretch_owners = scratch.take((count_ / tile + stage.segments) * sizeof(u32));
    constants_.at.part_owners = scratch.take(2 * parts * sizeof(u32));
    constants_.at.splitters = scratch.take(buckets * sizeof(abi::Splitter));
    constants_.at.tile_table = scratch.take(entries * 2);
    plan_.scratch_size = std::max(plan_.scratch_size, scratch.size());

    const bool samples_itself = stages_.samples_itself;
    if (!samples_itself) add_sample(stage);
    Step& partition = add("partition.cl", "partition", stage.moving,
                          samples_itself ? Grid{.per_group = tile} : grid(stage, tile),
                          samples_itself ? note_on(stage) : "");
    partition.program.parameters["SAMPLES_ITSELF"] = samples_itself;
    add("finish.cl", "finish", stages_.finishing, grid(stage, stage.part_size),
        fmt::format("in local memory, {}", tiles_of(stages_.finishing)));
  }

  const Primitive& sort_;
  GpuTiles tiles_;
  u64 count_;
  bool whole_;
  u64 resident_;  // about how many groups the device runs at once
  GpuStages stages_;
  std::vector<u64> lists_;  // where in scratch each list's segments lie
  ScratchLayout lasting_;   // each stage's tables follow, in the same place
  abi::GpuConstants constants_{};
  Plan plan_;
};

}  // namespace

Plan plan_gpu_radix(const Primitive& sort, const Target& target) {
  return GpuRadixPlanner(sort, target).plan(target);
}

}  // namespace clsort::planning
