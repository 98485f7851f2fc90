// A whole array whose keys rise or fall already. Counting notices it, and then one move sorts it.
#include "gpu/group.cl"
#include "gpu/lists.cl"

// What neighbours do. A tie counts as a rise, since reversing it would show.
enum Slopes { RISES = 1, FALLS = 2, RISES_AND_FALLS = RISES | FALLS };

// A work-item moves this many items from each end at a time, so that their loads overlap.
#define MIRROR_BATCH 4

// From the item at `place` to the next. Places past the last pair stand for that one.
INLINE uint slope_at(const Sort* sort, Index place) {
  if (sort->extent.count < 2) return RISES;
  global const Item* pair = sort->source.items + min(place, sort->extent.count - 2);
  return key_of(pair[0], sort->map) > key_of(pair[1], sort->map) ? FALLS : RISES;
}

// A few evenly spaced slopes, which mostly show both kinds and so spare counting the rest.
INLINE uint probe_slope(const Sort* sort) {
  return slope_at(sort, sort->extent.count / GROUP_SIZE * me());
}

INLINE uint slopes_in_tile(const Sort* sort, Index start) {
  uint slopes = 0;
#pragma unroll 8
  for (uint i = 0; i < ITEMS; ++i) slopes |= slope_at(sort, start + striped(i));
  return slopes;
}

INLINE void report_slopes(uint slopes, global uint* seen, local GroupMemory* group) {
  const bool rises = group_any(slopes & RISES, group), falls = group_any(slopes & FALLS, group);
  if (me() == 0) atomic_or(seen, rises * RISES | falls * FALLS);
}

INLINE bool may_be_ordered(const Radix* radix) {
  return radix->plan.whole && own_list(radix)->probed_slopes != RISES_AND_FALLS;
}

// Once all stretches are counted.
INLINE bool is_ordered(const Radix* radix) {
  return may_be_ordered(radix) && own_list(radix)->slopes != RISES_AND_FALLS;
}

// Each item moves together with its mirror image, so that reversing works in place.
INLINE void deliver_ordered(const Radix* radix) {
  const Sort* sort = &radix->sort;
  const Arrays from = sort->source, to = sort->destination;
  const bool falls = own_list(radix)->slopes == FALLS;
  const bool moves_items = falls || from.items != to.items;
  const bool moves_payloads =
      PAYLOAD_BITS && (falls || from.payloads != to.payloads || sort->payload_is_position);
  const Index count = sort->extent.count, half_count = count - count / 2;
  const size_t batch = MIRROR_BATCH * GROUP_SIZE;
  for (size_t first = get_group_id(0) * batch + me(); first < half_count;
       first += get_num_groups(0) * batch) {
    Item item[MIRROR_BATCH][2];
    Payload payload[MIRROR_BATCH][2];
    EACH(i, MIRROR_BATCH) EACH(end, 2) {
      const Index place = first + i * GROUP_SIZE, source = end ? count - 1 - place : place;
      if (place >= half_count) continue;
      if (moves_items) item[i][end] = from.items[source];
      if (moves_payloads) payload[i][end] = source_payload(sort, source);
    }
    EACH(i, MIRROR_BATCH) EACH(end, 2) {
      const Index place = first + i * GROUP_SIZE, target = end != falls ? count - 1 - place : place;
      if (place >= half_count) continue;
      if (moves_items) to.items[target] = item[i][end];
      if (moves_payloads) to.payloads[target] = payload[i][end];
    }
  }
}
