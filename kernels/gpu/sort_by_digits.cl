// The sure way to sort a tile, for keys that repeat or cluster: stable passes from the lowest digit
// up.
#include "gpu/tile.cl"

#define DIGIT_BITS popcount((uint)BUCKETS - 1)

// The least gap between any two keys of a tile is very seldom this many bits below the least gap
// between neighbours in input order.
#define UNSEEN_BITS 14u

INLINE uint segment_of(uint origin, local const TileMemory* memory) {
  return SEGMENTED ? memory->segment_of[origin] : 0;
}

INLINE uint bits_in(Key key) { return KEY_BITS - clz(key); }

// Looks at a work-item's block of consecutive places, and at the place before. Tells whether they
// are out of order, and gives the least gap between unequal neighbours, less one.
INLINE bool survey(const Tile* tile, Key* gap, local const TileMemory* memory) {
  const uint first = me() * ITEMS;
  uint left = origin_at(sub_sat(first, 1u), memory);
  Key left_key = staged_key(tile, left, memory);
  bool descends = false;
#pragma unroll 4
  for (uint place = first; place < min(first + ITEMS, tile->size); ++place) {
    const uint right = origin_at(place, memory);
    const Key right_key = staged_key(tile, right, memory);
    descends |= (left_key > right_key) & (segment_of(left, memory) == segment_of(right, memory));
    *gap = min(*gap, abs_diff(left_key, right_key) - 1);
    left = right;
    left_key = right_key;
  }
  return descends;
}

// Orders by one digit of the keys, or of the segments' numbers.
INLINE void order_by_digit(const Tile* tile, bool of_segment, uint shift, local TileMemory* memory,
                           local GroupMemory* group) {
  local uint* words = memory->work.words;
  // A team with nothing but padding only puts that back.
  const bool busy = team_has_items(tile->size);
  uint origins[(ITEMS + 1) / 2] = {0}, step[ITEMS] = {0}, starts[OWN_BUCKETS];
  if (busy) {
    EACH(i, ITEMS) {
      const uint origin = origin_at(by_team(i), memory);
      const Key number = of_segment ? segment_of(origin, memory)
                                    : staged_key(tile, origin, memory) - tile->range.least;
      step[i] = origin < tile->size ? (number >> shift) % BUCKETS : BUCKETS - 1;
      origins[i / 2] |= origin << i % 2 * 16;
    }
  }
  sync();
  local const ushort* first_places =
      count_turns(step, BUCKETS, tile->size, true, starts, words, group);
  if (busy) {
    EACH(i, ITEMS) {
      const uint turn = low_half(step[i]);
      step[i] = (turn == 0 ? TAG_RESTARTS : turn) + first_places[2 * high_half(step[i])];
    }
  }
  sync();
  EACH(i, ITEMS) {
    const uint origin = busy ? low_half(origins[i / 2] >> i % 2 * 16) : by_team(i);
    words[busy ? low_half(step[i]) : origin] = (step[i] & TAG_RESTARTS) | pack(by_team(i), origin);
  }
  sync();
  restore_input_order(words, group);
}

// Leaving out low digits is a bet, worth making only where it saves about half of the passes.
INLINE uint passes_for(uint bits, Key least_gap) {
  const uint all = divide_up(bits, DIGIT_BITS);
  const uint likely = divide_up(bits - sub_sat(bits_in(least_gap), UNSEEN_BITS), DIGIT_BITS);
  return 2 * likely <= all + 1 ? likely : all;
}

// The first attempt takes only as many top digits as should tell the keys apart. Passes keep equal
// keys in input order, so a failed attempt is as good a start as any for one with all digits.
INLINE void sort_by_digits(const Tile* tile, local TileMemory* memory, local GroupMemory* group) {
  EACH(i, ITEMS) memory->work.words[striped(i)] = striped(i);
  sync();
  const uint bits = bits_in(tile->range.most - tile->range.least);
  const uint segment_passes = SEGMENTED ? divide_up(tree_depth(GROUP_SIZE), DIGIT_BITS) : 0;
  Key gap = KEY_MAX;
  uint lowest = bits;
  while (group_any(lowest > 0 && survey(tile, &gap, memory), group)) {
    const Key least_gap = group_range((Range){gap, gap}, group).least;
    const uint key_passes = passes_for(bits, lowest == bits ? least_gap : 0);
    lowest = sub_sat(bits, key_passes * DIGIT_BITS);
#pragma unroll 1
    for (uint pass = 0; together(pass < key_passes + segment_passes); ++pass) {
      const bool of_segment = SEGMENTED && pass >= key_passes;
      const uint shift = of_segment ? (pass - key_passes) * DIGIT_BITS : lowest + pass * DIGIT_BITS;
      order_by_digit(tile, of_segment, shift, memory, group);
    }
  }
}
