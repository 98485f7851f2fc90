// The constants of the kernels that both shapes share. Compiles as C++ and as OpenCL C.
#ifndef CLSORT_KERNELS_OPS_ABI_H
#define CLSORT_KERNELS_OPS_ABI_H

#include "key_map.h"

#ifndef __OPENCL_VERSION__
namespace clsort::abi {
#endif
// NOLINTBEGIN(modernize-avoid-c-arrays): OpenCL C has no others.

// A work-item orders so many entries at a time, so no row takes fewer slots of a tile.
enum { BITONIC_LEAST_SLOTS = 4 };

struct BitonicConstants {
  struct SortConstants sort;
  u64 block;   // the length of the sorted blocks that this step helps to make
  u64 stride;  // global steps: how far apart the two items of a pair lie
  u64 copy_offset, copy_payloads_offset, labels_offset;  // in the scratch, after the entries
  u32 first, last;                                       // among the sort's steps
};

// A tally also keeps a total for each block of this many keys.
enum { TALLY_BLOCK = 256 };

// So many fit in the 1,024 bytes of arguments that every device takes.
enum { MAX_FIELDS = 24, MAX_FIELD_ARRAYS = 8, MAX_GATHERED_ARRAYS = 16 };

// A number of up to 8 bytes, or a byte string. Joined, the fields make one long unsigned key.
struct Field {
  u32 item_size, offset, size;
  u32 begin;  // bytes of the joined key before it
  struct KeyOrder order;
  u8 array, is_string, big_endian, unused;
};

struct Fields {
  u32 count;
  u32 length;  // bytes of the joined key
  struct Field at[MAX_FIELDS];
};

// Ties of up to SHORT_TIE items are sorted when they are found. Longer ones are listed, and cut
// into pieces so that all work-items share the work on them. A merge sort starts from chunks.
enum { SHORT_TIE = 8, CHUNK_SIZE = 32 };

// Bytes. A shorter common prefix is not worth a wrong guess, which costs a pass over the keys.
enum { WORTH_SKIPPING = 4 };

// Neighbours whose keys are the same so far. All three count bytes of the joined key.
struct Tie {
  u32 known;   // that they are known to share
  u32 likely;  // that a sample of them shares
  u32 depth;   // that they all share, once measured
};

struct Piece {
  u32 tie, number;
};

// Offsets in the scratch. The pieces follow a header like a SpanList's.
struct TieListPlace {
  u64 spans, ties, pieces;
};

struct WordConstants {
  struct Fields fields;
  struct TieListPlace list, next_list;
  u64 whole_tie;     // where in the scratch the Tie of all items is, if the key has several words
  u64 segment_size;  // of equal segments, else 0
  u32 word_size;
  u32 follow_order;  // less significant keys have been sorted by already
  u32 may_skip;      // the key is long enough for a common prefix to be looked for
  u32 corrects;      // this launch extracts words again where a guess at a prefix was wrong
  u32 first_level, end_level;  // of the merge sort
};

struct Rearrangement {
  u64 flip;       // bits to invert, once the bytes have moved
  u8 origins[8];  // of each byte
  u32 item_size, unused;
};

struct GatheredArray {
  u32 item_size;
  u32 is_staged;  // if it is in place, this step moves it into the scratch; else a later one does
  u64 staging;    // where in the scratch
};

struct GatherConstants {
  struct GatheredArray arrays[MAX_GATHERED_ARRAYS];
  u32 array_count, tile_size;
  u32 indices_size, inverse_size;  // bytes per entry of those to write, else 0
  u32 first_index;                 // what they count from
  u32 check_order;
  u32 only_in_place;  // an earlier step has moved the other arrays
  u32 unused;
};

struct SearchConstants {
  struct Fields fields;
  u64 key_limit;
  u32 keys_per_work_item;
  u32 result_size;
  u32 follow_order;  // the items have not moved yet
  u32 after_ties;
};

// NOLINTEND(modernize-avoid-c-arrays)
#ifndef __OPENCL_VERSION__
}  // namespace clsort::abi
#endif

#endif
