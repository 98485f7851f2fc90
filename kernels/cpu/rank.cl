// Ranks the keys of short segments by comparing each with all its neighbours: no branch depends on
// a key, and a vector may span several segments.
#include "cpu/vectors.cl"

#define RANK_ROOM (32 * LANES)
#define STEP 4  // comparisons that do not wait for each other

typedef struct {
  ALIGNED Key padded_keys[2 * LANES + RANK_ROOM + 2 * LANES];
  ALIGNED int ranks[RANK_ROOM + MOST_RANKED];  // at first, where each key's segment begins
  ALIGNED int ends[RANK_ROOM + MOST_RANKED];
} Ranking;

INLINE local Key* keys_to_rank(local Ranking* ranking) { return ranking->padded_keys + 2 * LANES; }

// Segments are marked in order. `longest` may exceed the size, to make the loop's end predictable.
INLINE void mark_segment(local Ranking* ranking, uint begin, uint size, uint longest) {
  PLAIN_LOOP for (uint i = 0; i < longest; i += LANES) {
    STORE(local, Flags, ranking->ranks + begin + i, (Flags)(begin));
    STORE(local, Flags, ranking->ends + begin + i, (Flags)(begin + size));
  }
}

// Of the keys that lie 1 to `reach` - 1 places before each lane's, or after it, counts those that
// belong to its segment and are on the wrong side. `room` is how many places the segment has there.
INLINE Flags count_inversions(local const Key* keys, int direction, int reach, Flags room) {
  const Keys mine = LOAD(local, Keys, keys);
  Flags count = 0;
  PLAIN_LOOP for (int distance = 1; distance < reach; distance += STEP, room -= STEP) {
    Flags some = 0;
#pragma unroll
    for (int i = 0; i < STEP; ++i) {
      const Keys other = LOAD(local, Keys, keys + direction * (long)distance + direction * i);
      some += CONVERT(Flags, direction < 0 ? other > mine : other < mine) & (room > i);
    }
    count -= some;
  }
  return count;
}

// A key moves back past the greater keys before it, and on past the lesser keys after it.
INLINE void rank_keys(local Ranking* ranking, uint count, uint longest) {
  local Key* keys = keys_to_rank(ranking);
  // Lanes look a little past the ends. What they find there does not count, but should be defined.
  STORE(local, Keys, keys - 2 * LANES, (Keys)(0));
  STORE(local, Keys, keys - LANES, (Keys)(0));
  STORE(local, Keys, keys + count, (Keys)(0));
  STORE(local, Keys, keys + count + LANES, (Keys)(0));
  PLAIN_LOOP for (uint first = 0; first < count; first += LANES) {
    const Flags places = CONVERT(Flags, first + LANE_NUMBERS);
    const Flags before = places - LOAD(local, Flags, ranking->ranks + first);
    const Flags after = LOAD(local, Flags, ranking->ends + first) - places - 1;
    const Flags back = count_inversions(keys + first, -1, min(longest, first + LANES), before);
    const Flags on = count_inversions(keys + first, 1, min(longest, count - first), after);
    STORE(local, Flags, ranking->ranks + first, places - back + on);
  }
}
