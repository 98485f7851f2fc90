// A float's key gives each power of two the same room. Most floats lie in a few of them, and none
// in the many around zero, so their keys are spread unevenly. Two monotone maps mend that.
#include "cpu/worker.cl"

typedef struct ValueScale ValueScale;

// That of -0 is just below.
INLINE Key zero_key(const Worker* worker) {
  return worker->sort.map.sign - worker->sort.map.rotation;
}

// The first map gives values in fixed point. It reads only a key's top word, in which the fraction
// has so many bits.
enum { TOP_FRACTION_BITS = KEY_BITS == 64 ? 20 : 23, POWER_OF_TWO = 1 << TOP_FRACTION_BITS };

INLINE uint top_word(Key key) { return key >> (KEY_BITS - 32); }

// Reaches a whole power of two beyond the range.
INLINE ValueScale scale_for(const Worker* worker, Range range) {
  const uint zero = top_word(zero_key(worker));
  const uint most = max(abs_diff(top_word(range.low), zero), abs_diff(top_word(range.high), zero));
  return (ValueScale){zero, min(most + 2 * POWER_OF_TWO, zero - 1) & -POWER_OF_TWO};
}

// The scale's ends become 2^30 and 3 * 2^30. There is no float arithmetic, which two kernels might
// round differently.
INLINE Words values_of(Keys keys, ValueScale scale) {
  const Words tops = CONVERT(Words, keys >> (KEY_BITS - 32));
  const Words least = scale.zero - scale.reach, most = scale.zero + scale.reach;
  const Flags offsets = AS(Flags, min(max(tops, least), most) - scale.zero);
  const Words short_of_end = scale.reach - AS(Words, max(offsets, -offsets));
  const Words lowering = min(short_of_end, (Words)(32 * POWER_OF_TWO)) << (23 - TOP_FRACTION_BITS);
  const Flags sizes = CONVERT(Flags, AS(JOIN(float, LANES), as_uint(0x1p30f) - lowering));
  return AS(Words, offsets < 0 ? -sizes : sizes) + (1u << 31);
}

// The second map closes the gaps of unused keys on each side of the two zeros, and loses nothing.
typedef struct {
  bool exist;
  Key zero, below, above;
} Gaps;

INLINE Gaps gaps_in(const Worker* worker, Input input, Range range) {
  const Key zero = zero_key(worker);
  if (range.low > zero || range.high < zero - 1) return (Gaps){false};
  // The zeros and the keys on the other side wrap round, and so are never the nearest.
  Keys above = KEY_MAX, below = 0;
  FOR_EACH_VECTOR(i, input.size) {
    const Keys offsets = keys_at(worker, input, i) - zero;
    above = min(above, offsets - 1);
    below = max(below, offsets + 1);
  }
  const Range nearest = range_of_lanes(above, below);
  return (Gaps){true, zero, ~nearest.high, nearest.low};
}

INLINE Keys closed_up(Keys keys, Gaps gaps) {
  if (!gaps.exist) return keys;
  return keys > gaps.zero ? keys - gaps.above : keys < gaps.zero - 1 ? keys + gaps.below : keys;
}
