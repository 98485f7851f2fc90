// What the CPU shape's planner and kernels agree on. Compiles as C++ and as OpenCL C.
#ifndef CLSORT_KERNELS_CPU_LAYOUT_H
#define CLSORT_KERNELS_CPU_LAYOUT_H

#include "abi.h"

#ifndef __OPENCL_VERSION__
namespace clsort::abi::cpu {
#endif

enum {
  CHUNK = 256,         // items whose digits are worked out at a time
  BIN_SLOTS = 32,      // inputs of the sorting network
  LEAST_BIN_LOAD = 8,  // a load below it would need bins past the room that the planner leaves
  LEAST_DIGIT_BITS = 4,
  OUTER_BUCKETS = 2,  // for the keys below and above a digit's range
  CURVE_BITS = 10,
  MOST_CURVES = 3
};

// A monotone map from keys to buckets; see digit.cl.
struct Digit {
  u64 low, high;
  u32 drop, scale;
  u32 bits;
  u32 curve_count, curve_bits;
  u32 unused;
};

// A stretch of items that belong together in the result, and the arrays that hold them now.
struct Bucket {
  u64 begin, size;
  u32 place;
  u32 below;  // on a stack, the slot of the next
};

// A bucket that is too large for one core, and that all cores split.
struct Shared {
  struct Bucket bucket;
  struct Digit digit;
  u32 first_tile, tile_count;
  u32 order;
  u32 unused;
  u32 curves[MOST_CURVES << CURVE_BITS];
};

struct Tile {
  u64 begin, size;
  u32 shared;
  u32 order;
};

// The start of the scratch. The first launch sets it up.
struct Progress {
  u32 shared_count[2];  // of even and odd levels
  u32 tile_count, bucket_count;
  u32 count_ticket, shuffle_ticket, finish_ticket;
};

// Byte offsets in the scratch.
struct Regions {
  u64 shared, next_shared, tiles, counts, buckets, stack, spare_items, spare_payloads;
};

// Byte offsets in a group's local memory. A pass and a sort in cache use the same bytes in turn.
struct Workspace {
  u32 digits, words, bounds;
  u32 slots, line_items, line_payloads;
  u32 items, payloads, order, spill, unsettled, cursors, rows;
  u32 samples, cells;
  u32 unused;
};

struct Constants {
  struct SortConstants sort;
  struct Regions regions;
  struct Workspace workspace;
  u64 least_shared;    // items; smaller buckets are left to one core
  u64 least_streamed;  // items; smaller buckets are expected to stay in cache
  u32 level, level_count;
  u32 most_shared, tiles_per_level;
  u32 most_digit_bits, bucket_size;
  u32 most_samples;
  u32 capacity;  // items that a group sorts in cache
  u32 bin_load;  // mean items in a bin
  u32 rank_limit;
};

#ifndef __OPENCL_VERSION__
}  // namespace clsort::abi::cpu
#endif

#endif
