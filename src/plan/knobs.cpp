#include "plan/knobs.hpp"

#include <algorithm>

namespace clsort::planning {
namespace {

Request sort_of(clsort_type type, std::size_t key_size, std::uint64_t count) {
  return {.keys = {{.type = type, .flags = 0, .offset = 0, .length = key_size, .array = 0}},
          .item_sizes = {key_size},
          .max_count = count};
}

Request narrow_keys(std::uint64_t count) { return sort_of(CLSORT_UINT32, 4, count); }

Request wide_pairs(std::uint64_t count) {
  Request pairs = sort_of(CLSORT_UINT64, 8, count);
  pairs.item_sizes.push_back(4);
  return pairs;
}

// For short arrays if the count is 0; else for the equal segments of so many items.
Knob bitonic_limit(const std::string& name, std::uint64_t large_count, std::uint64_t count = 0) {
  Knob knob{name, {0}, {}};
  for (std::uint64_t size = 4; size <= std::min<std::uint64_t>(8192, large_count / 16); size *= 2) {
    knob.candidates.push_back(size);
    knob.workloads.emplace_back(narrow_keys(std::max(size, count))).segment_size =
        count > 0 ? size : 0;
  }
  return knob;
}

}  // namespace

std::vector<Knob> knobs_of(Shape shape, std::uint64_t large_count) {
  const std::vector large{narrow_keys(large_count), wide_pairs(large_count)};
  if (shape == Shape::cpu) {
    return {bitonic_limit("cpu.bitonic_limit", large_count),
            bitonic_limit("cpu.bitonic_segment_limit", large_count, large_count / 16),
            {"cpu.bucket_size", {8192, 16384, 2048}, large},
            {"cpu.digit_bits", {10, 12, 9, 8}, large},
            {"cpu.capacity", {12288, 65535}, large},
            {"cpu.tiles_per_worker", {4, 1}, large},
            {"cpu.line_items", {16, 64}, large}};
  }
  return {bitonic_limit("gpu.bitonic_limit", large_count),
          bitonic_limit("gpu.bitonic_segment_limit", large_count, large_count / 16),
          {"gpu.level_items", {8, 12, 20, 4}, large},
          {"gpu.sort_items", {15, 11, 27, 7}, large},
          {"gpu.level_group", {256, 1024, 128}, large},
          {"gpu.sort_group", {512, 128, 64}, large},
          {"gpu.buckets", {256, 1024, 128}, large}};
}

}  // namespace clsort::planning
