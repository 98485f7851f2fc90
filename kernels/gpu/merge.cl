// For the rare bucket that outgrows a tile: its windows are sorted one by one, and merged here. The
// bucket's own pieces, no longer needed, are the room to merge into.
#include "gpu/pieces.cl"

// A work-item moves this many items at a time, so that their loads overlap.
#define MERGE_BATCH 4

// Two sorted neighbours, [0, middle) and [middle, size).
typedef struct {
  Arrays arrays;
  uint middle, size;
  struct KeyMap map;
} Pair;

INLINE bool left_goes_first(const Pair* pair, uint left, uint right) {
  return key_of(pair->arrays.items[left], pair->map) <=
         key_of(pair->arrays.items[right], pair->map);
}

// Replaces each place in the merged order by the place in the pair that its item has now.
INLINE void find_sources(const Pair* pair, Index* place) {
  const uint right_size = pair->size - pair->middle;
  uint lefts[MERGE_BATCH];  // how many of the items before the place come from the left
  EACH(i, MERGE_BATCH) lefts[i] = sub_sat((uint)place[i], right_size);
#pragma unroll 1
  for (uint step = 1u << (31 - clz(right_size)); together(step > 0); step /= 2) {
    EACH(i, MERGE_BATCH) {
      const uint more = lefts[i] + step;
      const bool possible = more <= min((uint)place[i], pair->middle);
      const uint right = pair->middle + place[i] - more;
      if (possible & left_goes_first(pair, possible ? more - 1 : 0, possible ? right : 0)) {
        lefts[i] = more;
      }
    }
  }
  EACH(i, MERGE_BATCH) {
    const uint left = lefts[i], right = pair->middle + place[i] - left;
    const bool from_left =
        right == pair->size || (left < pair->middle && left_goes_first(pair, left, right));
    place[i] = from_left ? left : right;
  }
}

// Merges a batch of one window of the pair into the pieces, or copies it back from there.
INLINE void move_batch(const Pair* pair, uint window, uint first, bool back, Arrays pieces,
                       PieceMap map) {
  const uint size = min(pair->size - window, (uint)TILE);
  Index source[MERGE_BATCH], target[MERGE_BATCH];
  EACH(i, MERGE_BATCH) {
    const uint place = min(first + striped(i), size - 1);
    const Index in_pair = window + place, in_pieces = place_in_spare(map, 0, place);
    source[i] = back ? in_pieces : in_pair;
    target[i] = back ? in_pair : in_pieces;
  }
  IF_TOGETHER(!back) find_sources(pair, source);

  const Arrays from = back ? pieces : pair->arrays, to = back ? pair->arrays : pieces;
  Item item[MERGE_BATCH];
  Payload payload[MERGE_BATCH];
  EACH(i, MERGE_BATCH) {
    item[i] = from.items[source[i]];
    if (PAYLOAD_BITS) payload[i] = from.payloads[source[i]];
  }
  EACH(i, MERGE_BATCH) {
    if (first + striped(i) >= size) continue;
    to.items[target[i]] = item[i];
    if (PAYLOAD_BITS) to.payloads[target[i]] = payload[i];
  }
}

INLINE void merge_windows(const Radix* radix, const Segment* segment, Run run, PieceMap map,
                          local GroupMemory* group) {
  const Arrays pieces = arrays_at(radix, IN_SPARE);
  const Arrays sorted = advance(arrays_at(radix, IN_DESTINATION), segment->begin + run.start);
  for (uint width = TILE; together(width < run.size); width *= 2) {
    for (uint first = 0; together(first + width < run.size); first += 2 * width) {
      const Pair pair = {advance(sorted, first), width, min(2 * width, run.size - first),
                         radix->sort.map};
      const uint windows =
          left_goes_first(&pair, width - 1, width) ? 0 : divide_up(pair.size, TILE);
      // All windows are merged before the first is copied back.
      for (uint turn = 0; together(turn < 2 * windows); ++turn) {
        const uint window = turn % windows * TILE;
        map_pieces(radix, segment, &run, first + window, map, group);
        const uint size = min(pair.size - window, (uint)TILE);
#pragma unroll 1
        for (uint done = 0; together(done < size); done += MERGE_BATCH * GROUP_SIZE) {
          move_batch(&pair, window, done, turn >= windows, pieces, map);
        }
        sync();
      }
    }
  }
}
