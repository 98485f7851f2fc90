// Sorts a staged tile, stably, and stores it.
#include "gpu/sort_by_bins.cl"
#include "gpu/sort_by_digits.cl"

// Afterwards origin_at gives the sorted order.
INLINE void sort_tile(const Tile* tile, local TileMemory* memory, local GroupMemory* group) {
  bool sorted = false;
  // One digit orders so narrow a range, and its keys would crowd the bins.
  IF_TOGETHER(SEGMENTED || tile->range.most - tile->range.least >= BUCKETS) {
    sorted = sort_by_bins(tile, memory, group);
  }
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
