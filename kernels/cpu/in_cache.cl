// Sorts a bucket that fits in local memory, and writes it to the destination.
//
// The network sorts 32-bit words. A word is the whole key where that says everything, and otherwise
// the key's leading bits above the item's position. Items that those bits leave out of order are
// sorted again, on their own much narrower range.
#include "cpu/network.cl"
#include "cpu/ordered.cl"

// Sorts up to CHUNK items, whose segments are marked in few.ranking.
INLINE void sort_marked(const Worker* worker, Input input, uint longest) {
  local Ranking* ranking = &LOCAL(few.ranking);
  local Entry* entries = LOCAL(few.entries);
  size_t i = 0;
  PLAIN_LOOP for (; i + LANES <= input.size; i += LANES) {
    prefetch_items(input.arrays, i + AHEAD);
    STORE(local, Keys, keys_to_rank(ranking) + i, keys_at(worker, input, i));
    store_entries(entries + i, entries_at(input, i));
  }
  PLAIN_LOOP for (; i < input.size; ++i) {
    keys_to_rank(ranking)[i] = key_at(worker, input, i);
    store_entry(entries + i, input.arrays.items[i], payload_at(input, i));
  }
  rank_keys(ranking, input.size, longest);
  const Arrays out = output_of(worker, input);
  PLAIN_LOOP for (i = 0; i < input.size; ++i) write_entry(out, ranking->ranks[i], entries + i);
}

INLINE void sort_by_rank(const Worker* worker, Input input) {
  mark_segment(&LOCAL(few.ranking), 0, input.size, worker->plan.rank_limit);
  sort_marked(worker, input, input.size);
}

// Buckets are handed out in order, so the next is likely to follow this one.
INLINE Lookahead lookahead_of(const Worker* worker, Input input) {
  const Arrays next = {input.arrays.items + input.size, input.arrays.payloads + input.size};
  return (Lookahead){next, output_of(worker, input), 0, input.size};
}

#if WORD_IS_KEY

INLINE void sort_in_cache(const Worker* worker, Input input) {
  if (input.size <= worker->plan.rank_limit) {
    sort_by_rank(worker, input);
    return;
  }
  local uint* words = LOCAL(cache.words);
  FOR_EACH_VECTOR(i, input.size) STORE(local, Words, words + i, keys_at(worker, input, i));
  Lookahead ahead = lookahead_of(worker, input);
  sort_words(words, input.size, &ahead);
  global Item* out = output_of(worker, input).items;
  FOR_EACH_VECTOR(i, input.size) {
    STORE(global, Items, out + i, items_of(LOAD(local, Words, words + i), worker->sort.map));
  }
}

#else

typedef struct {
  Key low, high;
} Range;

INLINE Range range_of_lanes(Keys lows, Keys highs) {
#if LANES == 16
  lows.lo = min(lows.lo, lows.hi), highs.lo = max(highs.lo, highs.hi);
#endif
  lows.s0123 = min(lows.s0123, lows.s4567), highs.s0123 = max(highs.s0123, highs.s4567);
  lows.s01 = min(lows.s01, lows.s23), highs.s01 = max(highs.s01, highs.s23);
  return (Range){min(lows.s0, lows.s1), max(highs.s0, highs.s1)};
}

// Copies the input to cache.entries.
INLINE Range stage(const Worker* worker, Input input) {
  Keys lows = KEY_MAX, highs = 0;
  FOR_EACH_VECTOR(i, input.size) {
    const Entries some = entries_at(input, i);
    store_entries(LOCAL(cache.entries) + i, some);
    const Keys keys = keys_of(some.items, worker->sort.map);
    lows = min(lows, keys);
    highs = max(highs, keys);
  }
  return range_of_lanes(lows, highs);
}

// Stretches of the bucket that still need sorting, as begin << 16 | size.
typedef struct {
  local uint* spans;
  uint count;
  uint origin;  // of the stretch being sorted
} Unsettled;

// The words around `i` that have its leading bits.
INLINE Span ties_around(local const uint* words, uint size, uint i, uint position_bits) {
  uint begin = i, end = i + 2;
  PLAIN_LOOP while (begin > 0 && !((words[begin - 1] ^ words[i]) >> position_bits))-- begin;
  PLAIN_LOOP while (end < size && !((words[end] ^ words[i]) >> position_bits))++ end;
  return (Span){begin, end - begin};
}

// Finds the keys that are out of order in the output. It swaps a pair, and lists more for later.
INLINE void find_unsettled(const Worker* worker, Input sorted, uint position_bits,
                           Unsettled* unsettled) {
  local const uint* words = LOCAL(cache.words);
  const uint last = sorted.size - 1 - LANES;
  PLAIN_LOOP for (uint next = 0; next + 1 < sorted.size;) {
    const uint i = min(next, last);
    const Flags falls = CONVERT(Flags, keys_at(worker, sorted, i + 1) < keys_at(worker, sorted, i));
    const uint lanes = lane_bits(falls) >> (next - i);
    if (!lanes) {
      next += LANES;
      continue;
    }
    const Span ties = ties_around(words, sorted.size, next + first_bit(lanes), position_bits);
    if (ties.size == 2) {
      const uint mask = (1 << position_bits) - 1;
      write_entry(sorted.arrays, ties.begin, LOCAL(cache.entries) + (words[ties.begin + 1] & mask));
      write_entry(sorted.arrays, ties.begin + 1, LOCAL(cache.entries) + (words[ties.begin] & mask));
    } else {
      unsettled->spans[unsettled->count++] = (unsettled->origin + ties.begin) << 16 | ties.size;
    }
    next = ties.begin + ties.size;
  }
}

// Writes the entries in the order of the words. Pairs are parted a vector at a time, since stores
// that alternate between two arrays are slow.
INLINE void gather(const Worker* worker, Arrays out, uint size, uint position_mask) {
  local const Entry* entries = LOCAL(cache.entries);
  local const uint* words = LOCAL(cache.words);
  local Entry* gathered = LOCAL(cache.gathered);
  size_t first = 0;
  PLAIN_LOOP for (; PAYLOAD_BITS > 0 && first + CHUNK / 2 <= size; first += CHUNK / 2) {
#pragma unroll 8
    for (size_t i = 0; i < CHUNK / 2; ++i) gathered[i] = entries[words[first + i] & position_mask];
    PLAIN_LOOP for (size_t i = 0; i < CHUNK / 2; i += LANES) {
      write_entries(out, first + i, load_entries(gathered + i));
    }
  }
#pragma unroll 4
  for (size_t i = first; i < size; ++i) write_entry(out, i, entries + (words[i] & position_mask));
}

INLINE void sort_by_leading_bits(const Worker* worker, Input input, Unsettled* unsettled) {
  const uint size = input.size, position_bits = bit_width(size - 1);
  const Range range = stage(worker, input);
  if (range.low == range.high) {
    copy_out(worker, input);
    return;
  }
  local uint* words = LOCAL(cache.words);
  const uint drop = sub_sat(bit_width(range.high - range.low), 32 - position_bits);
  FOR_EACH_VECTOR(i, size) {
    const Words leading = CONVERT(Words, (keys_at(worker, input, i) - range.low) >> drop);
    STORE(local, Words, words + i, leading << position_bits | (LANE_NUMBERS + (uint)i));
  }
  Lookahead ahead = lookahead_of(worker, input);
  sort_words(words, size, &ahead);

  const Input sorted = open_input(worker, DESTINATION, input.begin, size);
  gather(worker, sorted.arrays, size, (1 << position_bits) - 1);
  if (drop) find_unsettled(worker, sorted, position_bits, unsettled);
}

INLINE void sort_in_cache(const Worker* worker, Input input) {
  const Index begin = input.begin;
  Unsettled unsettled = {worker->workspace->unsettled, 0, 0};
  for (;;) {
    if (input.size <= worker->plan.rank_limit) {
      sort_by_rank(worker, input);
    } else {
      sort_by_leading_bits(worker, input, &unsettled);
    }
    if (!unsettled.count) return;
    const uint span = unsettled.spans[--unsettled.count];
    unsettled.origin = span >> 16;
    input = open_input(worker, DESTINATION, begin + unsettled.origin, span & 0xffff);
  }
}

#endif
