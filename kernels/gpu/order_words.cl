// Sorts a tile's words, each a prefix of its key above its origin, once all are near their places.
#include "gpu/network.cl"
#include "gpu/tile.cl"

// Past this many rounds of settling ties, sort_by_digits is quicker.
#define TIE_ROUNDS 12

// Sorts a block of words whose first `sorted` are in order, as are the rest; 0 if none are.
INLINE void order_block(local uint* block, uint sorted) {
  uint word[ITEMS];
  EACH(i, ITEMS) word[i] = block[i];
  if (sorted > 0) {
    merge_words(word, sorted);
  } else {
    sort_words(word);
  }
  EACH(i, ITEMS) block[i] = word[i];
  sync();
}

// Work-items take blocks of consecutive words, by turns in line and shifted by half a block. One
// turn of each is enough unless a bin is longer than that half. With an odd ITEMS no banks
// conflict.
INLINE void order_words(local uint* words, local GroupMemory* group) {
  local uint* in_line = words + me() * ITEMS;
  local uint* shifted = in_line + ITEMS / 2;
  order_block(in_line, 0);
  while (true) {
    order_block(shifted, ITEMS - ITEMS / 2);
    if (!group_any(shifted[-1] > shifted[0], group)) break;
    order_block(in_line, ITEMS / 2);
  }
}

// Neighbours that share a prefix are in input order so far. The few that there are get compared by
// their whole keys, in odd and even rounds. Returns false if that takes too long.
INLINE bool settle_ties(const Tile* tile, local TileMemory* memory, local GroupMemory* group) {
  local uint* words = memory->work.words;
  uint ties[(ITEMS + 31) / 32] = {0};
  EACH(i, ITEMS) {
    if ((words[striped(i)] ^ words[striped(i) + 1]) <= ORIGIN_MASK) ties[i / 32] |= 1u << i % 32;
  }
  sync();
  // A round leaves its own pairs in order, so all are once a later round swaps nothing.
  for (uint round = 0;; ++round) {
    bool swapped = false;
    EACH(row, (ITEMS + 31) / 32) {
      for (uint left = ties[row]; left != 0; left &= left - 1) {
        const uint place = striped(32 * row + 31 - clz(left & -left));
        if (place % 2 != round % 2) continue;
        const uint first = words[place], second = words[place + 1];
        if (staged_key(tile, first & ORIGIN_MASK, memory) >
            staged_key(tile, second & ORIGIN_MASK, memory)) {
          words[place] = second;
          words[place + 1] = first;
          swapped = true;
        }
      }
    }
    const bool settled = !group_any(swapped, group) && round > 0;
    if (together(settled || round == TIE_ROUNDS)) return settled;
  }
}
