// Sorts a staged tile, stably, and stores it.
#include "gpu/sort_by_bins.cl"
#include "gpu/sort_by_digits.cl"

INLINE void sort_tile(Tile* tile, local TileMemory* memory, local GroupMemory* group) {
  if (!sort_by_bins(tile, memory, group)) sort_by_digits(tile, memory, group);
}

// With SEGMENTED, each segment lies in the arrays at its own shift from its place in the tile.
INLINE Index place_in_arrays(uint place, local const Index* segment_shifts,
                             local const TileMemory* memory) {
  return SEGMENTED ? segment_shifts[memory->segment_of[place]] + place : place;
}

// payload[i] is that of the item staged at striped(i).
INLINE void store_sorted(const Tile* tile, const Payload* payload, Arrays target,
                         local const Index* segment_shifts, local TileMemory* memory) {
  EACH_STRIPED(i, tile->size) {
    target.items[place_in_arrays(low_half(tile->move[i]), segment_shifts, memory)] =
        memory->staged.items[high_half(tile->move[i])];
  }
  sync();
  if (!PAYLOAD_BITS) return;
  EACH_STRIPED(i, tile->size) memory->staged.payloads[striped(i)] = payload[i];
  sync();
  EACH_STRIPED(i, tile->size) {
    target.payloads[place_in_arrays(low_half(tile->move[i]), segment_shifts, memory)] =
        memory->staged.payloads[high_half(tile->move[i])];
  }
  sync();
}
