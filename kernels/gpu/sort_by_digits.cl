// The sure way to sort a tile, for keys that repeat or cluster: stable passes from the lowest digit
// up.
#include "gpu/tile.cl"

#define DIGIT_BITS popcount((uint)BUCKETS - 1)

// Where many keys repeat, this many top digits are nearly always enough to tell the rest apart.
#define TELLING_DIGITS 3

INLINE uint segment_of(uint origin, local const TileMemory* memory) {
  return SEGMENTED ? memory->segment_of[origin] : 0;
}

// Each work-item looks at a block of consecutive places, and the one before.
INLINE bool block_descends(const Tile* tile, local const TileMemory* memory) {
  const uint first = me() * ITEMS;
  uint left = origin_at(sub_sat(first, 1u), memory);
  Key left_key = staged_key(tile, left, memory);
  bool descends = false;
  EACH(i, ITEMS) {
    const uint right = origin_at(first + i, memory);
    const Key right_key = staged_key(tile, right, memory);
    descends |= (right < tile->size) & (left_key > right_key) &
                (segment_of(left, memory) == segment_of(right, memory));
    left = right;
    left_key = right_key;
  }
  return descends;
}

// rank_tile's tags give places before its pass. This trades them for the origins that stood there.
INLINE void trade_for_origins(uint* origin, local uint* words) {
  uint earlier_place[ITEMS];
  EACH(i, ITEMS) {
    earlier_place[i] = low_half(words[by_team(i)]);
    words[by_team(i)] = origin[i];
  }
  sync();
  EACH(i, ITEMS) origin[i] = words[earlier_place[i]];
  sync();
  EACH(i, ITEMS) words[by_team(i)] = origin[i];
  sync();
}

// Orders by one digit of the keys, or of the segments' numbers.
INLINE void order_by_digit(const Tile* tile, bool of_segment, uint shift, bool in_input_order,
                           local TileMemory* memory, local GroupMemory* group) {
  uint origin[ITEMS], digit[ITEMS], starts[OWN_BUCKETS];
  EACH(i, ITEMS) {
    origin[i] = origin_at(by_team(i), memory);
    const Key number = of_segment ? segment_of(origin[i], memory)
                                  : staged_key(tile, origin[i], memory) - tile->range.least;
    digit[i] = origin[i] < tile->size ? (number >> shift) % BUCKETS : BUCKETS - 1;
  }
  sync();
  rank_tile(digit, BUCKETS, true, starts, memory->work.words, group);
  IF_TOGETHER(!in_input_order) trade_for_origins(origin, memory->work.words);
}

// Passes keep equal keys in input order, so a failed attempt is as good a start as any.
INLINE void sort_by_digits(const Tile* tile, local TileMemory* memory, local GroupMemory* group) {
  EACH(i, ITEMS) memory->work.words[striped(i)] = striped(i);
  sync();
  const uint bits = KEY_BITS - clz(tile->range.most - tile->range.least);
  const uint segment_passes = SEGMENTED ? divide_up(tree_depth(GROUP_SIZE), DIGIT_BITS) : 0;
  uint lowest = sub_sat(bits, TELLING_DIGITS * DIGIT_BITS), ordered_from = bits;
  bool in_input_order = true;
  while (group_any(ordered_from > 0 && block_descends(tile, memory), group)) {
    const uint key_passes = divide_up(bits - lowest, DIGIT_BITS);
#pragma unroll 1
    for (uint pass = 0; together(pass < key_passes + segment_passes); ++pass) {
      const bool of_segment = SEGMENTED && pass >= key_passes;
      const uint shift = of_segment ? (pass - key_passes) * DIGIT_BITS : lowest + pass * DIGIT_BITS;
      order_by_digit(tile, of_segment, shift, in_input_order, memory, group);
      in_input_order = false;
    }
    ordered_from = lowest;
    lowest = 0;
  }
}
