// Chooses a bucket's digit from a sample of its keys.
#include "cpu/digit.cl"

// Leaves `count` keys in sample.sorted: one from a random place in each stretch of the input.
INLINE void draw_sample(const Worker* worker, Input input, uint count) {
  local Ranking* ranking = &LOCAL(sample.ranking);
  local Key* drawn = ranking->keys;
  const ulong stretch = input.size / count;
  uint random = worker->seed + input.begin + input.size;
  PLAIN_LOOP for (uint i = 0; i < count; ++i) {
    random = random * 1664525 + 1013904223;
    drawn[i] = key_at(worker, input, i * stretch + ((random >> 8) * stretch >> 24));
  }
  rank_keys(ranking, count);
  PLAIN_LOOP for (uint i = 0; i < count; ++i) LOCAL(sample.sorted)[ranking->ranks[i]] = drawn[i];
}

// The sorted sample's values, which take the place of the keys as drawn.
INLINE local const Key* sample_values(const Worker* worker, uint count, ValueScale scale) {
  local Key* values = LOCAL(sample.ranking.keys);
  FOR_EACH_VECTOR(i, count) {
    const Words some = values_of(LOAD(local, Keys, LOCAL(sample.sorted) + i), scale);
    STORE(local, Keys, values + i, CONVERT(Keys, some));
  }
  return values;
}

// Whether no 16 neighbours crowd into an eighth of their share of the range.
INLINE bool is_even(local const Key* sorted, uint count) {
  const uint window = 16;
  const Key least_span = (sorted[count - 1] - sorted[0]) / count * (window / 8);
  bool even = count > window;
  PLAIN_LOOP for (uint i = window; i < count; i += window / 4) {
    even &= sorted[i] - sorted[i - window] > least_span;
  }
  return even;
}

// Whether nearly every key would start a piece.
INLINE bool are_few(local const Key* sorted, uint count) {
  uint distinct = 1;
  PLAIN_LOOP for (uint i = 1; i < count; ++i) distinct += sorted[i] != sorted[i - 1];
  return distinct <= 2 * PIECES / 3;
}

// A bucket for each key in the sample's range, and for some around it. Few are quicker to fill, but
// bare keys that tiles share need no filling if even the rare ones have their own.
INLINE Digit exact_digit(Range range, uint most_bits, uint tiles) {
  const Key span = range.high - range.low;
  const uint few_bits = clamp(bit_width(span) + 1, (uint)PIECE_BITS, most_bits);
  const uint bits = !STABLE && tiles > 1 ? most_bits : few_bits;
  const Key last = (1 << bits) - 1;
  Digit digit = {bits, EXACT};
  digit.low = sub_sat(range.low, (last - span) / 2);
  digit.high = add_sat((Key)digit.low, last);
  digit.slopes[0] = slope_for(last);
  return digit;
}

INLINE void draw_plain(Digit* digit, local const Key* sorted, uint count, uint buckets) {
  // The keys reach a little further than the sample does.
  const Key margin = (sorted[count - 1] - sorted[0]) / count * 2;
  digit->low = sub_sat(sorted[0], margin);
  digit->high = add_sat(sorted[count - 1], margin);
  const uint slope = slope_for(digit->high - digit->low), drop = slope & ((1 << DROP_BITS) - 1);
  digit->slopes[0] = ((ulong)(slope >> DROP_BITS) * buckets >> digit->bits) << DROP_BITS | drop;
}

// The outer pieces hold the keys below and above the sample. Where quantiles tie, each piece starts
// one key after the last, which leaves the frequent key alone.
INLINE void draw_pieces(Digit* digit, local const Key* sorted, uint count) {
  Key first = 0;
  PLAIN_LOOP for (uint piece = 0; piece < PIECES; ++piece) {
    const Key quantile = piece < PIECES - 2 ? sorted[piece * count / (PIECES - 2)]
                                            : add_sat(sorted[count - 1], (Key)1);
    const Key next = max(quantile, add_sat(first, (Key)1));
    const Key last = piece == PIECES - 1 || first == KEY_MAX ? KEY_MAX : next - 1;
    set_node(&digit->tree, PIECES + piece, first);
    if (piece) set_node(&digit->tree, node_before(piece, PIECE_BITS), first);
    digit->slopes[piece] = slope_for(last - first);
    first = next;
  }
}

// Small buckets are quick to finish, but few are quick to fill: the root of the size is a fair
// mean. Tiles write a bucket side by side, and contend for the cache lines where they meet.
INLINE uint bucket_count(const Worker* worker, Index size, uint tiles) {
  const ulong root = 1ul << bit_width(size) / 2, for_tiles = 128ul << bit_width(tiles);
  const uint power =
      min(max(max(4 * root, for_tiles), (ulong)LEAST_BUCKET), (ulong)worker->plan.bucket_size);
  // The network takes a whole merge more for a bucket just above a power of two.
  const uint target = power - power / 16;
  return clamp(size / target + 1, (Index)PIECES, (Index)1 << worker->plan.most_digit_bits);
}

// The input has more than LANES items. If they are not all equal, the digit parts some of them.
INLINE Digit sampled_digit(const Worker* worker, Input input, uint tiles) {
  const uint wanted = clamp(input.size / 4096, (Index)128, (Index)RANK_ROOM);
  const uint count = min((Index)wanted, input.size);
  draw_sample(worker, input, count);
  local const Key* sorted = LOCAL(sample.sorted);
  const Range range = {sorted[0], sorted[count - 1]};
  const uint buckets = bucket_count(worker, input.size, tiles), bits = bit_width(buckets - 1);
  if (range.high - range.low < (1 << bits) - 2) return exact_digit(range, bits, tiles);
  Digit digit = {bits, is_even(sorted, count) ? BY_KEY : IN_PIECES};
  if (FLOAT_KEY && digit.kind == IN_PIECES) {
    digit.scale = scale_for(worker, range);
    local const Key* values = sample_values(worker, count, digit.scale);
    if (is_even(values, count)) {
      digit.kind = BY_VALUE;
      sorted = values;
    }
  }
  if (digit.kind == IN_PIECES) {
    if (are_few(sorted, count)) digit.bits = PIECE_BITS;
    draw_pieces(&digit, sorted, count);
  } else {
    draw_plain(&digit, sorted, count, buckets);
  }
  return digit;
}
