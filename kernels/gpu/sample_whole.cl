// Prepares the whole array, in a plan's first launch. One group would take long to sort the sample
// while the device idles, so every group draws it, and finds the ranks of a share of its keys.
#include "gpu/choose_digit.cl"
#include "gpu/ordered.cl"

// A group's share of the sample, sorted.
typedef struct {
  Key keys[RANKED_SAMPLES];
  uint numbers[RANKED_SAMPLES];
  uint just_below[RANKED_SAMPLES];  // how many other samples lie between each and the one before
} Share;

#define EACH_IN_SHARE(i) for (uint i = me(); i < RANKED_SAMPLES; i += GROUP_SIZE)

INLINE void sort_share(const Tile* sample, uint first, local const TileMemory* memory,
                       local Share* share) {
  const uint size = min(sample->size - first, (uint)RANKED_SAMPLES);
  EACH_IN_SHARE(i) {
    const Key key = i < size ? staged_key(sample, first + i, memory) : KEY_MAX;
    uint place = max(i, size) - size;
#pragma unroll 8
    for (uint other = 0; other < size; ++other) {
      const Key other_key = staged_key(sample, first + other, memory);
      place += other < i ? other_key <= key : other_key < key;
    }
    share->keys[place] = key;
    share->numbers[place] = first + i;
    share->just_below[place] = 0;
  }
  sync();
}

INLINE void count_others(const Tile* sample, uint first, local Share* share) {
  uint passed[ITEMS] = {0};
#pragma unroll 1
  for (uint step = (RANKED_SAMPLES + 1) / 2; step > 0; step /= 2) {
    EACH(i, ITEMS) {
      const Key key = share->keys[passed[i] + step - 1];
      if (striped(i) > first ? key <= sample->key[i] : key < sample->key[i]) passed[i] += step;
    }
  }
  EACH(i, ITEMS) {
    const bool is_other = striped(i) < sample->size && striped(i) - first >= RANKED_SAMPLES;
    if (is_other && passed[i] < RANKED_SAMPLES) atomic_inc(&share->just_below[passed[i]]);
  }
  sync();
}

// Stores each sample as the splitter of any bucket that starts at its rank.
INLINE void offer_splitters(const Radix* radix, const Segment* segment, uint samples,
                            local const Share* share) {
  EACH_IN_SHARE(place) {
    uint rank = place;
#pragma unroll 8
    for (uint below = 0; below <= place; ++below) rank += share->just_below[below];
    for (uint bucket = divide_up(rank * segment->buckets, samples);
         rank < samples && splitter_rank(segment, samples, bucket) == rank; ++bucket) {
      splitters_of(radix, segment)[bucket] = (Splitter){
          share->keys[place], sample_position(radix, segment, samples, share->numbers[place])};
    }
  }
  sync();
}

kernel void sample_whole(RADIX_PARAMETERS) {
  local GroupMemory group;
  local TileMemory memory;
  local Share* share = (local Share*)&memory.work;  // which is idle, and at least 1 KiB
  const Radix radix = OPEN_RADIX();
  const bool leads = get_group_id(0) == 0, probes = leads && radix.plan.list != FINAL_LIST;
  const uint slope = probes ? probe_slope(&radix.sort) : 0;
  Segment segment = whole_segment(&radix);
  Tile sample;
  choose_digit(&radix, &segment, &sample, &memory, &group);
  if (leads && me() == 0) publish_whole(&radix, &segment);
  IF_TOGETHER(probes) report_slopes(slope, &own_list(&radix)->probed_slopes, &group);

  const uint samples = segment.digit_kind == DIGIT_SAMPLED ? sample.size : 0;
  for (uint first = get_group_id(0) * RANKED_SAMPLES; together(first < samples);
       first += get_num_groups(0) * RANKED_SAMPLES) {
    sort_share(&sample, first, &memory, share);
    count_others(&sample, first, share);
    offer_splitters(&radix, &segment, samples, share);
  }
}
