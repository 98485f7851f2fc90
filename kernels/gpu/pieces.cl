// After partition, a run of neighbouring buckets lies in pieces, one in each tile of its segment.
// Taken in tile order, the pieces hold its items in input order. This maps a window of that order
// to places in the spare arrays, at two local reads an item, however long or short the pieces are.
#include "gpu/tile.cl"

#define HEAD_WORDS ((TILE + 31) / 32)

typedef struct {
  uint first_bucket, end_bucket;
  uint start, size;  // in the sorted segment
} Run;

// A head is a place in the window that starts a piece, or a multiple of 32. Each has a bit in
// `heads`, and in `shifts` the distance from there to its place in the arrays.
typedef struct {
  local uint* heads;
  local Index* shifts;
} PieceMap;

// Maps the run's items from `from` on, a tile's worth at most, and fills in its start and size.
INLINE void map_pieces(const Radix* radix, const Segment* segment, Run* run, uint from,
                       PieceMap map, local GroupMemory* group) {
  EACH(i, (HEAD_WORDS + GROUP_SIZE - 1) / GROUP_SIZE) {
    if (striped(i) < HEAD_WORDS) map.heads[striped(i)] = 1;
  }
  const uint tile_size = radix->plan.stretch_size, tiles = segment->stretches;
  uint in_lower_buckets = 0;
  run->size = 0;
  for (uint first_tile = 0; together(first_tile < tiles); first_tile += GROUP_SIZE) {
    const uint tile = first_tile + me();
    uint start = 0, size = 0;
    if (tile < tiles) {
      start = table_row(radix, segment, tile)[run->first_bucket];
      size = table_row(radix, segment, tile)[run->end_bucket] - start;
    }
    in_lower_buckets += start;
    const Sum sizes = group_sum(size, group);
    const uint before = run->size + sizes.before;
    const uint end = min(sub_sat(before + size, from), (uint)TILE);
    const uint head = sub_sat(before, from);
    if (head < end) {
      const Index shift = (Index)segment->begin + (Index)tile * tile_size + start + from - before;
      map.shifts[head] = shift;
      atomic_or(&map.heads[head / 32], 1u << head % 32);
      // In nearly sorted keys one piece is most of the window.
#pragma unroll 8
      for (uint word = head / 32 + 1; word <= (end - 1) / 32; ++word) map.shifts[32 * word] = shift;
    }
    run->size += sizes.total;
  }
  run->start = group_sum(in_lower_buckets, group).total;
}

// In two parts, so that what is the same for all of a work-item's places is worked out once.
INLINE Index place_in_spare(PieceMap map, uint row, uint column) {
  const uint word = GROUP_SIZE < 32 ? (row + column) / 32 : row / 32 + column / 32;
  const uint bit = GROUP_SIZE < 32 ? (row + column) % 32 : column % 32;
  return (map.shifts + row)[(int)(column - clz(map.heads[word] << (31 - bit)))] + column + row;
}
