// The sizes that the GPU shape's kernels are compiled for, from the device's facts and tuning.
#pragma once

#include <cstdint>
#include <string>

#include "plan/primitive.hpp"

namespace clsort::planning {

struct GpuTiling {
  std::uint64_t group_size = 1;
  std::uint64_t items = 1;      // per work-item
  std::uint64_t registers = 0;  // a cap per work-item, for NVIDIA's compiler
  std::uint64_t buckets = 0;    // the most that a digit has, with one that takes a tile's padding
  std::uint64_t segments = 0;   // per work-item, where a tile holds several

  [[nodiscard]] std::uint64_t tile() const { return group_size * items; }
};

class GpuTiles {
 public:
  GpuTiles(const Primitive& sort, const Target& target);

  // Of count and shuffle_tiles.
  [[nodiscard]] GpuTiling level() const;
  // A wide digit has twice the buckets, where they fit.
  [[nodiscard]] GpuTiling partition(bool wide) const;
  // Of the kernels that sort a tile: the one with the best rate.
  [[nodiscard]] GpuTiling sorting(bool segmented = false) const;
  // Where too few tiles fill the device: the one that is soonest done with `size` items. It is
  // smaller than that only if all are.
  [[nodiscard]] GpuTiling quick_sorting(std::uint64_t size) const;

  [[nodiscard]] Program program(const std::string& file, const GpuTiling& tiling) const;

 private:
  [[nodiscard]] bool suits(const GpuTiling& tiling) const;
  [[nodiscard]] GpuTiling level_tiling(std::uint64_t buckets) const;
  [[nodiscard]] GpuTiling scattering(const std::string& name, GpuTiling usual) const;
  [[nodiscard]] GpuTiling sorting_with(std::uint64_t group_size, std::uint64_t most_items,
                                       bool segmented) const;
  [[nodiscard]] std::uint64_t own_segments(std::uint64_t group_size) const;
  [[nodiscard]] std::uint64_t segment_bytes() const;
  [[nodiscard]] std::uint64_t sorting_registers() const;
  [[nodiscard]] std::uint64_t tuned(const std::string& name, std::uint64_t otherwise) const;
  [[nodiscard]] std::uint64_t group_size(const std::string& name, std::uint64_t otherwise) const;
  [[nodiscard]] std::uint64_t team_size(std::uint64_t group_size) const;
  [[nodiscard]] std::uint64_t primitives(std::uint64_t group_size) const;
  [[nodiscard]] std::uint64_t bins(const GpuTiling& tiling) const;
  [[nodiscard]] std::uint64_t rank_counter_bytes(std::uint64_t group_size,
                                                 std::uint64_t buckets) const;
  [[nodiscard]] std::uint64_t digit_bytes(std::uint64_t buckets) const;
  [[nodiscard]] std::uint64_t free_local_memory(std::uint64_t group_size) const;

  const Primitive& sort_;
  const Target& target_;
  std::uint64_t staged_bytes_;  // per item
  std::uint64_t buckets_ = 0;
};

}  // namespace clsort::planning
