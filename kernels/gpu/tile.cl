// A tile in local memory, waiting to be sorted. Places past its size are padding: they hold a copy
// of one of its items, and sort last, so that no step needs a bounds check.
// Parameters: BINS (a multiple of 4 for each work-item), and OWN_SEGMENTS (a power of two for each
// work-item, or 0 if the tile is all of one segment).
#include "gpu/digit.cl"

#define SEGMENTED (OWN_SEGMENTS > 0)
#define MOST_SEGMENTS (OWN_SEGMENTS * GROUP_SIZE)
#define ORIGIN_BITS (TILE <= 4096 ? 12 : TILE <= 8192 ? 13 : 14)
#define ORIGIN_MASK ((1u << ORIGIN_BITS) - 1)

// Items stay where they were staged. A sort orders words, whose low bits name an item's origin.
typedef struct {
  union {
    uint4 bin_vectors[BINS / 4];
    uint bins[BINS];
    uint words[LARGER(RANK_WORDS, TILE + ITEMS)];
    Index shifts[TILE];  // while the tile is being collected; see pieces.cl
  } work;
  Staging staged;
  // With SEGMENTED, a tile holds several segments, and each is sorted on its own.
  ushort segment_of[SEGMENTED ? TILE : 1];
  ushort segment_starts[MOST_SEGMENTS + 1];
} TileMemory;

// As one work-item holds it.
typedef struct {
  uint size;
  struct KeyMap map;
  Range range;
  Key key[ITEMS];  // from striped(i)
} Tile;

INLINE void stage_items(Tile* tile, const Item* item, local TileMemory* memory,
                        local GroupMemory* group) {
  Range range = EMPTY_RANGE;
  EACH(i, ITEMS) {
    memory->staged.items[striped(i)] = item[i];
    tile->key[i] = key_of(item[i], tile->map);
    range = widen(range, tile->key[i]);
  }
  tile->range = group_range(range, group);
}

INLINE uint origin_at(uint place, local const TileMemory* memory) {
  return memory->work.words[place] & ORIGIN_MASK;
}

INLINE Key staged_key(const Tile* tile, uint origin, local const TileMemory* memory) {
  return key_of(memory->staged.items[origin], tile->map);
}
