// Sorts bare keys of 8 or 16 bits without moving them: it counts each value, and writes so many of
// each in turn. The totals lie at the start of the scratch.
// Parameters: those of keys.cl, INDEX_BITS (32), GROUP_SIZE.
#include "sort.cl"
#include "spread.cl"

#define VALUES (1 << ITEM_BITS)
#define FOR_EACH_VALUE(i) for (uint i = LOCAL_ID; i < VALUES; i += GROUP_SIZE)

// Each group takes one stretch, since it pays for all the values once.
INLINE Span share_of(Extent extent) {
  return tile_of(0, extent.count, (extent.count / get_num_groups(0) | 255) + 1, get_group_id(0));
}

INLINE void count_one(local uint* counter) {
  if (GROUP_SIZE > 1) {
    atomic_inc(counter);
  } else {
    ++*counter;
  }
}

KERNEL clear_tally(SORT_PARAMETERS, struct SortConstants constants) {
  BEGIN_KERNEL();
  FOR_EACH_VALUE(key) OPEN(uint, scratch)[key] = 0;
}

KERNEL tally(SORT_PARAMETERS, struct SortConstants constants) {
  local uint counts[VALUES];
  BEGIN_KERNEL();
  const Sort sort = OPEN_SORT(constants);
  const Span share = share_of(sort.extent);
  FOR_EACH_VALUE(item) counts[item] = 0;
  GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);

  Index i = share.begin + LOCAL_ID;
  const Index end = share.begin + share.size;
  // Eight reads in flight.
  for (; i + 7 * GROUP_SIZE < end; i += 8 * GROUP_SIZE) {
    Item items[8];
#pragma unroll
    for (uint k = 0; k < 8; ++k) items[k] = sort.source.items[(size_t)i + k * GROUP_SIZE];
#pragma unroll
    for (uint k = 0; k < 8; ++k) count_one(counts + items[k]);
  }
  for (; i < end; i += GROUP_SIZE) count_one(counts + sort.source.items[i]);
  GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);

  FOR_EACH_VALUE(item) {
    if (counts[item]) atomic_add(OPEN(uint, scratch) + key_of(item, sort.map), counts[item]);
  }
}

INLINE void accumulate(local uint* counts) {
  uint sum = 0;
#pragma unroll 16
  for (uint key = 0; key < VALUES; ++key) counts[key] = sum += counts[key];
}

INLINE uint key_at(local const uint* ends, Index position) {
  uint key = 0;
  for (uint stride = VALUES / 2; stride; stride /= 2) {
    if (ends[key + stride - 1] <= position) key += stride;
  }
  return key;
}

KERNEL write_tally(SORT_PARAMETERS, struct SortConstants constants) {
  local uint ends[VALUES];   // of each key's run
  local Item items[VALUES];  // that have each key
  BEGIN_KERNEL();
  const Sort sort = OPEN_SORT(constants);
  FOR_EACH_VALUE(i) {
    ends[i] = OPEN(uint, scratch)[i];
    items[key_of(i, sort.map)] = i;
  }
  GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
  if (LOCAL_ID == 0) accumulate(ends);
  GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);

  const Span share = share_of(sort.extent);
  const Index end = share.begin + share.size;
  for (Index from = share.begin, key = key_at(ends, from); from < end; from = ends[key++]) {
    const Span run = {from, min(ends[key], end) - from};
    const Item item = items[key];
    FOR_EACH_IN(i, run) sort.destination.items[i] = item;
  }
}
