// Plans the GPU shape of radix sort. What a segment goes through depends on its size alone:
//
//   up to a tile            finish_short
//   up to the final limit   sample, partition, finish
//   above it                levels of sample, count, global_count and shuffle first
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "gpu/lists.h"
#include "plan/gpu_tiles.hpp"
#include "plan/primitive.hpp"

namespace clsort::planning {
namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr u64 unlimited = std::numeric_limits<u64>::max();

// A sampled bucket is very rarely more than this many times the mean.
constexpr u64 headroom = 3;

u64 divide_up(u64 a, u64 b) { return (a + b - 1) / b; }

// A tile of this size is seldom outgrown by a sampled part, so that none needs halving.
u64 roomy(u64 part_size) { return part_size * 5 / 2; }

std::string tiles_of(const GpuTiling& tiling) {
  return fmt::format("tiles of {} x {}", tiling.group_size, tiling.items);
}

// What one list may hold, and how its segments are cut.
struct Stage {
  u64 segments = 1;  // at most
  u64 part_size = 1;
  u64 most_buckets = 1;
  bool expected = true;  // false if it is likely to find nothing to do
  u64 region = 0;        // of its segments
};

class GpuRadixPlanner {
 public:
  GpuRadixPlanner(const Primitive& sort, const Target& target)
      : sort_(sort),
        tuning_(target.tuning),
        tiles_(sort, target),
        count_(sort.max_count),
        whole_(sort.segment_kind == abi::SEGMENTS_WHOLE),
        resident_(u64{4} * target.device.compute_units) {
    constants_.sort = sort.constants();
  }

  Plan plan() && {
    const u64 longest = sort_.longest_segment();
    if (longest <= tiles_.sorting(!whole_).tile()) {
      add_finish_short();
    } else {
      choose_stages(longest);
      lay_out_lists();
      if (!whole_) add_routing();
      for (std::size_t level = 0; level < levels_.size(); ++level) add_level(level);
      add_final_stage();
    }
    return std::move(plan_);
  }

 private:
  // ---- Which stages

  void choose_stages(u64 longest) {
    const u64 buckets = tiles_.buckets(), full_tile = tiles_.sorting().tile();
    const u64 full_part = full_tile * percent("gpu.fill", 85) / 100;
    final_limit_ = buckets * full_tile * percent("gpu.final_fill", 70) / 100;

    // A short array is cut finer, into smaller tiles, to keep the whole device busy.
    const u64 least_part =
        std::min(std::max<u64>(tuning_.get("gpu.least_part", 512), 16), full_part);
    const u64 part = std::clamp(divide_up(count_, resident_ / 2), least_part, full_part);
    sorting_ = tiles_.sorting();
    if (whole_ && part < full_part) {
      sorting_ =
          tiles_.quick_sorting(std::min(roomy(part), std::max(part * 5 / 4, full_tile * 3 / 4)));
    }

    const u64 long_segments = std::min(sort_.max_segments, count_ / tiles_.sorting(true).tile());
    final_ = {long_segments, part, buckets, sort_.segment_kind <= abi::SEGMENTS_EQUAL};
    for (u64 limit = final_limit_; longest > limit && levels_.size() + 1 < abi::LIST_COUNT;
         limit = buckets * full_tile) {
      const bool first = levels_.empty();
      Stage level{std::min(first ? sort_.max_segments : unlimited, count_ / final_limit_)};
      level.most_buckets = buckets_for(longest, part);
      level.part_size = divide_up(longest, level.most_buckets);
      level.expected = first ? final_.expected : levels_.back().part_size > final_limit_;
      final_.segments += count_ / level.part_size + level.segments;
      longest = headroom * level.part_size;
      levels_.push_back(level);
    }
  }

  // A level and the final digit each move runs of items, which are longest if both cut alike.
  [[nodiscard]] u64 buckets_for(u64 size, u64 part) const {
    const auto alike = static_cast<u64>(std::sqrt(static_cast<double>(divide_up(size, part))));
    const u64 wanted = std::max(alike * tuning_.get("gpu.balance", 100) / 100,
                                divide_up(size, final_limit_ * 2 / 3));
    return std::clamp<u64>(wanted, 8, tiles_.buckets());
  }

  [[nodiscard]] u64 percent(const char* name, u64 otherwise) const {
    return std::clamp<u64>(tuning_.get(name, otherwise), 10, 100);
  }

  void lay_out_lists() {
    lasting_.take(abi::LIST_COUNT * sizeof(abi::List));
    constants_.at.spare_items = lasting_.take(count_ * sort_.layout.item_bits / 8);
    constants_.at.spare_payloads = lasting_.take(count_ * sort_.layout.payload_bits / 8);
    final_.region = lasting_.take((final_.segments + 1) * sizeof(abi::Segment));
    for (Stage& level : levels_)
      level.region = lasting_.take(level.segments * sizeof(abi::Segment));
    constants_.at.final_segments = final_.region;
  }

  // Where the next steps send segments: to this level if they are long and there is one.
  void route_to(std::size_t level) {
    const bool exists = level < levels_.size();
    constants_.final_limit = exists ? final_limit_ : unlimited;
    constants_.next_list = exists ? static_cast<u32>(level + 1) : 0;
    constants_.at.next_segments = exists ? levels_[level].region : 0;
  }

  void work_on(const Stage& stage, std::size_t list, u64 stretch_size, bool whole) {
    constants_.list = static_cast<u32>(list);
    constants_.at.segments = stage.region;
    constants_.part_size = stage.part_size;
    constants_.most_buckets = static_cast<u32>(stage.most_buckets);
    constants_.stretch_size = static_cast<u32>(stretch_size);
    constants_.whole = whole ? 1 : 0;
  }

  // ---- Steps

  Step& add(const std::string& file, const std::string& kernel, const GpuTiling& tiling, Grid grid,
            std::string note = {}, bool segmented = false) {
    return plan_.steps.emplace_back(Step{tiles_.program(file, tiling, segmented), kernel,
                                         tiling.group_size, grid, sort_.buffers(),
                                         bytes_of(constants_), std::move(note)});
  }

  // Kernels loop over what is left, so a grid is a guess. Idle groups cost time too.
  [[nodiscard]] Grid grid(const Stage& stage, u64 per_group, u64 extra) const {
    const u64 waves = stage.expected ? tuning_.get("gpu.waves", 1024) : 2;
    return {.per_group = per_group,
            .extra = std::min(extra, resident_),
            .most = std::max<u64>(waves, 1) * resident_};
  }

  void add_finish_short() {
    const GpuTiling tiling = whole_ ? tiles_.quick_sorting(count_) : tiles_.sorting(true);
    const u64 full_tile = tiling.tile();
    // A group's last tile is seldom full, so where there is plenty to do each takes several.
    const Grid shares{
        .per_group = std::clamp(count_ / (2 * resident_), full_tile / 2, 4 * full_tile),
        .extra = std::min(sort_.max_segments / (4 * tiling.group_size), resident_)};
    add("finish_short.cl", "finish_short", tiling, whole_ ? Grid::fixed(1) : shares,
        fmt::format("in local memory, {}", tiles_of(tiling)), !whole_);
  }

  void add_routing() {
    route_to(0);
    add("finish_short.cl", "start_lists", tiles_.sorting(true), Grid::fixed(1),
        "for segments longer than a tile", true);
    add_finish_short();
  }

  void add_sample(const Stage& stage, u64 parts, std::string note) {
    const GpuTiling tiling = tiles_.quick_sorting(
        std::min(parts * constants_.samples_per_part, tiles_.sorting().tile() * 3 / 4));
    add("sample.cl", "sample", tiling,
        Grid::fixed(std::clamp<u64>(stage.segments, 1, 4 * resident_)), std::move(note));
  }

  void add_level(std::size_t number) {
    const Stage& level = levels_[number];
    const GpuTiling tiling = tiles_.level();
    // Long stretches leave global_count little to do. Counts within one must fit 16 bits.
    const u64 tiles_per_stretch = std::clamp<u64>(count_ / (tiling.tile() * resident_ * 2), 1,
                                                  std::min<u64>(65535 / tiling.tile() + 1, 8));
    const u64 stretch = tiles_per_stretch * tiling.tile();
    work_on(level, number + 1, stretch, whole_ && number == 0);
    route_to(number + 1);
    constants_.most_buckets_per_part = 1;
    constants_.samples_per_part = static_cast<u32>(tuning_.get("gpu.level_samples", 32));

    const u64 stretches = count_ / stretch + level.segments, row = level.most_buckets + 1;
    ScratchLayout scratch = lasting_;
    constants_.at.stretch_owners = scratch.take(stretches * sizeof(u32));
    constants_.at.splitters =
        scratch.take(level.segments * level.most_buckets * sizeof(abi::Splitter));
    constants_.at.tile_table = scratch.take(stretches * tiles_per_stretch * row * 2);
    constants_.at.stretch_table = scratch.take(stretches * row * sizeof(u32));
    constants_.at.positions = scratch.take(stretches * row * sort_.layout.index_bits / 8);
    plan_.scratch_size = std::max(plan_.scratch_size, scratch.size());

    add_sample(level, level.most_buckets,
               fmt::format("up to {} buckets, {}{}", level.most_buckets, tiles_of(tiling),
                           level.expected ? "" : ", for any segment still too long"));
    add("level.cl", "count", tiling, grid(level, stretch, level.segments));
    const u64 strips = level.segments * divide_up(level.most_buckets, 4);
    add("level.cl", "global_count", tiling, Grid::fixed(std::clamp<u64>(strips, 1, resident_)));
    add("level.cl", "shuffle_tiles", tiling, grid(level, tiling.tile(), level.segments));
  }

  void add_final_stage() {
    const bool alone = whole_ && levels_.empty();
    const GpuTiling tiling = alone ? sorting_ : tiles_.partition();
    work_on(final_, abi::FINAL_LIST, tiling.tile(), alone);
    const u64 buckets_per_part =
        roomy(final_.part_size) <= sorting_.tile() ? 1 : tuning_.get("gpu.per_part", 4);
    constants_.most_buckets_per_part = static_cast<u32>(buckets_per_part);
    constants_.samples_per_part = 16;

    // A sampled digit may double its parts.
    const u64 parts = count_ / final_.part_size + final_.segments + 1;
    const u64 buckets = std::max<u64>(buckets_per_part, 2) * parts;
    const u64 full_tiles = count_ / tiling.tile();
    const u64 entries = full_tiles * (std::min(buckets, final_.most_buckets) + 1) + buckets +
                        (final_.segments + 1) * (abi::TABLE_BLOCK + 1);
    ScratchLayout scratch = lasting_;
    constants_.at.stretch_owners = scratch.take((full_tiles + final_.segments) * sizeof(u32));
    constants_.at.part_owners = scratch.take(2 * parts * sizeof(u32));
    constants_.at.splitters = scratch.take(buckets * sizeof(abi::Splitter));
    constants_.at.tile_table = scratch.take(entries * 2);
    plan_.scratch_size = std::max(plan_.scratch_size, scratch.size());

    std::string note = fmt::format("up to {} buckets, {}", final_.most_buckets, tiles_of(tiling));
    const u64 usual_size =
        whole_ && !alone ? levels_.front().part_size : count_ / sort_.max_segments;
    if (!alone)
      add_sample(final_, divide_up(usual_size, final_.part_size), std::exchange(note, {}));
    const Grid tiles =
        alone ? Grid{.per_group = tiling.tile()} : grid(final_, tiling.tile(), final_.segments);
    add("partition.cl", "partition", tiling, tiles, note).program.parameters["SAMPLES_ITSELF"] =
        alone;
    add("finish.cl", "finish", sorting_,
        grid(final_, final_.part_size, alone ? 0 : final_.segments),
        fmt::format("in local memory, {}", tiles_of(sorting_)));
  }

  const Primitive& sort_;
  const Tuning& tuning_;
  GpuTiles tiles_;
  u64 count_;
  bool whole_;
  u64 resident_;  // about how many groups the device runs at once
  u64 final_limit_ = 0;
  GpuTiling sorting_;
  std::vector<Stage> levels_;
  Stage final_;
  ScratchLayout lasting_;  // each stage's tables follow, in the same place
  abi::GpuConstants constants_{};
  Plan plan_;
};

}  // namespace

Plan plan_gpu_radix(const Primitive& sort, const Target& target) {
  return GpuRadixPlanner(sort, target).plan();
}

}  // namespace clsort::planning
