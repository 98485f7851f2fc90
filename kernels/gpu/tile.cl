// A tile in local memory, waiting to be sorted.
// Parameters: BINS (a power of two, at least 8 for each work-item), SEGMENTED.
#include "gpu/digit.cl"

// The words that a search of the last bin may read past the tile's end.
#define OVERREAD 4

typedef struct {
  union {
    uint4 vectors[BINS / 8];
    ushort bins[BINS];
    uint words[LARGER(BINS / 2, RANK_COUNTERS)];
  } counters;
  Staging staged;
  union {
    uint words[TILE + OVERREAD];
    Index shifts[TILE];  // while the tile is being collected; see pieces.cl
  } work;
  // With SEGMENTED, a tile holds several segments, and each is sorted on its own.
  ushort segment_of[SEGMENTED ? TILE : 1];
  ushort segment_starts[SEGMENTED ? GROUP_SIZE + 1 : 1];
} TileMemory;

// As one work-item holds it.
typedef struct {
  uint size;
  struct KeyMap map;
  Range range;
  Key key[ITEMS];    // from striped(i)
  uint move[ITEMS];  // once sorted: pack(from, to), for each striped(i) below the size
} Tile;

// Takes the items of each striped(i) below the tile's size.
INLINE void stage_items(Tile* tile, const Item* item, local TileMemory* memory,
                        local GroupMemory* group) {
  Range range = EMPTY_RANGE;
  EACH_STRIPED(i, tile->size) {
    memory->staged.items[striped(i)] = item[i];
    tile->key[i] = key_of(item[i], tile->map);
    range = widen(range, tile->key[i]);
  }
  EACH(i, BINS / 8 / GROUP_SIZE) memory->counters.vectors[striped(i)] = 0;
  tile->range = group_range(range, group);
}

INLINE Key staged_key(const Tile* tile, uint origin, local const TileMemory* memory) {
  return key_of(memory->staged.items[origin], tile->map);
}
