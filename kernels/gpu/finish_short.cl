// Sorts the caller's segments that fit in a tile, as many together as fit, straight from the source
// to the destination. Longer ones are queued for the other kernels.
#include "gpu/sort_tile.cl"

INLINE void finish_tile(const Sort* sort, uint size, local const Index* shifts,
                        local TileMemory* memory, local GroupMemory* group) {
  Tile tile;
  tile.size = size;
  tile.map = sort->map;
  Item item[ITEMS];
  Payload payload[ITEMS];
  const Index for_padding = SEGMENTED ? shifts[memory->segment_of[0]] : 0;
  EACH(i, ITEMS) {
    const Index found = place_in_arrays(i, 0, shifts, memory);
    const Index place = striped(i) < size ? found : for_padding;
    item[i] = sort->source.items[place];
    if (PAYLOAD_BITS) payload[i] = source_payload(sort, place);
  }
  stage_items(&tile, item, memory, group);
  sort_tile(&tile, memory, group);
  store_sorted(&tile, payload, sort->destination, 0, shifts, memory);
}

#if SEGMENTED

kernel void start_lists(RADIX_PARAMETERS) {
  const Radix radix = OPEN_RADIX();
  if (get_global_id(0) == 0) clear_lists(&radix);
}

// The last segment that starts at or before each place. Empty ones are passed over.
INLINE void mark_segments(uint size, uint segments, local TileMemory* memory) {
  uint segment[ITEMS] = {0};
  for (uint step = (1u << tree_depth(segments)) / 2; step > 0; step /= 2) {
    EACH(i, ITEMS) {
      if (memory->segment_starts[segment[i] + step] <= min(striped(i), size - 1))
        segment[i] += step;
    }
  }
  EACH(i, ITEMS) memory->segment_of[striped(i)] = segment[i];
  sync();
}

INLINE uint size_in_tile(Span segment) { return segment.size <= TILE ? segment.size : 0; }

// Sorts the segments from `first` on that fit in one tile together, and returns how many did.
INLINE uint finish_some(const Radix* radix, Index first, Index end, local Index* shifts,
                        local TileMemory* memory, local GroupMemory* group) {
  const Index own_first = first + me() * OWN_SEGMENTS;
  Span span[OWN_SEGMENTS];
  uint own_size = 0;
  EACH(i, OWN_SEGMENTS) {
    span[i] = own_first + i < end ? segment_at(&radix->sort, own_first + i) : (Span){0, 0};
    own_size += size_in_tile(span[i]);
  }
  uint start = group_sum(own_size, group).before, taken = 0;
  EACH(i, OWN_SEGMENTS) {
    shifts[me() * OWN_SEGMENTS + i] = span[i].begin - start;
    memory->segment_starts[me() * OWN_SEGMENTS + i] = min(start, (uint)TILE);
    start += size_in_tile(span[i]);
    if (own_first + i >= end || start > TILE) continue;
    taken += pack(1, size_in_tile(span[i]));
    if (span[i].size > TILE) route(radix, span[i], IN_SOURCE, false);
  }
  const uint totals = group_sum(taken, group).total;
  const uint segments = high_half(totals), size = low_half(totals);

  IF_TOGETHER(size > 0) {
    if (me() == 0) memory->segment_starts[MOST_SEGMENTS] = size;
    sync();
    mark_segments(size, segments, memory);
    finish_tile(&radix->sort, size, shifts, memory, group);
  }
  return segments;
}

kernel void finish_short(RADIX_PARAMETERS) {
  local GroupMemory group;
  local TileMemory memory;
  local Index shifts[MOST_SEGMENTS];
  const Radix radix = OPEN_RADIX();
  // Each group takes an equal share of the segments.
  const Index count = radix.sort.segment_count, share = divide_up(count, get_num_groups(0));
  const Index end = min(count, ((Index)get_group_id(0) + 1) * share);
  for (Index first = get_group_id(0) * share; first < end;) {
    first += finish_some(&radix, first, end, shifts, &memory, &group);
  }
}

#else

kernel void finish_short(RADIX_PARAMETERS) {
  local GroupMemory group;
  local TileMemory memory;
  const Sort sort = OPEN_SORT(constants.sort);
  if (sort.extent.count > 0) finish_tile(&sort, sort.extent.count, 0, &memory, &group);
}

#endif
