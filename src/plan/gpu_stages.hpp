// What a segment goes through in the GPU shape of radix sort depends on its size alone:
//
//   up to a tile            finish_short
//   up to the final limit   the final stage: sample, partition, finish
//   above it                levels of sample, count, global_count and shuffle_tiles first
#pragma once

#include <cstdint>
#include <vector>

#include "plan/gpu_tiles.hpp"

namespace clsort::planning {

// What one list may hold, and how its segments are cut.
struct GpuStage {
  std::uint64_t segments = 1;  // at most
  std::uint64_t part_size = 1;
  std::uint64_t most_buckets = 1;
  std::uint64_t most_buckets_per_part = 1;
  std::uint64_t samples_per_part = 1;
  bool expected = true;  // false if it is likely to find nothing to do
  GpuTiling sampling{}, moving{};
};

struct GpuStages {
  std::vector<GpuStage> levels;
  GpuStage final;
  GpuTiling finishing;
  std::uint64_t final_limit = 0;
  bool samples_itself = false;  // partition does, to save a launch
};

// For segments longer than a tile.
GpuStages choose_stages(const Primitive& sort, const Target& target, const GpuTiles& tiles);

}  // namespace clsort::planning
