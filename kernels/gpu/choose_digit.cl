// Chooses a segment's digit from a random sample, so that its buckets come out even on any keys and
// the depth of the sort follows from the count alone. The choice never changes the result.
#include "gpu/sort_tile.cl"

#define FEWEST_SAMPLES 256
#define SAMPLES_PER_CELL 8
#define FULL_CELL 28  // even keys fill fewer than one cell in ten million this far

INLINE uint scramble(uint x) {
  x = (x ^ x >> 15) * 0x2c1b3c6du;
  x = (x ^ x >> 12) * 0x297a2d39u;
  return x ^ x >> 15;
}

// One from each of `samples` equal strips of the segment, so that positions rise with the number.
INLINE Index sample_position(const Radix* radix, const Segment* segment, uint samples,
                             uint number) {
  const uint within = scramble(scramble(radix->seed + (uint)segment->begin) + number);
  return mul_hi(upsample(number, within) * (UINT_MAX / samples), segment->size);
}

// Counts the pairs of samples that share a cell of the range. Even keys make 4 such pairs for each
// sample, give or take 2 times the root of the samples' number.
INLINE bool looks_even(const Tile* sample, local TileMemory* memory, local GroupMemory* group) {
  const uint cells = sample->size / SAMPLES_PER_CELL;
  const uint too_many = 4 * sample->size + (uint)(8 * sqrt((float)sample->size));
  local uint* counts = memory->work.words;
  for (uint cell = me(); cell < cells; cell += GROUP_SIZE) counts[cell] = 0;
  sync();
  const float scale = scale_for(sample->range, cells);
  uint pairs = 0;
  EACH(i, ITEMS) {
    if (striped(i) >= sample->size) continue;
    const uint before =
        atomic_inc(&counts[scale_key(sample->key[i], sample->range.least, scale, cells - 1)]);
    pairs += before < FULL_CELL ? before : too_many;
  }
  return group_sum(pairs, group).total < too_many;
}

// Some keys lie beyond the sample's ends. Two gaps between samples, on each side, hold nearly all.
INLINE Range range_beyond(const Tile* sample) {
  const Range range = sample->range;
  const Key margin = (range.most - range.least) >> (30 - clz(sample->size));
  return (Range){sub_sat(range.least, margin), add_sat(range.most, margin)};
}

INLINE uint parts_wanted(const Radix* radix, const Segment* segment) {
  return clamp(divide_up(segment->size, radix->plan.part_size), (Index)1,
               (Index)radix->plan.most_buckets);
}

INLINE uint sample_size(const Radix* radix, const Segment* segment) {
  return clamp(parts_wanted(radix, segment) * radix->plan.samples_per_part, (uint)FEWEST_SAMPLES,
               (uint)TILE);
}

INLINE void sample_digit(const Radix* radix, Segment* segment, local TileMemory* memory,
                         local GroupMemory* group) {
  Tile sample;
  sample.size = sample_size(radix, segment);
  sample.map = radix->sort.map;
  global const Item* items = arrays_at(radix, segment->home).items + segment->begin;
  Item item[ITEMS];
  EACH(i, ITEMS) {
    item[i] = items[sample_position(radix, segment, sample.size, min(striped(i), sample.size - 1))];
  }
  stage_items(&sample, item, memory, group);

  const Range range = range_beyond(&sample);
  segment->least = range.least;
  segment->scale = scale_for(range, segment->buckets);
  IF_TOGETHER(!looks_even(&sample, memory, group)) {
    segment->digit_kind = DIGIT_SAMPLED;
    // Sampled buckets vary more. If parts cannot be halved, make them as small as can be.
    const uint most_buckets = radix->plan.most_buckets;
    if (segment->buckets_per_part == 1 && 2 * segment->buckets > most_buckets) {
      segment->buckets = most_buckets;
    }
    sort_tile(&sample, memory, group);
  }
}

// Fills in the segment's digit. A part has several buckets where there are enough, so that the
// finish can halve one that turns out too large.
INLINE void choose_digit(const Radix* radix, Segment* segment, local TileMemory* memory,
                         local GroupMemory* group) {
  const uint parts = parts_wanted(radix, segment);
  segment->stretches = divide_up(segment->size, radix->plan.stretch_size);
  segment->buckets = segment->buckets_per_part = 1;
  IF_TOGETHER(parts > 1 && segment->digit_kind != DIGIT_NONE) {
    segment->buckets_per_part =
        min(radix->plan.most_buckets / parts, radix->plan.most_buckets_per_part);
    segment->buckets = parts * segment->buckets_per_part;
    sample_digit(radix, segment, memory, group);
  }
}

// A sampled digit leaves its sample in `memory`, sorted.
INLINE Splitter quantile(const Radix* radix, const Segment* segment, uint bucket,
                         local const TileMemory* memory) {
  const uint samples = sample_size(radix, segment);
  const uint number = origin_at(bucket * samples / segment->buckets, memory);
  return (Splitter){key_of(memory->staged.items[number], radix->sort.map),
                    sample_position(radix, segment, samples, number)};
}

// A key that spans several splitters gets the buckets between them to itself, and they need no
// sort.
INLINE Splitter splitter_of(const Radix* radix, const Segment* segment, uint bucket,
                            local const TileMemory* memory) {
  Splitter splitter = quantile(radix, segment, bucket, memory);
  const bool as_before =
      bucket > 1 && quantile(radix, segment, bucket - 1, memory).key == splitter.key;
  const bool as_next = bucket + 1 < segment->buckets &&
                       quantile(radix, segment, bucket + 1, memory).key == splitter.key;
  if (as_before != as_next) splitter.position = as_next ? 0 : ULONG_MAX;
  return splitter;
}

INLINE void store_splitters(const Radix* radix, const Segment* segment,
                            local const TileMemory* memory) {
  if (segment->digit_kind != DIGIT_SAMPLED) return;
  for (uint bucket = me(); bucket < segment->buckets; bucket += GROUP_SIZE) {
    splitters_of(radix, segment)[bucket] = splitter_of(radix, segment, bucket, memory);
  }
}

INLINE uint parts_of(const Radix* radix, const Segment* segment) {
  const bool finished = radix->plan.list == FINAL_LIST && segment->digit_kind != DIGIT_NONE;
  return finished && segment->size ? segment->buckets / segment->buckets_per_part : 0;
}
