// Orders a tile's items by their buckets, in local memory.
// A tile that is not full is padded, so that no step needs a bounds check.
// Parameters: BUCKETS (the most there may be, the padding's included), TEAM_SIZE.
//
// Each team takes consecutive items and ranks them with atomics on counters of its own. GPUs serve
// a team's atomics in lane order, which makes that ranking stable at the price of one atomic per
// item. Nothing promises that order, so it is checked, and repaired where it fails.
#include "gpu/group.cl"

#define TEAMS (GROUP_SIZE / TEAM_SIZE)
#define COUNTER_ROWS ((TEAMS + 1) / 2)  // two teams share a word, 16 bits each
#define RANK_WORDS LARGER(TILE, (COUNTER_ROWS * BUCKETS))
#define OWN_BUCKETS ((BUCKETS + GROUP_SIZE - 1) / GROUP_SIZE)

// Where a tile's items, and then their payloads, wait to be picked up in their new order.
typedef union {
  Item items[TILE];
  Payload payloads[PAYLOAD_BITS ? TILE : 1];
} Staging;

INLINE uint by_team(uint i) {
  return me() / TEAM_SIZE * (TEAM_SIZE * ITEMS) + me() % TEAM_SIZE + i * TEAM_SIZE;
}

INLINE uint own_bucket(uint i) { return me() * OWN_BUCKETS + i; }

#define EACH_OWN_BUCKET(i, buckets) EACH(i, OWN_BUCKETS) if (own_bucket(i) < (buckets))

#define EACH_ROW(row, rows) EACH(row, COUNTER_ROWS) if (row < (rows))

// Two numbers below 65,536 in one register.
INLINE uint pack(uint high, uint low) { return high << 16 | low; }
INLINE uint high_half(uint packed) { return packed >> 16; }
INLINE uint low_half(uint packed) { return packed & 0xffff; }

// Replaces two counts by where each starts, and moves `next` past both.
INLINE uint start_both(uint counts, uint* next) {
  const uint starts = pack(*next + low_half(counts), *next);
  *next += low_half(counts) + high_half(counts);
  return starts;
}

// Turns every team's counts into its first places, and gives the starts of the own buckets.
INLINE void scan_counters(local uint* counters, uint rows, uint buckets, uint* starts,
                          local GroupMemory* group) {
  uint counts = 0;
  EACH_OWN_BUCKET(i, buckets) EACH_ROW(row, rows) counts += counters[row * BUCKETS + own_bucket(i)];
  uint next = group_sum(low_half(counts) + high_half(counts), group).before;
  EACH(i, OWN_BUCKETS) {
    starts[i] = next;
    if (own_bucket(i) >= buckets) continue;
    EACH_ROW(row, rows) {
      local uint* counter = &counters[row * BUCKETS + own_bucket(i)];
      *counter = start_both(*counter, &next);
    }
  }
  sync();
}

// Packs each bucket with the item's turn among its team's items of that bucket.
INLINE void take_turns(uint* bucket, local uint* counters, uint shift) {
  const uint one = 1u << shift;
  if (team_repeats(bucket[0])) {
    EACH(i, ITEMS) {
      bucket[i] = pack(bucket[i], low_half(team_add(counters, bucket[i], one) >> shift));
    }
  } else {
    EACH(i, ITEMS) {
      bucket[i] = pack(bucket[i], low_half(atomic_add(&counters[bucket[i]], one) >> shift));
    }
  }
}

// Whether this work-item's team has any of the first `size` items.
INLINE bool team_has_items(uint size) { return me() / TEAM_SIZE * (TEAM_SIZE * ITEMS) < size; }

// bucket[i] is that of the item at by_team(i), and becomes pack(bucket, turn). Adding the result's
// entry at 2 * bucket to the turn gives the item's place. Without `stable` all form one team.
// Teams with none of the first `size` items are left out.
INLINE local const ushort* count_turns(uint* bucket, uint buckets, uint size, bool stable,
                                       uint* starts, local uint* counters,
                                       local GroupMemory* group) {
  const uint rows = stable ? (size - 1) / (2 * TEAM_SIZE * ITEMS) + 1 : 1;
  const uint team = stable ? me() / TEAM_SIZE : 0;
  local uint* own_row = counters + team / 2 * BUCKETS;
  EACH_OWN_BUCKET(i, buckets) EACH_ROW(row, rows) counters[row * BUCKETS + own_bucket(i)] = 0;
  sync();
  if (size == TILE || team_has_items(size)) take_turns(bucket, own_row, team % 2 * 16);
  sync();
  scan_counters(counters, rows, buckets, starts, group);
  return (local const ushort*)own_row + team % 2;
}

// The caller puts a tag in each item's place, such that tags rise wherever ties are in input order.
// This bit exempts a place from the comparison with the one before.
#define TAG_RESTARTS 0x80000000u

INLINE bool tags_descend(uint left, uint right) { return (left & ~TAG_RESTARTS) > right; }

INLINE bool any_tags_descend(local const uint* tags, local GroupMemory* group) {
  bool descends = false;
  EACH(i, ITEMS) {
    if (i > 0 || me() > 0) descends |= tags_descend(tags[striped(i) - 1], tags[striped(i)]);
  }
  return group_any(descends, group);
}

// Odd-even transposition. Only one team's items can be mixed up, so few rounds are needed.
INLINE void restore_input_order(local uint* tags, local GroupMemory* group) {
  for (uint round = 0; any_tags_descend(tags, group); ++round) {
#pragma unroll 1
    for (uint at = 2 * me() + round % 2; at + 1 < TILE; at += 2 * GROUP_SIZE) {
      const uint left = tags[at], right = tags[at + 1];
      if (!tags_descend(left, right)) continue;
      tags[at] = right | (left & TAG_RESTARTS);
      tags[at + 1] = left & ~TAG_RESTARTS;
    }
    sync();
  }
}

// Leaves in `words`, for each place of the new order, pack(bucket, position) of its item.
// bucket[i] is that of the item at by_team(i), and is lost.
INLINE void order_by_bucket(uint* bucket, uint buckets, bool stable, uint* starts,
                            local uint* words, local GroupMemory* group) {
  local const ushort* first_places =
      count_turns(bucket, buckets, TILE, stable, starts, words, group);
  EACH(i, ITEMS) bucket[i] += first_places[2 * high_half(bucket[i])];
  sync();
  EACH(i, ITEMS) words[low_half(bucket[i])] = (bucket[i] & 0xffff0000) | by_team(i);
  sync();
  if (stable) restore_input_order(words, group);
}
