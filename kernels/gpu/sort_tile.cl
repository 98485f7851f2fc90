// Sorts a staged tile, stably, and stores it.
#include "gpu/sort_by_bins.cl"
#include "gpu/sort_by_digits.cl"

// For a range of keys that has a bucket for each. Padding shares the last, and stays at its end.
INLINE void sort_by_buckets(const Tile* tile, local TileMemory* memory, local GroupMemory* group) {
  const uint last = tile->range.most - tile->range.least;
  uint bucket[ITEMS], starts[OWN_BUCKETS];
  EACH(i, ITEMS) {
    const uint own = staged_key(tile, by_team(i), memory) - tile->range.least;
    bucket[i] = by_team(i) < tile->size ? own : last;
  }
  order_by_bucket(bucket, last + 1, true, starts, memory->work.words, group);
}

// Afterwards origin_at gives the sorted order.
INLINE void sort_tile(const Tile* tile, local TileMemory* memory, local GroupMemory* group) {
  const Key width = tile->range.most - tile->range.least;
  const bool narrow = !SEGMENTED && width < BUCKETS;
  bool sorted = narrow && width > 0;
  // Bins come first, since they alone need the keys in registers.
  IF_TOGETHER(!narrow) sorted = sort_by_bins(tile, memory, group);
  IF_TOGETHER(narrow && width > 0) sort_by_buckets(tile, memory, group);
  IF_TOGETHER(!sorted) sort_by_digits(tile, memory, group);
}

// Where striped(i) lies in the arrays. With SEGMENTED, each segment has a shift of its own.
INLINE size_t place_in_arrays(uint i, Index start, local const Index* segment_shifts,
                              local const TileMemory* memory) {
  if (SEGMENTED) return segment_shifts[memory->segment_of[striped(i)]] + striped(i);
  return (size_t)(start + me()) + i * GROUP_SIZE;
}

// payload[i] is that of the item staged at striped(i).
INLINE void store_sorted(const Tile* tile, const Payload* payload, Arrays target, Index start,
                         local const Index* segment_shifts, local TileMemory* memory) {
  uint origin[ITEMS];
  EACH(i, ITEMS) origin[i] = origin_at(striped(i), memory);
  EACH(i, ITEMS) {
    const Item item = memory->staged.items[origin[i]];
    if (origin[i] < tile->size)
      target.items[place_in_arrays(i, start, segment_shifts, memory)] = item;
  }
  sync();
  if (!PAYLOAD_BITS) return;
  EACH(i, ITEMS) memory->staged.payloads[striped(i)] = payload[i];
  sync();
  EACH(i, ITEMS) {
    const Payload moved = memory->staged.payloads[origin[i]];
    if (origin[i] < tile->size) {
      target.payloads[place_in_arrays(i, start, segment_shifts, memory)] = moved;
    }
  }
  sync();
}
