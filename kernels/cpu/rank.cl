// Ranks a few keys by comparing each with all: no branch depends on them.
#include "cpu/vectors.cl"

// A key's rank is the number of keys that are less, or equal and earlier. Both arrays need room
// for whole vectors.
INLINE void rank_keys(local const Key* keys, uint count, local uint* ranks) {
  PLAIN_LOOP for (uint first = 0; first < count; first += LANES) {
    const Keys mine = LOAD(local, Keys, keys + first);
    Words rank = 0, others_index = 0;
    PLAIN_LOOP for (size_t i = 0; i < count; ++i, others_index += 1) {
      const Flags is_earlier = others_index < first + LANE_NUMBERS;
      const Flags is_before =
          CONVERT(Flags, keys[i] < mine) | (CONVERT(Flags, keys[i] == mine) & is_earlier);
      rank = is_before ? rank + 1 : rank;
    }
    STORE(local, Words, ranks + first, rank);
  }
}
