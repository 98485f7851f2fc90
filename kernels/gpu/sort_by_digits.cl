// The sure way to sort a tile, for keys that repeat or cluster: stable passes from the lowest digit
// up. Here a word is an origin and nothing more.
#include "gpu/tile.cl"

#define DIGIT_BITS popcount((uint)BUCKETS - 1)

// Where many keys repeat, this many top digits are nearly always enough to tell the rest apart.
#define TELLING_DIGITS 3

INLINE uint segment_of(uint origin, local const TileMemory* memory) {
  return SEGMENTED ? memory->segment_of[origin] : 0;
}

INLINE bool out_of_order(const Tile* tile, local const TileMemory* memory,
                         local GroupMemory* group) {
  bool descends = false;
#pragma unroll 2
  for (uint place = me() + 1; place < tile->size; place += GROUP_SIZE) {
    const uint left = memory->work.words[place - 1], right = memory->work.words[place];
    descends |= segment_of(left, memory) == segment_of(right, memory) &&
                staged_key(tile, left, memory) > staged_key(tile, right, memory);
  }
  return group_any(descends, group);
}

// Orders by one digit of the keys, or of the segments' numbers.
INLINE void order_by_digit(const Tile* tile, bool of_segment, uint shift, local TileMemory* memory,
                           local GroupMemory* group) {
  local uint* words = memory->work.words;
  uint origin[ITEMS], step[ITEMS], starts[OWN_BUCKETS];
  EACH(i, ITEMS) {
    origin[i] = words[by_team(i)];
    const Key number = of_segment ? segment_of(origin[i], memory)
                                  : staged_key(tile, origin[i], memory) - tile->range.least;
    step[i] = origin[i] < tile->size ? (number >> shift) % BUCKETS : BUCKETS - 1;
  }
  sync();
  rank_tile(step, BUCKETS, true, starts, words, group);

  // The tags give places before this pass. Trade them for origins.
  EACH(i, ITEMS) {
    step[i] = low_half(words[by_team(i)]);
    words[by_team(i)] = origin[i];
  }
  sync();
  EACH(i, ITEMS) origin[i] = words[step[i]];
  sync();
  EACH(i, ITEMS) words[by_team(i)] = origin[i];
  sync();
}

// Passes keep equal keys in input order, so a failed attempt is as good a start as any.
INLINE void sort_by_digits(const Tile* tile, local TileMemory* memory, local GroupMemory* group) {
  EACH(i, ITEMS) memory->work.words[striped(i)] = striped(i);
  sync();
  const uint bits = KEY_BITS - clz(tile->range.most - tile->range.least);
  const uint segment_passes = SEGMENTED ? divide_up(tree_depth(GROUP_SIZE), DIGIT_BITS) : 0;
  uint lowest = sub_sat(bits, TELLING_DIGITS * DIGIT_BITS), ordered_from = bits;
  while (ordered_from > 0 && out_of_order(tile, memory, group)) {
    const uint key_passes = divide_up(bits - lowest, DIGIT_BITS);
#pragma unroll 1
    for (uint pass = 0; pass < key_passes + segment_passes; ++pass) {
      const bool of_segment = SEGMENTED && pass >= key_passes;
      const uint shift = of_segment ? (pass - key_passes) * DIGIT_BITS : lowest + pass * DIGIT_BITS;
      order_by_digit(tile, of_segment, shift, memory, group);
    }
    ordered_from = lowest;
    lowest = 0;
  }
}
