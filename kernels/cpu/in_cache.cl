// Sorts a bucket that fits in local memory, and writes it to the destination.
//
// The network sorts 32-bit words. A word is the whole key where that says everything, and otherwise
// the key's leading bits above the item's position. Items that those bits leave out of order are
// sorted again, on their own much narrower range.
//
// A batch of short segments is sorted as one bucket, with each word led by its segment's label.
#include "cpu/floats.cl"
#include "cpu/halves.cl"
#include "cpu/network.cl"
#include "cpu/ordered.cl"
#include "cpu/repeats.cl"

enum { LABEL_BITS = 8 };

// Ties crowd if one word in so many ties with the next.
enum { CROWDED = 6 };

// So few leave a word enough bits, even with the gaps around zero.
enum { FEW_FLOATS = KEY_BITS == 64 ? 1024 : 2048 };

// The label is where the segment begins in its batch. Segments are labelled in order.
INLINE void label_segment(const Worker* worker, uint begin, uint size) {
  local uint* words = LOCAL(cache.words) + begin;
  const Words labels = begin << (32 - LABEL_BITS);
  STORE(local, Words, words, labels);
  STORE(local, Words, words + LANES, labels);
  PLAIN_LOOP for (uint i = 2 * LANES; i < size; i += LANES) STORE(local, Words, words + i, labels);
}

INLINE void sort_by_rank(const Worker* worker, Input input) {
  local Ranking* ranking = &LOCAL(few.ranking);
  local Entry* entries = LOCAL(few.entries);
  PLAIN_LOOP for (size_t i = 0; i < input.size; ++i) {
    ranking->keys[i] = key_at(worker, input, i);
    store_entry(entries + i, input.arrays.items[i], payload_at(input, i));
  }
  rank_keys(ranking, input.size);
  const Arrays out = output_of(worker, input);
  PLAIN_LOOP for (size_t i = 0; i < input.size; ++i)
      write_entry(out, ranking->ranks[i], entries + i);
}

INLINE Range range_of(const Worker* worker, Input input) {
  Keys lows = KEY_MAX, highs = 0;
  FOR_EACH_VECTOR(i, input.size) {
    const Keys keys = keys_at(worker, input, i);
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

// A bit for each of LANES words that has the leading bits of the next.
INLINE uint tied_lanes(local const uint* words, uint position_bits) {
  const Words changes = LOAD(local, Words, words + 1) ^ LOAD(local, Words, words);
  return lane_bits(changes >> position_bits == 0);
}

// Where ties crowd, as those of floats do, one block of the network settles many in the time that a
// few would take alone. Returns the ties with the whole ones after them that fit, if that pays.
INLINE Span join_crowded(local const uint* words, uint size, Span ties, uint position_bits) {
  if (size <= BLOCK || ties.size > BLOCK / 2) return ties;
  const uint limit = min((uint)ties.begin + BLOCK, size - 1);
  uint end = ties.begin + ties.size, tied = 0;
  PLAIN_LOOP for (uint i = ties.begin; i + LANES <= limit; i += LANES) {
    const uint lanes = tied_lanes(words + i, position_bits);
    if (lanes != ALL_LANES) end = i + bit_width(lanes ^ ALL_LANES);
    tied += popcount(lanes);
    if (tied < (i - ties.begin) / CROWDED) return ties;
  }
  return (Span){ties.begin, end - ties.begin};
}

// Finds the keys that are out of order in the output. It swaps a pair, and lists more for later.
INLINE void find_unsettled(const Worker* worker, Input sorted, uint position_bits, bool is_batch,
                           Unsettled* unsettled) {
  local const uint* words = LOCAL(cache.words);
  const uint last = sorted.size - 1 - LANES;
  PLAIN_LOOP for (uint next = 0; next + 1 < sorted.size;) {
    const uint i = min(next, last);
    const Flags falls = CONVERT(Flags, keys_at(worker, sorted, i + 1) < keys_at(worker, sorted, i));
    uint lanes = lane_bits(falls) >> (next - i);
    // Keys may fall from one segment to the next.
    if (is_batch) lanes &= tied_lanes(words + i, position_bits) >> (next - i);
    if (!lanes) {
      next += LANES;
      continue;
    }
    Span ties = ties_around(words, sorted.size, next + first_bit(lanes), position_bits);
    if (ties.size > 2 && !is_batch) ties = join_crowded(words, sorted.size, ties, position_bits);
    if (ties.size == 2) {
      const uint mask = (1 << position_bits) - 1;
      write_entry(sorted.arrays, ties.begin,
                  LOCAL(cache.in_turn.entries) + (words[ties.begin + 1] & mask));
      write_entry(sorted.arrays, ties.begin + 1,
                  LOCAL(cache.in_turn.entries) + (words[ties.begin] & mask));
    } else {
      unsettled->spans[unsettled->count++] = (unsettled->origin + ties.begin) << 16 | ties.size;
    }
    next = ties.begin + ties.size;
  }
}

// Writes the items in the order of the words. Pairs are parted a vector at a time, since stores
// that alternate between two arrays are slow.
INLINE void gather(const Worker* worker, Input input, uint position_mask) {
  const Arrays out = output_of(worker, input);
  const uint size = input.size;
  local Entry* entries = LOCAL(cache.in_turn.entries);
  FOR_EACH_VECTOR(i, size) store_entries(entries + i, entries_at(input, i));
  // Volatile, or Clang loads the words as a vector and takes it apart again.
  local const volatile uint* words = LOCAL(cache.words);
  local Entry* gathered = LOCAL(cache.gathered);
  if (!PAYLOAD_BITS) {
#pragma unroll 4
    for (size_t i = 0; i < size; ++i) write_entry(out, i, entries + (words[i] & position_mask));
    return;
  }
  PLAIN_LOOP for (size_t first = 0, length; first < size; first += length) {
    length = size - first <= CHUNK ? size - first : CHUNK / 2;
#pragma unroll 8
    for (size_t i = 0; i < length; ++i) gathered[i] = entries[words[first + i] & position_mask];
    FOR_EACH_VECTOR(i, length) write_entries(out, first + i, load_entries(gathered + i));
  }
}

// Makes each word the leading bits of its key's place in the range, above its position. Returns
// whether those bits are all that it has.
INLINE bool make_words(const Worker* worker, Input input, uint position_bits, bool is_batch) {
  const Range range = range_of(worker, input);
  const Gaps gaps =
      FLOAT_KEY && input.size > FEW_FLOATS ? gaps_in(worker, input, range) : (Gaps){false};
  const Key low = closed_up(range.low, gaps).s0, high = closed_up(range.high, gaps).s0;
  const uint leading_bits = 32 - position_bits - (is_batch ? LABEL_BITS : 0);
  const uint drop = sub_sat(bit_width(high - low), leading_bits);
  FOR_EACH_VECTOR(i, input.size) {
    const Keys keys = closed_up(keys_at(worker, input, i), gaps);
    const Words leading = CONVERT(Words, (keys - low) >> drop);
    Words some = leading << position_bits | (LANE_NUMBERS + (uint)i);
    if (is_batch) some |= LOAD(local, Words, LOCAL(cache.words) + i);
    STORE(local, Words, LOCAL(cache.in_turn.table) + i, some);
  }
  return !drop;
}

INLINE void sort_by_network(const Worker* worker, Input input, bool is_batch, Lookahead* ahead,
                            Unsettled* unsettled) {
  local uint* words = LOCAL(cache.in_turn.table);
  const uint size = input.size, position_bits = bit_width(size - 1);
  const bool word_is_key = WORD_IS_KEY && !is_batch;
  bool is_exact = true;
  if (word_is_key) {
    FOR_EACH_VECTOR(i, size) {
      STORE(local, Words, words + i, CONVERT(Words, keys_at(worker, input, i)));
    }
  } else {
    is_exact = make_words(worker, input, position_bits, is_batch);
  }

  const Table table = padded_table(words, size);
  sort_table(table, ahead);
  read_out(table, LOCAL(cache.words));

  const Input sorted = open_input(worker, DESTINATION, input.begin, size);
  if (word_is_key) {
    FOR_EACH_VECTOR(i, size) {
      const Keys keys = CONVERT(Keys, LOAD(local, Words, LOCAL(cache.words) + i));
      STORE(global, Items, sorted.arrays.items + i, items_of(keys, worker->sort.map));
    }
  } else {
    gather(worker, input, (1 << position_bits) - 1);
    if (!is_exact) find_unsettled(worker, sorted, position_bits, is_batch, unsettled);
  }
}

// A batch is too long to be ranked.
INLINE void sort_until_settled(const Worker* worker, Input input, bool is_batch, Lookahead ahead) {
  const Index begin = input.begin;
  Unsettled unsettled = {worker->workspace->unsettled, 0, 0};
  for (;; is_batch = false) {
    if (input.size <= worker->plan.rank_limit) {
      sort_by_rank(worker, input);
    } else if (IN_HALVES) {
      sort_in_halves(worker, input, &ahead);
    } else {
      sort_by_network(worker, input, is_batch, &ahead, &unsettled);
    }
    if (!unsettled.count) return;
    const uint span = unsettled.spans[--unsettled.count];
    unsettled.origin = span >> 16;
    input = open_input(worker, DESTINATION, begin + unsettled.origin, span & 0xffff);
  }
}

INLINE void sort_in_cache(const Worker* worker, Input input, bool is_batch, Lookahead ahead) {
  uint order = input.size > worker->plan.rank_limit ? order_of_all(worker, input) : UNORDERED;
  if (is_batch) order &= RISING;  // reversing it would swap its segments
  if (order) {
    deliver_ordered(worker, input, order, (Span){0, input.size});
    return;
  }
  Repeat repeats[MOST_REPEATS];
  uint count = STABLE || is_batch ? 0 : take_repeats_out(worker, &input, repeats);
  sort_until_settled(worker, input, is_batch, ahead);
  PLAIN_LOOP for (; count > 0; input.size += repeats[count].count) {
    put_back(worker, input, repeats[--count]);
  }
}
