// After partition, a run of neighbouring buckets lies in pieces, one in each tile of its segment.
// Taken in tile order, the pieces hold its items in input order. This maps a window of that order
// to places in the segment, at two local reads an item, however long or short the pieces are.
#include "gpu/tile.cl"

#define HEAD_WORDS ((TILE + 31) / 32)

typedef struct {
  uint first_bucket, end_bucket;
  uint start, size;  // in the sorted segment
} Run;

// A head is a place in the window that starts a piece, or a multiple of 32. Each has a bit in
// `heads`, and in `shifts` the distance from there to its place in the segment.
typedef struct {
  local uint* heads;
  local Index* shifts;
} PieceMap;

// Maps the run's items from `from` on, a tile's worth at most, and fills in its start and size.
INLINE void map_pieces(const Radix* radix, const Segment* segment, Run* run, uint from,
                       PieceMap map, local GroupMemory* group) {
  for (uint word = me(); word < HEAD_WORDS; word += GROUP_SIZE) map.heads[word] = 0;
  const uint tile_size = radix->plan.stretch_size, tiles = divide_up(segment->size, tile_size);
  uint in_lower_buckets = 0;
  run->size = 0;
  for (uint first_tile = 0; first_tile < tiles; first_tile += GROUP_SIZE) {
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
    for (uint head = sub_sat(before, from); head < end; head = (head | 31) + 1) {
      map.shifts[head] = (Index)tile * tile_size + start + from - before;
      atomic_or(&map.heads[head / 32], 1u << head % 32);
    }
    run->size += sizes.total;
  }
  run->start = group_sum(in_lower_buckets, group).total;
}

INLINE Index place_in_segment(PieceMap map, uint place) {
  return map.shifts[place - clz(map.heads[place / 32] << (31 - place % 32))] + place;
}
