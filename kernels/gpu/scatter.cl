// Moves one tile into the order of its segment's digit: the work that shuffle and partition share.
#include "gpu/digit.cl"

typedef struct {
  union {
    struct {
      uint tags[TILE];
      uint counters[STABLE ? RANK_COUNTERS : BUCKETS];
      SearchTree tree;
    } ranking;
    Staging staged;
  } phase;
  Index offsets[BUCKETS];  // from a place in the tile to a place in the target, for each bucket
} ScatterMemory;

// A tile whose items are loaded and ranked, as one work-item holds it.
typedef struct {
  Index begin;
  uint size;
  Item item[ITEMS];          // from by_team(i)
  uint tag[ITEMS];           // of the item that goes to striped(i)
  uint starts[OWN_BUCKETS];  // in the tile
} RankedTile;

// The search tree, if the digit has one, must be in place.
INLINE void load_and_rank(const Radix* radix, const Segment* segment, RankedTile* tile,
                          local ScatterMemory* memory, local GroupMemory* group) {
  load_tile(arrays_at(radix, segment->home).items + tile->begin, tile->size, tile->item);
  find_buckets(tile->item, radix->sort.map, segment, &memory->phase.ranking.tree, tile->tag);
  rank_tile(tile->tag, tile->size, segment->buckets, STABLE, tile->starts,
            memory->phase.ranking.tags, memory->phase.ranking.counters, group);
  EACH_STRIPED(i, tile->size) tile->tag[i] = memory->phase.ranking.tags[striped(i)];
  sync();
}

INLINE Index target_of(const RankedTile* tile, uint i, bool spread, local const Index* offsets) {
  return spread ? offsets[high_half(tile->tag[i])] + striped(i) : striped(i);
}

// Items pass through local memory so that both the reads and the writes are in runs. With `spread`
// each bucket goes to its own offset in the target; without it the tile stays in one piece.
INLINE void store_ranked(const Radix* radix, const Segment* segment, const RankedTile* tile,
                         Arrays target, bool spread, local ScatterMemory* memory) {
  local Staging* staged = &memory->phase.staged;
  EACH_BY_TEAM(i, tile->size) staged->items[by_team(i)] = tile->item[i];
  Payload payload[ITEMS];
  if (PAYLOAD_BITS && segment->home == IN_SOURCE && radix->sort.payload_is_position) {
    EACH(i, ITEMS) payload[i] = tile->begin + striped(i);
  } else if (PAYLOAD_BITS) {
    global const Payload* payloads = arrays_at(radix, segment->home).payloads + tile->begin;
    EACH_STRIPED(i, tile->size) payload[i] = payloads[striped(i)];
  }
  sync();
  EACH_STRIPED(i, tile->size) {
    target.items[target_of(tile, i, spread, memory->offsets)] =
        staged->items[low_half(tile->tag[i])];
  }
  sync();
  if (!PAYLOAD_BITS) return;
  EACH_STRIPED(i, tile->size) staged->payloads[striped(i)] = payload[i];
  sync();
  EACH_STRIPED(i, tile->size) {
    target.payloads[target_of(tile, i, spread, memory->offsets)] =
        staged->payloads[low_half(tile->tag[i])];
  }
  sync();
}
