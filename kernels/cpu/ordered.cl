// Items that are in order already, or in reverse order: telling so, and delivering them.
#include "cpu/worker.cl"

// Falling keys can be reversed, so must not tie if that shows.
enum Order { UNORDERED = 0, RISING = 1, FALLING = 2, TIED = STABLE ? RISING : RISING | FALLING };

// How far ahead of a sweep, in items, memory is asked for.
#define AHEAD (4096 / sizeof(Item))

// The last chunk takes what would be left over, so that every chunk is longer than a vector.
INLINE uint chunk_length(size_t left) { return left <= CHUNK + LANES ? left : CHUNK; }

INLINE void prefetch_keys(Input input, size_t i) {
  PREFETCH(input.arrays.items + i + AHEAD);
  if (sizeof(Items) > 64) PREFETCH(input.arrays.items + i + AHEAD + LANES / 2);
}

// Of a chunk and the key after it, which is tried first since it mostly settles the matter.
INLINE bool all_equal(const Worker* worker, Input input, size_t first, Key key) {
  if (key_at(worker, input, first + CHUNK) != key) return false;
  Keys differences = 0;
#pragma unroll 4
  for (size_t i = first; i < first + CHUNK; i += LANES) {
    differences |= keys_at(worker, input, i) ^ key;
  }
  return !lane_bits(CONVERT(Flags, differences != 0));
}

// How many of `most` keys from `first`, in whole chunks, are equal to the key after them.
INLINE size_t run_length(const Worker* worker, Input input, size_t first, size_t most) {
  const Key key = key_at(worker, input, first);
  size_t length = 0;
  PLAIN_LOOP while (length + CHUNK <= most && all_equal(worker, input, first + length, key)) {
    length += CHUNK;
  }
  return length;
}

// Of `length` keys from `first`, at least LANES, each against the key after it.
INLINE uint order_of(const Worker* worker, Input input, size_t first, uint length) {
  Flags falls = 0, rises = 0;
  FOR_EACH_VECTOR(i, length) {
    prefetch_keys(input, first + i);
    const Keys keys = keys_at(worker, input, first + i);
    const Keys after = keys_at(worker, input, first + i + 1);
    falls |= CONVERT(Flags, after < keys);
    rises |= CONVERT(Flags, STABLE ? after >= keys : after > keys);
  }
  return (lane_bits(falls) ? 0 : RISING) | (lane_bits(rises) ? 0 : FALLING);
}

// Of more than LANES keys. Most show in their first vector that they have none.
INLINE uint order_of_all(const Worker* worker, Input input) {
  uint order = order_of(worker, input, 0, LANES);
  PLAIN_LOOP for (size_t first = 0, length; order && first + 1 < input.size; first += length) {
    length = chunk_length(input.size - 1 - first);
    order &= order_of(worker, input, first, length);
  }
  return order;
}

INLINE void copy_out(const Worker* worker, Input input) {
  const Arrays out = output_of(worker, input);
  if (out.items == input.arrays.items &&
      (PAYLOAD_BITS == 0 ||
       (out.payloads == input.arrays.payloads && !input.payload_is_position))) {
    return;
  }
  size_t i = 0;
  PLAIN_LOOP for (; i + LANES <= input.size; i += LANES) {
    prefetch_items(input.arrays, i + AHEAD);
    write_entries(out, i, entries_at(input, i));
  }
  PLAIN_LOOP for (; i < input.size; ++i) {
    out.items[i] = input.arrays.items[i];
    if (PAYLOAD_BITS) out.payloads[i] = payload_at(input, i);
  }
}

INLINE Entries reversed(Entries some) {
  return (Entries){some.items.REVERSED, some.payloads.REVERSED};
}

// Delivers a falling input's items from `first` to `end` and their mirror images, all reversed.
INLINE void reverse_out(const Worker* worker, Input input, size_t first, size_t end) {
  const Arrays out = output_of(worker, input);
  size_t i = first;
  PLAIN_LOOP for (; i + LANES <= end; i += LANES) {
    const size_t j = input.size - LANES - i;
    const Entries front = entries_at(input, i), back = entries_at(input, j);
    write_entries(out, i, reversed(back));
    write_entries(out, j, reversed(front));
  }
  PLAIN_LOOP for (; i < end; ++i) {
    const size_t j = input.size - 1 - i;
    local Entry* pair = LOCAL(pass.chunk);
    store_entry(pair, input.arrays.items[i], payload_at(input, i));
    store_entry(pair + 1, input.arrays.items[j], payload_at(input, j));
    write_entry(out, i, pair + 1);
    write_entry(out, j, pair);
  }
}

// Delivers one tile's share of an input that is in this order.
INLINE void deliver_ordered(const Worker* worker, Input input, uint order, Span tile) {
  if (order & RISING) {
    copy_out(worker, part_of(input, tile));
  } else {
    reverse_out(worker, input, (tile.begin + 1) / 2, (tile.begin + tile.size + 1) / 2);
  }
}
