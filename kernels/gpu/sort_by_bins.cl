// The quick way to sort a tile, for keys that are spread over their range. Each item becomes one
// word, whatever the key's width: the key, scaled down to a prefix, above the item's origin. Words
// are dealt into bins by their top bits, which leaves each within a few places of its own, and
// sorting networks do the rest.
#include "gpu/order_words.cl"

#define BIN_BITS (32 - clz((uint)BINS - 1))
#define PREFIXES_PER_BIN (1u << (32 - ORIGIN_BITS - BIN_BITS))
#define PREFIXES_PER_PLACE (BINS * PREFIXES_PER_BIN / TILE)
#define OWN_BIN_VECTORS (BINS / 4 / GROUP_SIZE)

// Past this many items in one bin, the networks would take too many turns.
#define CROWDED LARGER(4 * ITEMS, 32)

INLINE uint bin_of(uint word) { return word >> (32 - BIN_BITS); }

// Two spare prefixes absorb rounding.
INLINE float prefixes_per_key(const Tile* tile, uint size) {
  return scale_for(tile->range, 1) * (size * PREFIXES_PER_PLACE - 2);
}

// Each place of padding has a prefix of its own, above all the items'.
INLINE uint word_without_origin(const Tile* tile, uint i, uint prefix) {
  return (striped(i) < tile->size ? prefix : striped(i) * PREFIXES_PER_PLACE) << ORIGIN_BITS;
}

// Each segment has prefixes in proportion to its size.
INLINE uint prefix_of(const Tile* tile, uint i, local const TileMemory* memory) {
  uint first = 0, size = tile->size;
  if (SEGMENTED) {
    local const ushort* start = &memory->segment_starts[memory->segment_of[striped(i)]];
    first = start[0];
    size = start[1] - start[0];
  }
  // Adding 2^23 leaves a float's whole part in its low bits.
  const float scale = prefixes_per_key(tile, size);
  const uint prefix = as_uint(fma((float)(tile->key[i] - tile->range.least), scale, 0x1p23f));
  return word_without_origin(tile, i, first * PREFIXES_PER_PLACE + prefix);
}

// Turns counts into starts, and tells whether any bin is crowded.
INLINE bool scan_bins(local TileMemory* memory, local GroupMemory* group) {
  local uint4* own = &memory->work.bin_vectors[me() * OWN_BIN_VECTORS];
  uint4 counts[OWN_BIN_VECTORS];
  uint total = 0, fullest = 0;
  EACH(i, OWN_BIN_VECTORS) {
    counts[i] = own[i];
    total += counts[i].x + counts[i].y + counts[i].z + counts[i].w;
    fullest = max(fullest, max(max(counts[i].x, counts[i].y), max(counts[i].z, counts[i].w)));
  }
  uint next = group_sum(total, group).before;
  EACH(i, OWN_BIN_VECTORS) {
    uint4 starts;
    starts.x = next;
    starts.y = starts.x + counts[i].x;
    starts.z = starts.y + counts[i].y;
    starts.w = starts.z + counts[i].z;
    next = starts.w + counts[i].w;
    own[i] = starts;
  }
  return group_any(fullest > CROWDED, group);
}

// Adds to each prefix the item's turn in its bin, and tells whether any bin is crowded.
INLINE bool count_bins(uint* dealt, local TileMemory* memory, local GroupMemory* group) {
  EACH(i, OWN_BIN_VECTORS) memory->work.bin_vectors[striped(i)] = 0;
  sync();
  EACH(i, ITEMS) dealt[i] += atomic_inc(&memory->work.bins[bin_of(dealt[i])]);
  sync();
  return scan_bins(memory, group);
}

// Gives each counted bin new prefixes in proportion to its items. Half of them stretch its range of
// keys, which thins out a cluster. The others go to the key that came first, by its origins, which
// thins out a frequent key.
INLINE void thin_out(const Tile* tile, uint* dealt, local TileMemory* memory) {
  local uint* bins = memory->work.bins;
  EACH(i, ITEMS) if ((dealt[i] & ORIGIN_MASK) == 0) bins[bin_of(dealt[i])] |= pack(striped(i), 0);
  sync();
  const float bins_per_key = prefixes_per_key(tile, tile->size) / PREFIXES_PER_BIN;
  const float per_origin = 1.0f / tile->size;
  EACH(i, ITEMS) {
    const uint bin = bin_of(dealt[i]), start = low_half(bins[bin]);
    const uint end = bin + 1 < BINS ? min(low_half(bins[bin + 1]), tile->size) : tile->size;
    const Key key = staged_key(tile, striped(i), memory);
    const Key first = staged_key(tile, high_half(bins[bin]), memory);
    const float by_key =
        clamp(fma((float)(key - tile->range.least), bins_per_key, -(float)bin), 0.0f, 1.0f);
    const float by_origin = key == first ? striped(i) * per_origin : key > first;
    const uint prefix = (by_key + by_origin) * ((end - start) * PREFIXES_PER_PLACE / 2 - 1);
    dealt[i] = word_without_origin(tile, i, start * PREFIXES_PER_PLACE + prefix);
  }
  sync();
}

// Puts the words in bin order.
INLINE void deal_into_bins(uint* dealt, local TileMemory* memory) {
  EACH(i, ITEMS) dealt[i] += memory->work.bins[bin_of(dealt[i])];
  sync();
  local uint* words = memory->work.words;
  EACH(i, ITEMS) words[dealt[i] & ORIGIN_MASK] = (dealt[i] & ~ORIGIN_MASK) | striped(i);
  if (me() == 0) EACH(i, ITEMS) words[TILE + i] = UINT_MAX;
  sync();
}

// Returns false, with the staged items as they were, if keys are too crowded.
INLINE bool sort_by_bins(const Tile* tile, local TileMemory* memory, local GroupMemory* group) {
  uint dealt[ITEMS];
  EACH(i, ITEMS) dealt[i] = prefix_of(tile, i, memory);
  bool sorted = !count_bins(dealt, memory, group);
  const bool thins_out = !SEGMENTED && !sorted;
  IF_TOGETHER(thins_out) {
    thin_out(tile, dealt, memory);
    sorted = !count_bins(dealt, memory, group);
  }
  IF_TOGETHER(sorted) {
    deal_into_bins(dealt, memory);
    order_words(memory->work.words, group);
    // At two or more prefixes to a key, only equal keys share one.
    const Key width = tile->range.most - tile->range.least;
    IF_TOGETHER(SEGMENTED || thins_out || width >= tile->size * PREFIXES_PER_PLACE / 2 - 2) {
      sorted = settle_ties(tile, memory, group);
    }
  }
  return sorted;
}
