// What the host and every kernel must agree on. Compiles as C++ and as OpenCL C.
//
// A kernel's arguments are, in order: EXTENT_PARAMETERS (extent.cl); a pointer and a byte offset
// for each of its step's buffers; and its step's constants, as one struct, if it has any.
#ifndef CLSORT_KERNELS_ABI_H
#define CLSORT_KERNELS_ABI_H

#ifdef __OPENCL_VERSION__
typedef uchar u8;
typedef uint u32;
typedef ulong u64;
#else
#include <cstdint>
namespace clsort::abi {
using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
#endif

// What may differ from one enqueue to the next.
struct Call {
  u64 count;          // with a count on the device, the most that it may be
  u64 segment_count;  // of the caller's offsets
  u64 query_count;
  u32 count_size;   // bytes of the count on the device, or 0
  u32 offset_size;  // bytes of each of the caller's offsets, or 0
  u32 serial;       // differs between a plan's enqueues, and is never 0
  u32 unused;
};

// What kernels report. It starts as zeros, and outlives enqueues.
struct Status {
  u32 count_clamped;
  u32 offset_clamped;
  u32 index_clamped;
  u32 backward_offsets;  // the serial of the last enqueue whose offsets went backwards
};

// The order-preserving map from an item to an unsigned key; see key_of in keys.cl.
struct KeyMap {
  u64 flip;       // the sign bit of signed and float keys; all other bits too when descending
  u64 mask;       // the bits that take part in the order
  u64 sign;       // floats: the sign bit
  u64 rotation;   // floats: moves the NaNs that would come first round to the end
  u64 last;       // floats: keys above it tie with it, as NaNs may
  u64 low_zero;   // floats: this key ...
  u64 high_zero;  // ... ties with this one, as the two zeros may
  u32 shift;      // items wider than their key: where in the item the key starts
  u32 unused;
};

// Which stretches of the items a sort orders, each on its own.
enum SegmentKind {
  SEGMENTS_WHOLE,    // one, of all items
  SEGMENTS_EQUAL,    // of a fixed size; the last may be shorter
  SEGMENTS_OFFSETS,  // between the caller's offsets
  SEGMENTS_LISTED    // a SpanList that an earlier kernel wrote; only for a sort in place
};

// Followed by `count` disjoint (begin, size) pairs of Index, in any order.
struct SpanList {
  u32 count;
  u32 unused[3];
};

// What every kernel of a sort is told.
struct SortConstants {
  struct KeyMap map;
  u64 segment_size;
  u32 segment_kind;
  u32 payload_is_position;  // there is no payload to read: each item's position stands for it
};

#ifndef __OPENCL_VERSION__
}  // namespace clsort::abi
#endif

#endif
