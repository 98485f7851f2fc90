#include "plan/gpu_stages.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/lists.h"

namespace clsort::planning {
namespace {

using u64 = std::uint64_t;

// A level's sampled bucket is very rarely more than this many times the mean.
constexpr u64 headroom = 3;

// The finish halves a part that outgrows its tile, which needs a few buckets to a part.
constexpr u64 enough_buckets_per_part = 3;

// A tile of this size is seldom outgrown by a sampled part, so that none needs halving.
u64 roomy(u64 part_size) { return part_size * 5 / 2; }

class StageChooser {
 public:
  StageChooser(const Primitive& sort, const Target& target, const GpuTiles& tiles)
      : sort_(sort),
        target_(target),
        tiles_(tiles),
        count_(sort.max_count),
        whole_(sort.segment_kind == abi::SEGMENTS_WHOLE),
        full_tile_(tiles.sorting().tile()) {}

  GpuStages choose() && {
    choose_parts();
    choose_last_digit();
    choose_levels();
    const u64 usual_size = whole_ && !stages_.levels.empty() ? stages_.levels.front().part_size
                                                             : count_ / sort_.max_segments;
    final_.sampling = sampling(divide_up(usual_size, final_.part_size) * final_.samples_per_part);
    return std::move(stages_);
  }

 private:
  [[nodiscard]] u64 percent_of(u64 whole, const char* name, u64 otherwise) const {
    return whole * std::clamp<u64>(target_.tuning.get(name, otherwise), 10, 100) / 100;
  }

  // A short array is cut finer, into smaller tiles, to keep the whole device busy.
  void choose_parts() {
    const u64 full_part = percent_of(full_tile_, "gpu.fill", 88);
    const u64 part = std::clamp(divide_up(count_, 2 * target_.device.compute_units),
                                std::min<u64>(512, full_part), full_part);
    const u64 ample = std::min(roomy(part), std::max(part * 5 / 4, full_tile_ * 3 / 4));
    stages_.finishing = whole_ && part < full_part ? tiles_.quick_sorting(ample) : tiles_.sorting();
    final_.part_size = part;
    final_.most_buckets_per_part = roomy(part) <= stages_.finishing.tile() ? 1 : 4;
    final_.samples_per_part = 16;
    final_.segments = std::min(sort_.max_segments, count_ / tiles_.sorting(true).tile());
    final_.expected = sort_.segment_kind <= abi::SEGMENTS_EQUAL;
  }

  void choose_last_digit() {
    // Every group would sort the same sample, which is free while each has a compute unit.
    const u64 units = std::max<u64>(target_.device.compute_units, 8);
    stages_.samples_itself = whole_ && count_ <= stages_.finishing.tile() * units &&
                             count_ <= limit_of(stages_.finishing);
    final_.moving = stages_.samples_itself ? stages_.finishing : tiles_.partition(false);
    if (!stages_.samples_itself &&
        usual_parts() * enough_buckets_per_part > most_buckets(final_.moving)) {
      final_.moving = tiles_.partition(true);
    }
    final_.most_buckets = most_buckets(final_.moving);
    stages_.final_limit = limit_of(final_.moving);
  }

  // How many parts the final stage is likely to cut a segment into.
  [[nodiscard]] u64 usual_parts() const {
    const u64 size = count_ / sort_.max_segments, parts = divide_up(size, final_.part_size);
    return size <= limit_of(tiles_.partition(true)) ? parts : parts / balanced_buckets(parts);
  }

  // A level writes short runs of items, and the finish reads them. Writes suffer the more, so a
  // level cuts less finely.
  [[nodiscard]] u64 balanced_buckets(u64 parts) const {
    return std::max<u64>(percent_of(static_cast<u64>(std::sqrt(parts)), "gpu.balance", 55), 8);
  }

  // Tables have a row for each tile, and must stay small beside the data.
  [[nodiscard]] u64 most_buckets(const GpuTiling& tiling, u64 bytes_per_bucket = 2) const {
    const u64 item_bytes = std::max((sort_.layout.item_bits + sort_.layout.payload_bits) / 8, 4U);
    const u64 row_bytes =
        tiling.tile() * item_bytes / 12 + (256 << 10) / divide_up(count_, tiling.tile());
    return std::min(tiling.buckets - 1, row_bytes / bytes_per_bucket);
  }

  // Of a segment in the final stage, such that a bucket is well below a tile.
  [[nodiscard]] u64 limit_of(const GpuTiling& partition) const {
    return percent_of(most_buckets(partition) * full_tile_, "gpu.final_fill", 45);
  }

  void choose_levels() {
    std::vector<GpuStage>& levels = stages_.levels;
    u64 longest = sort_.longest_segment(), limit = stages_.final_limit;
    while (longest > limit && levels.size() + 1 < abi::LIST_COUNT) {
      GpuStage level = level_for(longest);
      if (levels.empty()) level.segments = std::min(level.segments, sort_.max_segments);
      level.expected = levels.empty() ? final_.expected : longest > headroom * stages_.final_limit;
      final_.segments += count_ / level.part_size + level.segments;
      levels.push_back(level);
      longest = headroom * divide_up(longest, level.most_buckets);
      limit = final_.most_buckets * full_tile_;  // so rare a segment may fill its buckets
    }
  }

  [[nodiscard]] GpuStage level_for(u64 size) const {
    GpuStage level{
        .segments = count_ / stages_.final_limit, .samples_per_part = 32, .moving = tiles_.level()};
    const u64 ample_part = stages_.final_limit * 2 / 3;
    const u64 wanted =
        std::max(balanced_buckets(divide_up(size, final_.part_size)), divide_up(size, ample_part));
    level.most_buckets = std::min(wanted, most_buckets(level.moving, 4));
    // A count below the plan's largest should need no more levels than if it were planned for.
    level.part_size = std::min(divide_up(size, level.most_buckets), ample_part);
    level.sampling = sampling(level.most_buckets * level.samples_per_part);
    return level;
  }

  [[nodiscard]] GpuTiling sampling(u64 samples) const {
    return tiles_.quick_sorting(std::min(samples * 3 / 4, full_tile_ * 3 / 4));
  }

  const Primitive& sort_;
  const Target& target_;
  const GpuTiles& tiles_;
  u64 count_;
  bool whole_;
  u64 full_tile_;
  GpuStages stages_;
  GpuStage& final_ = stages_.final;
};

}  // namespace

GpuStages choose_stages(const Primitive& sort, const Target& target, const GpuTiles& tiles) {
  return StageChooser(sort, target, tiles).choose();
}

}  // namespace clsort::planning
