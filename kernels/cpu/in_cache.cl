// Sorts a bucket that fits in local memory, and writes it to the destination.
//
// The bucket is staged in local memory, and ordered there as 32-bit words: a word is the whole key
// where that says everything, and otherwise the key's leading bits above the item's position.
#include "cpu/network.cl"
#include "cpu/worker.cl"

#define WORD_IS_KEY (!STABLE && ITEM_BITS <= 32)

// Stretches of the bucket that still need sorting, as begin << 16 | size.
typedef struct {
  local uint* spans;
  uint count;
  uint origin;  // of the stretch being sorted
} Unsettled;

INLINE Range stage(const Worker* worker, Input input) {
  local Item* items = LOCAL(Item, items);
  Keys lows = KEY_MAX, highs = 0;
  for (uint i = 0; i < input.size; i += LANES) {
    const Items some = load_items(input.items + i, input.size - i);
    STORE(local, Items, items + i, some);
    const Keys keys = keys_of(some, worker->sort.map);
    lows = min(lows, keys);
    highs = max(highs, keys);
  }
  if (PAYLOAD_BITS) {
    local Payload* payloads = LOCAL(Payload, payloads);
    uint i = 0;
    for (; i + LANES <= input.size; i += LANES) {
      STORE(local, Payloads, payloads + i, payloads_at(input, i));
    }
    for (; i < input.size; ++i) payloads[i] = payload_at(input, i);
  }
  return range_of_lanes(lows, highs);
}

INLINE Keys staged_keys(const Worker* worker, uint i) {
  return keys_of(LOAD(local, Items, LOCAL(Item, items) + i), worker->sort.map);
}

// For a few items: each goes after all those that are less, or equal and earlier.
INLINE void sort_by_rank(const Worker* worker, uint size, Arrays out) {
  local Key* keys = LOCAL(Key, rows);
  local uint* ranks = LOCAL(uint, order);
  for (uint i = 0; i < size; i += LANES) STORE(local, Keys, keys + i, staged_keys(worker, i));
  for (uint first = 0; first < size; first += LANES) {
    const Keys mine = LOAD(local, Keys, keys + first);
    Words rank = 0;
    for (uint i = 0; i < size; ++i) {
      const Flags earlier = i < first + LANE_NUMBERS;
      const Flags before =
          CONVERT(Flags, keys[i] < mine) | (CONVERT(Flags, keys[i] == mine) & earlier);
      rank = before ? rank + 1 : rank;
    }
    STORE(local, Words, ranks + first, rank);
  }
  for (uint i = 0; i < size; ++i) {
    out.items[ranks[i]] = LOCAL(Item, items)[i];
    if (PAYLOAD_BITS) out.payloads[ranks[i]] = LOCAL(Payload, payloads)[i];
  }
}

// For keys that have fewer values than there are items: one counter for each value.
INLINE void order_by_counting(const Worker* worker, uint size, Range range) {
  local uint* restrict values = LOCAL(uint, spill);
  local uint* restrict starts = LOCAL(uint, rows);
  local uint* restrict order = LOCAL(uint, order);
  const uint value_count = range.high - range.low + 1;
  for (uint i = 0; i < size; i += LANES) {
    STORE(local, Words, values + i, CONVERT(Words, staged_keys(worker, i) - range.low));
  }
  for (uint i = 0; i < value_count; ++i) starts[i] = 0;
#pragma unroll 4
  for (uint i = 0; i < size; ++i) ++starts[values[i]];
  for (uint i = 0, sum = 0; i < value_count; ++i) {
    const uint count = starts[i];
    starts[i] = sum;
    sum += count;
  }
#pragma unroll 4
  for (uint i = 0; i < size; ++i)
    order[starts[values[i]]++] = WORD_IS_KEY ? values[i] + range.low : i;
}

// Bins cut a range of keys into equal parts. Slot s of bin b is rows[s * stride + b].
typedef struct {
  Key low;
  uint drop, scale;  // (key - low >> drop) * scale has the bin in its top `bits` bits
  uint bits, count, stride;
  uint position_mask;
  bool exact;  // different keys get words that differ above the position
} Bins;

INLINE Bins choose_bins(const Worker* worker, uint size, Range range, uint position_mask) {
  Bins bins = {.low = range.low, .position_mask = position_mask};
  const uint vectors = (size - 1) / (worker->plan.bin_load * LANES) + 1;
  bins.count = vectors * LANES;
  bins.stride = (vectors | 1) * LANES;  // odd, to spread the rows over the cache's sets
  bins.bits = bit_width(bins.count);
  bins.drop = max(bit_width(range.high - range.low), 27u) - 27;
  bins.scale =
      (bins.count << (32 - bins.bits)) / ((uint)((range.high - range.low) >> bins.drop) + 1);
  bins.exact = WORD_IS_KEY || (bins.drop == 0 && bins.scale > position_mask >> bins.bits);
  return bins;
}

// Returns how many words found their bin full. They are left in `spill`, each before its bin.
INLINE uint fill_bins(const Worker* worker, uint size, Bins bins) {
  local uint* restrict cursors = LOCAL(uint, cursors);
  local uint* restrict rows = LOCAL(uint, rows);
  local uint* restrict digits = LOCAL(uint, digits);
  local uint* restrict words = LOCAL(uint, words);
  local uint* restrict spill = LOCAL(uint, spill);
  for (uint i = 0; i < bins.count; i += LANES) STORE(local, Words, cursors + i, i + LANE_NUMBERS);
  const uint full = BIN_SLOTS * bins.stride;
  uint spilled = 0;
  for (uint first = 0; first < size; first += CHUNK) {
    const uint length = min(size - first, (uint)CHUNK);
    for (uint i = 0; i < length; i += LANES) {
      const Keys keys = staged_keys(worker, first + i);
      const Words scaled = CONVERT(Words, (keys - bins.low) >> bins.drop) * bins.scale;
      const Words word = (scaled << bins.bits & ~bins.position_mask) | (first + i + LANE_NUMBERS);
      STORE(local, Words, digits + i, scaled >> (32 - bins.bits));
      STORE(local, Words, words + i, WORD_IS_KEY ? CONVERT(Words, keys) : word);
    }
#pragma unroll 8
    for (size_t i = 0; i < length; ++i) {
      const uint bin = digits[i];
      const uint at = cursors[bin];
      cursors[bin] = at + bins.stride;
      if (__builtin_expect(at < full, 1)) {
        rows[at] = words[i];
      } else {
        spill[spilled++] = bin << 16 | (first + i);
      }
    }
  }
  return spilled;
}

// Writes the bins to `order`, each sorted but for what it spilled, and leaves the cursor of a bin
// that spilled at the gap for those words.
INLINE void sort_bins(const Worker* worker, Bins bins, Unsettled* unsettled) {
  local uint* cursors = LOCAL(uint, cursors);
  local uint* order = LOCAL(uint, order);
  local uint* sizes = LOCAL(uint, digits);
  const float per_row = 1.0f / bins.stride;
  uint at = 0;
  for (uint first = 0; first < bins.count; first += LANES) {
    const Words filled = LOAD(local, Words, cursors + first) - (first + LANE_NUMBERS);
    const Words counts = CONVERT(Words, CONVERT(JOIN(float, LANES), filled) * per_row + 0.5f);
    STORE(local, Words, sizes, counts);

    Words rows[BIN_SLOTS];
    local const uint* row = LOCAL(uint, rows) + first;
#pragma unroll
    for (uint i = 0; i < BIN_SLOTS; ++i, row += bins.stride) {
      rows[i] = i < counts ? LOAD(local, Words, row) : (Words)(UINT_MAX);
    }
    sort_lanes(rows);

    Flags unsure = counts > BIN_SLOTS;
    if (!bins.exact) {
      Words closest = UINT_MAX;
#pragma unroll
      for (uint i = 1; i < BIN_SLOTS; ++i) {
        closest = i < counts ? min(closest, rows[i] ^ rows[i - 1]) : closest;
      }
      unsure |= closest <= bins.position_mask;
    }

#pragma unroll
    for (uint i = 0; i < BIN_SLOTS; i += LANES) transpose(rows + i);
#pragma unroll
    for (uint bin = 0; bin < LANES; ++bin) {
      // The next bin overwrites the padding.
#pragma unroll
      for (uint i = 0; i < BIN_SLOTS; i += LANES)
        STORE(local, Words, order + at + i, rows[i + bin]);
      cursors[first + bin] = at + BIN_SLOTS;
      at += sizes[bin];
    }
    for (uint left = lane_bits(unsure); left; left &= left - 1) {
      const uint bin = bit_width(left & -left) - 1;
      const uint begin = unsettled->origin + cursors[first + bin] - BIN_SLOTS;
      unsettled->spans[unsettled->count++] = begin << 16 | sizes[bin];
    }
  }
}

INLINE void order_by_bins(const Worker* worker, uint size, Bins bins, Unsettled* unsettled) {
  const uint spilled = fill_bins(worker, size, bins);
  sort_bins(worker, bins, unsettled);
  for (uint i = 0; i < spilled; ++i) {
    const uint entry = LOCAL(uint, spill)[i];
    const uint position = entry & 0xffff;
    LOCAL(uint, order)
    [LOCAL(uint, cursors)[entry >> 16]++] =
        WORD_IS_KEY ? key_of(LOCAL(Item, items)[position], worker->sort.map) : position;
  }
}

INLINE void write_in_order(const Worker* worker, uint size, uint position_mask, Arrays out) {
  local const uint* order = LOCAL(uint, order);
  if (WORD_IS_KEY) {
    for (uint i = 0; i < size; i += LANES) {
      const uint at = min(i, size - LANES);
      const Keys keys = CONVERT(Keys, LOAD(local, Words, order + at));
      STORE(global, Items, out.items + at, items_of(keys, worker->sort.map));
    }
    return;
  }
  local const Item* items = LOCAL(Item, items);
  local const Payload* payloads = LOCAL(Payload, payloads);
#pragma unroll 8
  for (size_t i = 0; i < size; ++i) {
    const uint position = order[i] & position_mask;
    out.items[i] = items[position];
    if (PAYLOAD_BITS) out.payloads[i] = payloads[position];
  }
}

// A bin that spilled, or whose words tie, is sorted again on its own, much narrower, range.
INLINE void sort_in_cache(const Worker* worker, Input input) {
  const Index begin = input.begin;
  Unsettled unsettled = {LOCAL(uint, unsettled), 0, 0};
  for (;;) {
    const uint size = input.size;
    const Arrays out = output_of(worker, input);
    const Range range = stage(worker, input);
    if (range.low == range.high) {
      copy_out(worker, input);
    } else if (size <= worker->plan.rank_limit) {
      sort_by_rank(worker, size, out);
    } else {
      const uint position_mask = (1 << bit_width(size - 1)) - 1;
      if (range.high - range.low < size / 4) {
        order_by_counting(worker, size, range);
      } else {
        order_by_bins(worker, size, choose_bins(worker, size, range, position_mask), &unsettled);
      }
      write_in_order(worker, size, position_mask, out);
    }
    if (!unsettled.count) return;
    const uint span = unsettled.spans[--unsettled.count];
    unsettled.origin = span >> 16;
    input = open_input(worker, DESTINATION, begin + unsettled.origin, span & 0xffff);
  }
}
