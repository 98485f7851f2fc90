// Bare keys that tie are identical, so a frequent one need not be sorted. It is taken out of its
// bucket and counted, and put back among the others once they are in order.
#include "cpu/worker.cl"

enum { MOST_REPEATS = 8, LEAST_SEARCHED = 512 };

// A key is frequent if it is one in so many.
#define FREQUENT (HAS_AVX512 ? 8 : 4)

typedef struct {
  Item item;
  uint count;
} Repeat;

DEFINE_KEEP(keep_items, global, Item)

INLINE uint lanes_equal(global const Item* items, Item item) {
  return lane_bits(CONVERT(Flags, LOAD(global, Items, items) == item));
}

// Looks for a few of the items among 64 others, from all over the input.
INLINE bool find_frequent(Input input, Item* frequent) {
  global const Item* items = input.arrays.items;
  const uint stretch = input.size / (64 / LANES);
  uint most = 0;
  PLAIN_LOOP for (uint i = LANES; i < 2 * LANES; ++i) {
    const Item item = items[i % (64 / LANES) * stretch + i];
    uint found = 0;
#pragma unroll
    for (uint j = 0; j < 64 / LANES; ++j) found += popcount(lanes_equal(items + j * stretch, item));
    if (found > most) *frequent = item;
    most = max(most, found);
  }
  return most >= 64 / FREQUENT;
}

// Returns the other items, closed up in the destination.
INLINE Input take_out(const Worker* worker, Input input, Item item) {
  global const Item* from = input.arrays.items;
  global Item* to = output_of(worker, input).items;
  size_t i = 0, kept = 0;
  PLAIN_LOOP for (; i + LANES <= input.size; i += LANES) {
    kept += keep_items(to + kept, from + i, lanes_equal(from + i, item) ^ ALL_LANES);
  }
  PLAIN_LOOP for (; i < input.size; ++i) {
    to[kept] = from[i];
    kept += from[i] != item;
  }
  return open_input(worker, DESTINATION, input.begin, kept);
}

// Leaves in the input what still needs sorting. Returns the number of repeats.
INLINE uint take_repeats_out(const Worker* worker, Input* input, Repeat* repeats) {
  uint count = 0;
  PLAIN_LOOP for (Item item = 0; count < MOST_REPEATS && input->size >= LEAST_SEARCHED &&
                                 find_frequent(*input, &item);) {
    const uint size = input->size;
    *input = take_out(worker, *input, item);
    repeats[count++] = (Repeat){item, size - input->size};
    if (size - input->size < size / FREQUENT / 2) break;
  }
  return count;
}

// Moves the greater items up, and fills the gap.
INLINE void put_back(const Worker* worker, Input sorted, Repeat repeat) {
  global Item* items = sorted.arrays.items;
  const Key key = key_of(repeat.item, worker->sort.map);
  size_t i = sorted.size;
  PLAIN_LOOP for (; i >= LANES && key_at(worker, sorted, i - LANES) > key; i -= LANES) {
    STORE(global, Items, items + i - LANES + repeat.count, LOAD(global, Items, items + i - LANES));
  }
  PLAIN_LOOP for (; i > 0 && key_at(worker, sorted, i - 1) > key; --i) {
    items[i - 1 + repeat.count] = items[i - 1];
  }
  fill(items, i, i + repeat.count, repeat.item);
}
