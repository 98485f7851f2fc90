// The quick way to sort a tile, for keys that are spread over their range: deal them into about as
// many bins as there are items, and then rank each among the few in its bin.
//
// What is dealt is one word for each item, whatever the key's width: the key, scaled down to a
// prefix, above the item's origin in the tile. A prefix's top bits are its bin.
#include "gpu/tile.cl"

#define ORIGIN_BITS (TILE <= 4096 ? 12 : TILE <= 8192 ? 13 : 14)
#define ORIGIN_MASK ((1u << ORIGIN_BITS) - 1)
#define PREFIXES_PER_BIN ((1u << (32 - ORIGIN_BITS)) / BINS)
#define PREFIXES ((BINS - 1) * PREFIXES_PER_BIN)  // the last bin stays empty, to mark the end

// Ranking in a bin is quadratic. Past this many items in one, sort_by_digits is quicker.
#define CROWDED 40

INLINE uint bin_of(uint word) { return word / (PREFIXES_PER_BIN << ORIGIN_BITS); }

// Each segment of the tile has a share of the prefixes, in proportion to its size.
INLINE uint prefix_of(const Tile* tile, uint i, local const TileMemory* memory) {
  uint first = 0, share = PREFIXES;
  if (SEGMENTED) {
    local const ushort* start = &memory->segment_starts[memory->segment_of[striped(i)]];
    first = start[0] * (PREFIXES / tile->size);
    share = (start[1] - start[0]) * (PREFIXES / tile->size);
  }
  const float scale = scale_for(tile->range, 1) * share;
  return first + scale_key(tile->key[i], tile->range.least, scale, share - 1);
}

INLINE void scan_bins(local TileMemory* memory, local GroupMemory* group) {
  local uint4* own = &memory->counters.vectors[me() * (BINS / 8 / GROUP_SIZE)];
  uint4 counts[BINS / 8 / GROUP_SIZE];
  uint both = 0;
  EACH(i, BINS / 8 / GROUP_SIZE) {
    counts[i] = own[i];
    both += counts[i].x + counts[i].y + counts[i].z + counts[i].w;
  }
  uint next = group_sum(low_half(both) + high_half(both), group).before;
  EACH(i, BINS / 8 / GROUP_SIZE) {
    uint4 starts;
    starts.x = start_both(counts[i].x, &next);
    starts.y = start_both(counts[i].y, &next);
    starts.z = start_both(counts[i].z, &next);
    starts.w = start_both(counts[i].w, &next);
    own[i] = starts;
  }
  sync();
}

// Of the items that share this word's prefix, how many go before it.
INLINE uint rank_among_ties(const Tile* tile, uint word, uint first, uint end,
                            local const TileMemory* memory) {
  const Key key = staged_key(tile, word & ORIGIN_MASK, memory);
  uint rank = 0;
#pragma unroll 1
  for (uint at = first; at < end; ++at) {
    const uint other = memory->work.words[at];
    if ((other ^ word) > ORIGIN_MASK) continue;
    const Key other_key = staged_key(tile, other & ORIGIN_MASK, memory);
    rank += other_key < key || (other_key == key && other < word);
  }
  return rank;
}

// Neighbouring work-items rank neighbouring words, so they read the same few. Reading past a bin's
// end does no harm, since later words are larger. With exact prefixes, the words alone decide.
INLINE void rank_in_bins(Tile* tile, bool exact, local const TileMemory* memory) {
  EACH_STRIPED(i, tile->size) {
    const uint word = memory->work.words[striped(i)];
    const uint first = memory->counters.bins[bin_of(word)];
    const uint end = memory->counters.bins[bin_of(word) + 1];
    const uint lowest = exact ? word : word & ~ORIGIN_MASK;
    uint below = first, through = first, at = first;
#pragma unroll 1
    do {
      EACH(j, OVERREAD) {
        const uint other = memory->work.words[at + j];
        below += other < lowest;
        through += other <= (word | ORIGIN_MASK);
      }
      at += OVERREAD;
    } while (at < end);
    if (!exact && through > below + 1) below += rank_among_ties(tile, word, first, end, memory);
    tile->move[i] = pack(word & ORIGIN_MASK, below);
  }
}

// Returns false, with the staged items as they were, if a bin is crowded.
INLINE bool sort_by_bins(Tile* tile, local TileMemory* memory, local GroupMemory* group) {
  const Key width = tile->range.most - tile->range.least;
  if (!SEGMENTED && width < tile->size / (CROWDED / 2)) return false;

  uint dealt[ITEMS];  // a word, with the item's turn in its bin in place of its origin
  uint last_turn = 0;
  EACH_STRIPED(i, tile->size) {
    const uint prefix = prefix_of(tile, i, memory), bin = prefix / PREFIXES_PER_BIN;
    const uint shift = bin % 2 * 16;
    const uint turn = low_half(atomic_add(&memory->counters.words[bin / 2], 1u << shift) >> shift);
    last_turn = max(last_turn, turn);
    dealt[i] = prefix << ORIGIN_BITS | turn;
  }
  if (group_any(last_turn >= CROWDED, group)) return false;

  scan_bins(memory, group);
  EACH_STRIPED(i, tile->size) {
    const uint place = memory->counters.bins[bin_of(dealt[i])] + (dealt[i] & ORIGIN_MASK);
    memory->work.words[place] = (dealt[i] & ~ORIGIN_MASK) | striped(i);
  }
  if (me() == 0) EACH(j, OVERREAD) memory->work.words[tile->size + j] = UINT_MAX;
  sync();

  // At two or more prefixes to a key, rounding cannot merge any.
  if (KEY_BITS == 32 && !SEGMENTED && width < PREFIXES / 2) {
    rank_in_bins(tile, true, memory);
  } else {
    rank_in_bins(tile, false, memory);
  }
  return true;
}
