// A digit that follows the keys.
//
// Where a sample is spread evenly, the digit is plain: a key's place in the sample's range, scaled.
// Floats may be even by value instead, and then that is what is scaled. In a narrow range the digit
// is exact: each key has a bucket.
// Elsewhere the sample's quantiles cut the keys into PIECES pieces. The top of the digit is then
// the key's piece, and the rest its place in that piece. A frequent key gets a piece to itself.
#include "cpu/floats.cl"
#include "cpu/key_tree.cl"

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

// Values are clamped as words, which is quicker than as wide keys.
INLINE Words value_digits(const Digit* digit, Keys keys) {
  const Words low = (uint)digit->low, high = (uint)digit->high;
  const Words inside = min(max(values_of(keys, digit->scale), low), high);
  return scaled(CONVERT(Keys, inside - low), digit->slopes[0], digit->bits);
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
  if (!bits) {
    FOR_BUNCH(j) digits[j] = pieces[j];
    return;
  }
  FOR_BUNCH(j) {
    const Keys offsets = keys[j] - first_keys(digit, pieces[j]);
    digits[j] =
        pieces[j] << bits | scaled(offsets, look_up(digit->slopes, PIECES, pieces[j]), bits);
  }
}

// Of a bunch of vectors.
INLINE void digits_of(const Digit* digit, const Keys* keys, Words* digits) {
  if (digit->kind == EXACT || digit->kind == BY_KEY) {
    FOR_BUNCH(j) digits[j] = plain_digits(digit, keys[j]);
  } else if (FLOAT_KEY && digit->kind == BY_VALUE) {
    FOR_BUNCH(j) digits[j] = value_digits(digit, keys[j]);
  } else {
    piecewise_digits(digit, keys, digits);
  }
}

// Whether the digit alone shows that all keys in the bucket are equal.
INLINE bool holds_one_key(const Digit* digit, uint bucket) {
  if (digit->kind == EXACT) {
    // The outer buckets also take the keys beyond them.
    const bool takes_less = bucket == 0 && digit->low > 0;
    const bool takes_more = bucket == digit->high - digit->low && digit->high < KEY_MAX;
    return !takes_less && !takes_more;
  }
  const uint bits = digit->bits - PIECE_BITS;
  const uint slope = digit->slopes[bucket >> bits];
  return digit->kind == IN_PIECES && slope >> DROP_BITS >= 1 << (FRACTION_BITS - bits);
}
