// Which items an enqueue covers. Numbers from the device are clamped here, and nowhere else.
// Parameters: INDEX_BITS.
#include "abi.h"
#include "grid_in_depth.cl"

#if INDEX_BITS == 32
typedef uint Index;
#elif INDEX_BITS == 64
typedef ulong Index;
#else
#error "INDEX_BITS must be 32 or 64"
#endif

#define INLINE static inline __attribute__((always_inline))

// A buffer argument, and a typed pointer to its data. An absent buffer must not be read.
#define BUFFER(name) global uchar *name##_buffer, ulong name##_offset
#define OPEN(Type, name) ((global Type*)(name##_buffer + name##_offset))

#define EXTENT_PARAMETERS \
  BUFFER(device_count), BUFFER(offsets), global struct Status *status, struct Call call
#define OPEN_EXTENT() open_extent(OPEN(uchar, device_count), OPEN(uchar, offsets), status, call)

typedef struct {
  Index begin, size;
} Span;

typedef struct {
  Index count;       // of all items
  Index begin, end;  // of those inside segments; nothing else may be written
  global const uchar* offsets;
  uint offset_size;
  Index offset_segments;
} Extent;

INLINE ulong read_number(global const uchar* numbers, uint size, ulong i) {
  return size == 4 ? ((global const uint*)numbers)[i] : ((global const ulong*)numbers)[i];
}

INLINE void write_number(global uchar* numbers, uint size, ulong i, ulong value) {
  if (size == 4) {
    ((global uint*)numbers)[i] = value;
  } else {
    ((global ulong*)numbers)[i] = value;
  }
}

INLINE Index offset_at(Extent extent, Index i) {
  return min(read_number(extent.offsets, extent.offset_size, i), (ulong)extent.count);
}

INLINE Index clamped_count(global const uchar* device_count, global struct Status* status,
                           struct Call call) {
  const ulong count = call.count_size ? read_number(device_count, call.count_size, 0) : call.count;
  if (count > call.count && get_global_id(0) == 0) status->count_clamped = 1;
  return min(count, call.count);
}

// A plan with offsets starts with check_offsets. If they go backwards the extent is empty.
INLINE Extent open_extent(global const uchar* device_count, global const uchar* offsets,
                          global struct Status* status, struct Call call) {
  Extent extent = {clamped_count(device_count, status, call), 0, 0, offsets, call.offset_size, 0};
  if (!call.offset_size) {
    extent.end = extent.count;
  } else if (status->backward_offsets != call.serial) {
    extent.offset_segments = call.segment_count;
    extent.begin = offset_at(extent, 0);
    extent.end = offset_at(extent, call.segment_count);
  }
  return extent;
}
