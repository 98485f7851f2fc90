// What the GPU shape's planner and kernels must agree on. Compiles as C++ and as OpenCL C.
#ifndef CLSORT_KERNELS_GPU_LISTS_H
#define CLSORT_KERNELS_GPU_LISTS_H

#include "abi.h"

#ifndef __OPENCL_VERSION__
namespace clsort::abi {
#endif

// Segments wait in lists. List 0 feeds partition and finish; each level has one of the others.
enum { FINAL_LIST = 0, LIST_COUNT = 8 };

// Partition's tables are handed out in blocks of this many entries.
enum { TABLE_BLOCK = 16 };

// A group of global_count takes this many buckets.
enum { STRIP_BUCKETS = 4 };

// A group of sample_whole ranks this many samples at a time, one less than a power of two.
enum { RANKED_SAMPLES = 63 };

// How much of each pool a list's segments have claimed. The lists lie at the start of scratch.
struct List {
  u32 segments, stretches, parts, splitters, table_blocks;
  u32 probed_slopes, slopes;  // what is seen of a whole array's order; see ordered.cl
};

// A stretch is what one group counts or partitions; a part is what one group finishes, or what
// becomes one segment at the next level.
struct Segment {
  u64 begin, size;
  u64 least;    // an even digit maps the keys from here up ...
  float scale;  // ... to buckets by this factor
  u32 home;     // which arrays hold its items
  u32 digit_kind;
  u32 buckets, buckets_per_part;
  u32 stretches;
  u32 first_stretch, first_part, first_splitter, first_table_block;
};

// An item of the sorted sample, at which a bucket starts.
struct Splitter {
  u64 key;
  u64 position;  // in the segment; it decides where equal keys go
};

// Byte offsets into scratch.
struct GpuRegions {
  u64 spare_items, spare_payloads;
  u64 segments, next_segments, final_segments;
  u64 stretch_owners, part_owners, splitters;
  u64 tile_table, stretch_table, positions;
};

struct GpuConstants {
  struct SortConstants sort;
  struct GpuRegions at;
  u64 final_limit;  // segments up to this size go to the final list, and longer ones ...
  u32 next_list;    // ... to this one
  u32 list;         // the list that this step works on
  u64 part_size;    // what the digit aims for
  u32 stretch_size;
  u32 most_buckets;
  u32 most_buckets_per_part;
  u32 samples_per_part;
  u32 whole;  // the list is the whole array, as its only segment
  u32 unused;
};

#ifndef __OPENCL_VERSION__
}  // namespace clsort::abi
#endif

#endif
