// For the rare bucket that outgrows a tile: its windows are sorted one by one, and merged here. The
// bucket's own pieces, no longer needed, are the room to merge into.
#include "gpu/pieces.cl"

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

INLINE void copy_item(Arrays from, Index source, Arrays to, Index destination) {
  to.items[destination] = from.items[source];
  if (PAYLOAD_BITS) to.payloads[destination] = from.payloads[source];
}

// How many of the first `merged` items come from the left.
INLINE uint left_share(const Pair* pair, uint merged) {
  uint low = sub_sat(merged, pair->size - pair->middle), high = min(merged, pair->middle);
  while (low < high) {
    const uint left = (low + high) / 2;
    if (left_goes_first(pair, left, pair->middle + merged - left - 1)) {
      low = left + 1;
    } else {
      high = left;
    }
  }
  return low;
}

// Each work-item merges its own consecutive share of the window.
INLINE void merge_window(const Pair* pair, uint window, Arrays pieces, PieceMap map) {
  const uint first = min(window + me() * ITEMS, pair->size), end = min(first + ITEMS, pair->size);
  uint left = left_share(pair, first), right = pair->middle + first - left;
  for (uint merged = first; merged < end; ++merged) {
    const bool from_left =
        right == pair->size || (left < pair->middle && left_goes_first(pair, left, right));
    copy_item(pair->arrays, from_left ? left++ : right++, pieces,
              place_in_spare(map, 0, merged - window));
  }
}

INLINE void copy_window_back(const Pair* pair, uint window, Arrays pieces, PieceMap map) {
  for (uint place = me(); place < min(pair->size - window, (uint)TILE); place += GROUP_SIZE) {
    copy_item(pieces, place_in_spare(map, 0, place), pair->arrays, window + place);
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
        if (turn < windows) {
          merge_window(&pair, window, pieces, map);
        } else {
          copy_window_back(&pair, window, pieces, map);
        }
        sync();
      }
    }
  }
}
