// Moves one tile into the order of its segment's digit: the work that shuffle and partition share.
#include "gpu/digit.cl"

typedef struct {
  union {
    struct {
      uint words[STABLE ? RANK_WORDS : TILE];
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
  uint tag[ITEMS];           // pack(bucket, position) of the item that goes to striped(i)
  uint starts[OWN_BUCKETS];  // in the tile
} RankedTile;

// The search tree, if the digit has one, must be in place.
INLINE void load_and_rank(const Radix* radix, const Segment* segment, RankedTile* tile,
                          local ScatterMemory* memory, local GroupMemory* group) {
  local uint* words = memory->phase.ranking.words;
  load_tile(radix, segment, tile->begin, tile->size, &memory->phase.ranking.tree, tile->item,
            tile->tag);
  order_by_bucket(tile->tag, segment->buckets + 1, STABLE, tile->starts, words, group);
  EACH(i, ITEMS) tile->tag[i] = words[striped(i)];
  sync();
}

INLINE void load_payloads(const Radix* radix, const Segment* segment, const RankedTile* tile,
                          Payload* payload) {
  global const Payload* payloads = arrays_at(radix, segment->home).payloads + tile->begin;
  const bool is_position = segment->home == IN_SOURCE && radix->sort.payload_is_position;
  // A choice of loops just before a barrier crashes PoCL 5's compiler.
  if (!QUICK_BUILD && !is_position && tile->size == TILE) {
    payloads += me();
    EACH(i, ITEMS) payload[i] = payloads[i * GROUP_SIZE];
  } else {
    EACH(i, ITEMS) {
      const uint place = striped(i) < tile->size ? striped(i) : 0;
      payload[i] = is_position ? tile->begin + place : payloads[place];
    }
  }
}

// With `spread` each bucket goes to its own offset; without it the tile stays in one piece.
INLINE size_t target_of(const RankedTile* tile, uint i, bool spread, local const Index* offsets) {
  if (spread) return offsets[high_half(tile->tag[i])] + striped(i);
  return (size_t)(tile->begin + me()) + i * GROUP_SIZE;
}

// Items pass through local memory, so that both the reads and the writes are in runs.
INLINE void store_ranked(const Radix* radix, const Segment* segment, const RankedTile* tile,
                         Arrays target, bool spread, local ScatterMemory* memory) {
  local Staging* staged = &memory->phase.staged;
  EACH(i, ITEMS) staged->items[by_team(i)] = tile->item[i];
  Payload payload[ITEMS];
  if (PAYLOAD_BITS) load_payloads(radix, segment, tile, payload);
  sync();
  EACH(i, ITEMS) {
    if (tile->size == TILE || striped(i) < tile->size) {
      target.items[target_of(tile, i, spread, memory->offsets)] =
          staged->items[low_half(tile->tag[i])];
    }
  }
  sync();
  if (!PAYLOAD_BITS) return;
  EACH(i, ITEMS) staged->payloads[striped(i)] = payload[i];
  sync();
  EACH(i, ITEMS) {
    if (tile->size == TILE || striped(i) < tile->size) {
      target.payloads[target_of(tile, i, spread, memory->offsets)] =
          staged->payloads[low_half(tile->tag[i])];
    }
  }
  sync();
}
