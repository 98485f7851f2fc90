// Sorts bare keys of 8 or 16 bits without moving them: it counts each value, and writes so many of
// each in turn.
// Parameters: those of keys.cl, INDEX_BITS (32), GROUP_SIZE; SLICE, the values that a group counts.
#include "ops_abi.h"
#include "sort.cl"
#include "spread.cl"

#define VALUES (1 << ITEM_BITS)
#define BLOCKS (VALUES / TALLY_BLOCK)
#define SLICES (VALUES / SLICE)
#define FOR_EACH_BELOW(i, end) for (uint i = LOCAL_ID; i < (end); i += GROUP_SIZE)

// At the start of the scratch.
typedef struct {
  uint of_key[VALUES];
  uint of_block[BLOCKS];  // of neighbouring keys, so that a group finds its own in two steps
  Item items[VALUES];     // that have each key
} Totals;

// A group takes one long stretch, since it pays for its values once.
INLINE Span share_of(Extent extent, uint number, uint shares) {
  return tile_of(0, extent.count, (extent.count / shares | 255) + 1, number);
}

INLINE void add_to(local uint* counter, uint amount) {
  if (GROUP_SIZE > 1) {
    atomic_add(counter, amount);
  } else {
    *counter += amount;
  }
}

KERNEL clear_tally(SORT_PARAMETERS, struct SortConstants constants) {
  BEGIN_KERNEL();
  global Totals* totals = OPEN(Totals, scratch);
  FOR_EACH(value, 0, VALUES, TALLY_BLOCK) {
    totals->of_key[value] = 0;
    if (value < BLOCKS) totals->of_block[value] = 0;
    totals->items[key_of(value, constants.map)] = value;
  }
}

INLINE void count_item(uint item, uint first_value, local uint* counts) {
  if (SLICES == 1 || item - first_value < SLICE) add_to(counts + item - first_value, 1);
}

INLINE void count_slice(const Sort* sort, Span share, uint first_value, local uint* counts) {
  Index i = share.begin + LOCAL_ID;
  const Index end = share.begin + share.size;
  // Sixteen reads in flight.
  for (; i + 15 * GROUP_SIZE < end; i += 16 * GROUP_SIZE) {
    Item items[16];
#pragma unroll
    for (uint k = 0; k < 16; ++k) items[k] = sort->source.items[(size_t)i + k * GROUP_SIZE];
#pragma unroll
    for (uint k = 0; k < 16; ++k) count_item(items[k], first_value, counts);
  }
  for (; i < end; i += GROUP_SIZE) count_item(sort->source.items[i], first_value, counts);
}

// Where local memory holds only a slice of the values, each slice's groups read all the items.
KERNEL tally(SORT_PARAMETERS, struct SortConstants constants) {
  local uint counts[SLICE], block_counts[BLOCKS];
  BEGIN_KERNEL();
  const Sort sort = OPEN_SORT(constants);
  global Totals* totals = OPEN(Totals, scratch);
  const uint shares = max((uint)get_num_groups(0) / SLICES, 1u);
  FOR_EACH_BELOW(block, BLOCKS) block_counts[block] = 0;
  for (uint job = get_group_id(0); job < shares * SLICES; job += get_num_groups(0)) {
    const uint first_value = job % SLICES * SLICE;
    FOR_EACH_BELOW(i, SLICE) counts[i] = 0;
    GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
    count_slice(&sort, share_of(sort.extent, job / SLICES, shares), first_value, counts);
    GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_BELOW(i, SLICE) {
      if (counts[i] == 0) continue;
      const Key key = key_of(first_value + i, sort.map);
      atomic_add(&totals->of_key[key], counts[i]);
      add_to(&block_counts[key / TALLY_BLOCK], counts[i]);
    }
  }
  GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_BELOW(block, BLOCKS) {
    if (block_counts[block] > 0) atomic_add(&totals->of_block[block], block_counts[block]);
  }
}

// Lays runs of these sizes end to end from `begin`.
INLINE void find_ends(global const uint* sizes, uint runs, uint begin, local uint* ends) {
  GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_BELOW(run, runs) ends[run] = sizes[run];
  GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
  if (LOCAL_ID == 0) {
#pragma unroll 16
    for (uint run = 0; run < runs; ++run) ends[run] = begin += ends[run];
  }
  GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
}

INLINE uint run_at(local const uint* ends, uint runs, Index position) {
  uint run = 0;
  for (uint stride = runs / 2; stride; stride /= 2) {
    if (ends[run + stride - 1] <= position) run += stride;
  }
  return run;
}

INLINE void write_runs(global Item* target, Index begin, Index end, local const uint* ends,
                       global const Item* items) {
  uint run = run_at(ends, TALLY_BLOCK, begin);
  for (Index i = begin + LOCAL_ID; i < end;) {
    while (ends[run] <= i) ++run;
    const Item item = items[run];
    for (const Index stop = min(ends[run], end); i < stop; i += GROUP_SIZE) target[i] = item;
  }
}

KERNEL write_tally(SORT_PARAMETERS, struct SortConstants constants) {
  local uint block_ends[BLOCKS], ends[TALLY_BLOCK];
  BEGIN_KERNEL();
  const Sort sort = OPEN_SORT(constants);
  global const Totals* totals = OPEN(Totals, scratch);
  const Span share = share_of(sort.extent, get_group_id(0), get_num_groups(0));
  find_ends(totals->of_block, BLOCKS, 0, block_ends);
  for (Index from = share.begin, end = from + share.size; from < end;) {
    const uint block = run_at(block_ends, BLOCKS, from), first_key = block * TALLY_BLOCK;
    const Index to = min(block_ends[block], end);
    find_ends(totals->of_key + first_key, TALLY_BLOCK, block ? block_ends[block - 1] : 0, ends);
    write_runs(sort.destination.items, from, to, ends, totals->items + first_key);
    from = to;
  }
}
