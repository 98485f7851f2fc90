// Chooses a segment's digit from a random sample, so that its buckets come out even on any keys and
// the depth of the sort follows from the count alone. The choice never changes the result.
#include "gpu/tile.cl"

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

// Where a part holds only a few different keys, one more would overfill its tile. So each part gets
// the same number of them.
INLINE void cut_at_whole_keys(const Radix* radix, Segment* segment, Range range) {
  const uint wanted = parts_wanted(radix, segment);
  const Key keys = range.most - range.least;
  if (keys < 2 * wanted || keys > 8 * wanted || segment->buckets_per_part == 1) return;
  const uint per_part = 11 * (uint)keys / (10 * wanted), parts = (uint)keys / per_part + 1;
  segment->buckets_per_part =
      min(radix->plan.most_buckets, wanted * radix->plan.most_buckets_per_part) / parts;
  segment->buckets = parts * segment->buckets_per_part;
  segment->scale = segment->buckets_per_part * 1.00001f / per_part;  // rounds no key down
}

INLINE void sample_digit(const Radix* radix, Segment* segment, Tile* sample,
                         local TileMemory* memory, local GroupMemory* group) {
  sample->size = sample_size(radix, segment);
  sample->map = radix->sort.map;
  global const Item* items = arrays_at(radix, segment->home).items + segment->begin;
  Item item[ITEMS];
  EACH(i, ITEMS) {
    item[i] =
        items[sample_position(radix, segment, sample->size, min(striped(i), sample->size - 1))];
  }
  stage_items(sample, item, memory, group);

  const Range range = range_beyond(sample);
  segment->least = range.least;
  segment->scale = scale_for(range, segment->buckets);
  if (looks_even(sample, memory, group)) return cut_at_whole_keys(radix, segment, range);
  segment->digit_kind = DIGIT_SAMPLED;
  // Sampled buckets vary more. If parts cannot be halved, make them as small as can be.
  const uint most_buckets = radix->plan.most_buckets;
  if (segment->buckets_per_part == 1 && 2 * segment->buckets > most_buckets) {
    segment->buckets = most_buckets;
  }
}

// Fills in the segment's digit, and leaves a sampled one's sample staged. A part has several
// buckets where there are enough, so that the finish can halve one that turns out too large.
INLINE void choose_digit(const Radix* radix, Segment* segment, Tile* sample,
                         local TileMemory* memory, local GroupMemory* group) {
  const uint parts = parts_wanted(radix, segment);
  segment->stretches = divide_up(segment->size, radix->plan.stretch_size);
  segment->buckets = segment->buckets_per_part = 1;
  IF_TOGETHER(parts > 1 && segment->digit_kind != DIGIT_NONE) {
    segment->buckets_per_part =
        min(radix->plan.most_buckets / parts, radix->plan.most_buckets_per_part);
    segment->buckets = parts * segment->buckets_per_part;
    sample_digit(radix, segment, sample, memory, group);
  }
}

// In the sorted sample.
INLINE uint splitter_rank(const Segment* segment, uint samples, uint bucket) {
  return bucket * samples / segment->buckets;
}

// Once the staged sample is sorted.
INLINE Splitter splitter_of(const Radix* radix, const Segment* segment, const Tile* sample,
                            uint bucket, local const TileMemory* memory) {
  const uint number = origin_at(splitter_rank(segment, sample->size, bucket), memory);
  return (Splitter){staged_key(sample, number, memory),
                    sample_position(radix, segment, sample->size, number)};
}

INLINE uint parts_of(const Radix* radix, const Segment* segment) {
  const bool finished = radix->plan.list == FINAL_LIST && segment->digit_kind != DIGIT_NONE;
  return finished && segment->size ? segment->buckets / segment->buckets_per_part : 0;
}

// For one work-item, in a plan's first launch. The whole array has the pools to itself.
INLINE void publish_whole(const Radix* radix, const Segment* segment) {
  clear_lists(radix);
  *REGION(Segment, radix, segments) = *segment;
  *own_list(radix) = (struct List){
      .segments = 1, .stretches = segment->stretches, .parts = parts_of(radix, segment)};
}
