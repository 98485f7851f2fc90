// Finds where each key starts among the sorted items. Searching for each key, rather than looking
// for changes between neighbours, keeps the work even however large the gaps between keys are.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "fields.cl"

// One unsigned key, or the two halves of a 128-bit one.
typedef struct {
  Column high, low;
  uint field_count;
  global const Index* order;
} SortedKeys;

// A key beyond 64 bits is beyond every limit too, and counts as the largest.
INLINE ulong key_at(const SortedKeys* keys, Index position) {
  if (!keys->field_count) return 0;
  const Index item = keys->order ? keys->order[position] : position;
  const ulong high = number_of(&keys->high, item);
  if (keys->field_count == 1) return high;
  const uint low_bits = keys->low.field.order.bits;
  if (high >> (64 - low_bits)) return ULONG_MAX;
  return high << 1 << (low_bits - 1) | number_of(&keys->low, item);
}

// The first position from `start` on whose key is not below `key`. A small first stride suits a
// result that is near.
INLINE Index start_of(const SortedKeys* keys, ulong key, Index start, Index count, Index stride) {
  for (; stride && stride <= count - start && key_at(keys, start + stride - 1) < key; stride *= 2) {
    start += stride;
  }
  while (stride /= 2) {
    if (stride <= count - start && key_at(keys, start + stride - 1) < key) start += stride;
  }
  return start;
}

KERNEL find_starts(EXTENT_PARAMETERS, BUFFER(items), BUFFER(order), BUFFER(starts),
                   struct SearchConstants constants) {
  BEGIN_KERNEL();
  const Index count = OPEN_EXTENT().count;
  const Bytes items = OPEN(uchar, items);
  const Keys fields = {&constants.fields, &items};
  const SortedKeys keys = {open_column(&fields, 0), open_column(&fields, 1), constants.fields.count,
                           constants.follow_order ? OPEN(Index, order) : 0};
  const Index longest_stride = (Index)1 << (INDEX_BITS - 1 - clz(count | 1));
  const ulong run = constants.keys_per_work_item;
  for (ulong first = get_global_id(0) * run; first <= constants.key_limit;
       first += get_global_size(0) * run) {
    Index start = 0;
    const ulong end = min(first + run, constants.key_limit + 1);
    for (ulong key = first, last_alike = 0; key < end; ++key) {
      // Keys that do not occur start where the next one does.
      if (key == first || key > last_alike) {
        start = start_of(&keys, key, start, count, key == first ? longest_stride : 1);
        if (key + 1 < end) last_alike = start < count ? key_at(&keys, start) : ULONG_MAX;
      }
      write_number(OPEN(uchar, starts), constants.result_size, key, start);
    }
  }
}
