// Ranks a few keys by comparing each with all: no branch depends on them.
#include "cpu/entries.cl"

#define RANK_ROOM (32 * LANES)

typedef struct {
  ALIGNED Key keys[RANK_ROOM + LANES];
  ALIGNED uint ranks[RANK_ROOM];
} Ranking;

// A key's rank is the number of keys that are less, or equal and earlier.
INLINE void rank_keys(local Ranking* ranking, uint count) {
  local Key* keys = ranking->keys;
  STORE(local, Keys, keys + count, (Keys)(0));
  PLAIN_LOOP for (uint first = 0; first < count; first += LANES) {
    const Keys mine = LOAD(local, Keys, keys + first);
    Words rank = 0, others_index = 0;
    PLAIN_LOOP for (size_t i = 0; i < count; ++i, others_index += 1) {
      const Flags is_earlier = others_index < first + LANE_NUMBERS;
      const Flags is_before =
          CONVERT(Flags, keys[i] < mine) | (CONVERT(Flags, keys[i] == mine) & is_earlier);
      rank = is_before ? rank + 1 : rank;
    }
    STORE(local, Words, ranking->ranks + first, rank);
  }
}
