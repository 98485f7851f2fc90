// Spreads a loop over all work-items. Each group takes whole tiles, so that neighbours touch
// neighbouring memory on a GPU, and a lone work-item runs a tight loop on a CPU.
// Parameters: GROUP_SIZE.
#include "extent.cl"

#ifndef GROUP_SIZE
#error "GROUP_SIZE must be defined"
#endif

#define LOCAL_ID (GROUP_SIZE == 1 ? 0 : (uint)get_local_id(0))

// The hint keeps Intel's compiler from vectorising across work-items, which takes it long.
// NVIDIA's would take the size as a reason to ignore its limit on registers.
#if GROUP_SIZE == 1
#define KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(uint8))) void
#else
#define KERNEL kernel void
#endif

// PoCL 7 runs parts of a group of one twice, around barriers that it adds to uniform loops. A test
// of the local id, which always fails, makes no loop uniform.
#define BEGIN_KERNEL() \
  if (GROUP_SIZE == 1 && get_local_id(0) != 0) return
#define GROUP_BARRIER(fences) \
  if (GROUP_SIZE > 1) barrier(fences)

// `tile` is the Span of each of this group's tiles of [from, to).
#define FOR_EACH_TILE(tile, from, to, tile_size)                             \
  for (Span tile = tile_of(from, to, tile_size, get_group_id(0)); tile.size; \
       tile = tile_of(tile.begin, to, tile_size, get_num_groups(0)))

// `i` is each of this work-item's positions in a span that its group shares.
#define FOR_EACH_IN(i, span)                                                           \
  for (Index i = span.begin + LOCAL_ID, i##_end = span.begin + span.size; i < i##_end; \
       i += GROUP_SIZE)

#define FOR_EACH(i, from, to, tile_size) \
  FOR_EACH_TILE(i##_tile, from, to, tile_size) FOR_EACH_IN(i, i##_tile)

// Empty if there are no more tiles.
INLINE Span tile_of(ulong from, ulong to, ulong tile_size, ulong number) {
  const ulong begin = min(from + number * tile_size, to);
  return (Span){begin, min(tile_size, to - begin)};
}
