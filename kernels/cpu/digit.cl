// A digit that follows the keys.
//
// Where a sample is spread evenly, the digit is plain: a key's place in the sample's range, scaled.
// Elsewhere the sample's quantiles cut the keys into PIECES pieces. The top of the digit is then
// the key's piece, and the rest its place in that piece. A frequent key gets a piece to itself.
#include "cpu/key_tree.cl"
#include "cpu/worker.cl"

typedef struct Digit Digit;

// A slope scales offsets from 0 to `span` to fractions: offset >> drop, times a factor.
enum { FRACTION_BITS = 25, DROP_BITS = 6 };

INLINE uint slope_for(Key span) {
  const uint drop = max(bit_width(span), 18u) - 18;
  return (1 << FRACTION_BITS) / ((uint)(span >> drop) + 1) << DROP_BITS | drop;
}

INLINE Words scaled(Keys offsets, Words slopes, uint bits) {
  const Keys drops = CONVERT(Keys, slopes & ((1 << DROP_BITS) - 1));
  return CONVERT(Words, offsets >> drops) * (slopes >> DROP_BITS) >> (FRACTION_BITS - bits);
}

INLINE Words plain_digits(const Digit* digit, Keys keys) {
  const Keys inside = min(max(keys, (Keys)((Key)digit->low)), (Keys)((Key)digit->high));
  return scaled(inside - (Key)digit->low, digit->slopes[0], digit->bits);
}

INLINE Keys first_keys(const Digit* digit, Words pieces) {
  const Words low = look_up(digit->tree.low_halves + PIECES, PIECES, pieces);
#if KEY_BITS == 32
  return low;
#else
  const Words high = look_up(digit->tree.high_halves + PIECES, PIECES, pieces);
  Keys keys;
  keys.lo = JOIN(as_ulong, HALF_LANES)(ZIP_LOW(Words, low, high));
  keys.hi = JOIN(as_ulong, HALF_LANES)(ZIP_HIGH(Words, low, high));
  return keys;
#endif
}

// Each step of a search waits for the last, so the searches of several vectors take turns.
#define BUNCH 2
#define FOR_BUNCH(j) _Pragma("unroll") for (uint j = 0; j < BUNCH; ++j)

INLINE void piecewise_digits(const Digit* digit, const Keys* keys, Words* digits) {
  const Descent how = {PIECE_BITS, KEY_BITS, .ties_go_right = true};
  Words pieces[BUNCH] = {0};
#pragma unroll
  for (uint level = 0; level < PIECE_BITS; ++level) {
    FOR_BUNCH(j) {
      pieces[j] = step_down(&digit->tree, how, level, pieces[j], CONVERT(WideKeys, keys[j]));
    }
  }
  const uint bits = digit->bits - PIECE_BITS;
  FOR_BUNCH(j) {
    const Keys offsets = keys[j] - first_keys(digit, pieces[j]);
    digits[j] =
        pieces[j] << bits | scaled(offsets, look_up(digit->slopes, PIECES, pieces[j]), bits);
  }
}

// Of a bunch of vectors.
INLINE void digits_of(const Digit* digit, const Keys* keys, Words* digits) {
  if (digit->is_plain) {
    FOR_BUNCH(j) digits[j] = plain_digits(digit, keys[j]);
  } else {
    piecewise_digits(digit, keys, digits);
  }
}

// Whether the digit alone shows that all keys in the bucket are equal.
INLINE bool holds_one_key(const Digit* digit, uint bucket) {
  const uint bits = digit->bits - PIECE_BITS;
  const uint slope = digit->slopes[bucket >> bits];
  return !digit->is_plain && slope >> DROP_BITS >= 1 << (FRACTION_BITS - bits);
}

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

// Whether no 16 neighbours crowd into a quarter of their share of the range.
INLINE bool is_even(local const Key* sorted, uint count) {
  const uint window = 16;
  const Key least_span = (sorted[count - 1] - sorted[0]) / count * (window / 4);
  bool even = count > window;
  PLAIN_LOOP for (uint i = window; i < count; i += window / 4) {
    even &= sorted[i] - sorted[i - window] > least_span;
  }
  return even;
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
  const uint buckets = bucket_count(worker, input.size, tiles);
  Digit digit = {bit_width(buckets - 1), is_even(sorted, count)};
  if (digit.is_plain) {
    draw_plain(&digit, sorted, count, buckets);
  } else {
    draw_pieces(&digit, sorted, count);
  }
  return digit;
}
