// What the CPU shape's planner and kernels agree on. Compiles as C++ and as OpenCL C.
#ifndef CLSORT_KERNELS_CPU_LAYOUT_H
#define CLSORT_KERNELS_CPU_LAYOUT_H

#include "abi.h"

#ifndef __OPENCL_VERSION__
namespace clsort::abi::cpu {
#endif

enum {
  MOST_LANES = 16,
  PIECE_BITS = 5,
  PIECES = 1 << PIECE_BITS,
  MOST_DIGIT_BITS = 12,
  LEAST_BUCKET = 1024,  // items that a digit aims at, unless bucket_size is less
  MOST_RANKED = 64      // items in a segment that is sorted by rank
};

// Its root is node 1; see key_tree.cl.
struct KeyTree {
  u32 low_halves[2 * PIECES], high_halves[2 * PIECES];
};

// The top words of the keys that have values in fixed point; see floats.cl.
struct ValueScale {
  u32 zero, reach;
};

enum DigitKind { EXACT, BY_KEY, BY_VALUE, IN_PIECES };

// A monotone map from keys to buckets; see digit.cl.
struct Digit {
  u32 bits;
  u32 kind;
  struct ValueScale scale;
  u64 low, high;        // the keys or values that a plain digit scales
  struct KeyTree tree;  // its leaves are the pieces' first keys
  u32 slopes[PIECES];
};

// A stretch of items that belong together in the result, and the arrays that hold them now.
struct Bucket {
  u64 begin, size;
  u32 place;
  u32 is_sorted;
};

// A bucket on a worker's stack.
struct Waiting {
  struct Bucket bucket;
  u64 below;
};

// A bucket that is too large for one worker, and that all workers split.
struct Shared {
  struct Bucket bucket;
  struct Digit digit;
  u32 first_tile, tile_count;
  u32 order;
  u32 is_counted;  // the counts alone give its sorted items
};

struct Tile {
  u64 begin, size;
  u32 shared;
  u32 order;
};

// The start of the scratch. The first launch sets it up.
struct Progress {
  u32 shared_count[2];  // of even and odd levels
  u32 tile_count, large_count, small_count;
  u32 count_ticket, shuffle_ticket, finish_ticket;
  u32 order;  // of the whole array, as partition finds it
  u32 unused;
};

// Byte offsets in the scratch.
struct Regions {
  u64 shared, next_shared, tiles, counts, large, small, stack, spare_items, spare_payloads;
  u64 fragment_items, fragment_payloads;
};

struct Constants {
  struct SortConstants sort;
  struct Regions regions;
  u64 least_shared;    // items; smaller buckets are left to one worker
  u64 least_streamed;  // items; a worker's smaller buckets are expected to stay in its cache
  u32 level, level_count;
  u32 most_shared, most_large, tiles_per_level;
  u32 most_digit_bits, bucket_size;
  u32 longest_line;  // entries
  u32 capacity;      // items that a worker sorts in cache
  u32 rank_limit;
  u32 in_fragments;  // partition stands for the one level
  u32 unused;
};

#ifndef __OPENCL_VERSION__
}  // namespace clsort::abi::cpu
#endif

#endif
