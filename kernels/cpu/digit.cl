// A digit that follows the keys.
//
// A key's place in a range [low, high] is scaled to a 32-bit fraction, whose top bits name its
// bucket. Keys outside the range go to two outer buckets. Where a sample shows skew, the fraction
// first passes through curves: monotone, piecewise linear maps that stretch the crowded parts.
#include "cpu/worker.cl"

typedef struct Digit Digit;

INLINE uint buckets_of(Digit digit) { return (1 << digit.bits) + OUTER_BUCKETS; }

INLINE Digit plain_digit(const Worker* worker, Range range, Index size) {
  Digit digit = {.low = range.low, .high = range.high};
  digit.drop = max(bit_width(range.high - range.low), 26u) - 26;
  digit.scale = UINT_MAX / ((uint)((range.high - range.low) >> digit.drop) + 1);
  digit.bits = clamp(bit_width((size - 1) / worker->plan.bucket_size), (uint)LEAST_DIGIT_BITS,
                     worker->plan.most_digit_bits);
  return digit;
}

INLINE Words fractions_of(Digit digit, Keys keys) {
  return CONVERT(Words, (keys - (Key)digit.low) >> digit.drop) * digit.scale;
}

// A curve has an entry for each cell of fractions: where the cell starts, above how wide it is.
INLINE Words bend(global const uint* curve, uint bits, Words fractions) {
  const Words entries = look_up(curve, fractions >> (32 - bits));
  return (entries & 0xffff0000) + (entries & 0xffff) * (fractions << bits >> 16);
}

INLINE Words digits_of(Digit digit, global const uint* curves, Keys keys) {
  Words fractions = fractions_of(digit, keys);
  for (uint i = 0; i < digit.curve_count; ++i) {
    fractions = bend(curves + (i << CURVE_BITS), digit.curve_bits, fractions);
  }
  Words digits = (fractions >> (32 - digit.bits)) + 1;
  digits = CONVERT(Flags, keys < (Key)digit.low) ? (Words)(0) : digits;
  return CONVERT(Flags, keys > (Key)digit.high) ? (Words)(buckets_of(digit) - 1) : digits;
}

// In 256ths, with straight lines between the powers of two.
INLINE uint rough_log2(uint value) { return (as_uint((float)value) >> 15) - (127 << 8); }

// Counts the samples in each cell. Returns the mean logarithm of the count in a sample's cell:
// the bits, in 256ths, that a pass by these cells would leave to be sorted.
INLINE uint count_cells(local uint* cells, uint bits, local const uint* fractions, uint count) {
  for (uint i = 0; i < 1 << bits; ++i) cells[i] = 0;
  for (uint i = 0; i < count; ++i) ++cells[fractions[i] >> (32 - bits)];
  uint sum = 0;
  for (uint i = 0; i < 1 << bits; ++i) sum += cells[i] * rough_log2(cells[i] | 1);
  return sum / count;
}

// Gives each cell a width that follows its count. An empty cell may yet hold keys, so gets a
// little.
INLINE void draw_curve(global uint* curve, uint bits, local const uint* cells, uint count) {
  const uint per_weight = 0xffff0000 / (4 * count + (1 << bits));
  uint weight = 0, start = 0;
  for (uint i = 0; i < 1 << bits; ++i) {
    weight += 4 * cells[i] + 1;
    const uint end = weight * per_weight >> 16;
    curve[i] = start << 16 | (end - start);
    start = end;
  }
}

INLINE Digit sampled_digit(const Worker* worker, Input input, global uint* curves) {
  const uint count =
      clamp(input.size / 1024, (Index)256, (Index)worker->plan.most_samples) & -LANES;
  local Item* samples = LOCAL(Item, items);
  // One from a random place in each stretch, so that no period in the keys can mislead.
  const ulong stretch = input.size / count;
  for (uint i = 0, random = 1; i < count; ++i) {
    random = random * 1664525 + 1013904223;
    samples[i] =
        input.items[stretch ? i * stretch + ((random >> 16) * stretch >> 16) : i % input.size];
  }
  Keys lows = KEY_MAX, highs = 0;
  for (uint i = 0; i < count; i += LANES) {
    const Keys keys = keys_of(LOAD(local, Items, samples + i), worker->sort.map);
    lows = min(lows, keys);
    highs = max(highs, keys);
  }
  Digit digit = plain_digit(worker, range_of_lanes(lows, highs), input.size);

  local uint* fractions = LOCAL(uint, samples);
  for (uint i = 0; i < count; i += LANES) {
    const Keys keys = keys_of(LOAD(local, Items, samples + i), worker->sort.map);
    STORE(local, Words, fractions + i, fractions_of(digit, keys));
  }
  local uint* cells = LOCAL(uint, cells);
  const uint bits = digit.curve_bits = min(bit_width(count) - 3, (uint)CURVE_BITS);
  const uint least_gain = 160;
  uint left = count_cells(cells, bits, fractions, count);
  while (digit.curve_count < MOST_CURVES && left > rough_log2(count >> bits) + least_gain) {
    global uint* curve = curves + (digit.curve_count << CURVE_BITS);
    draw_curve(curve, bits, cells, count);
    for (uint i = 0; i < count; i += LANES) {
      STORE(local, Words, fractions + i, bend(curve, bits, LOAD(local, Words, fractions + i)));
    }
    const uint before = left;
    left = count_cells(cells, bits, fractions, count);
    if (left + least_gain > before) break;
    ++digit.curve_count;
  }
  return digit;
}
