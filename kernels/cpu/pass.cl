// The two halves of a radix pass over one tile: counting its digits, and moving its items.
// Parameters: LINE_ITEMS, a power of two and a multiple of LANES.
#include "cpu/digit.cl"

// The orders that keys are in already. Falling keys can be reversed, so must not tie if that shows.
enum Order { UNORDERED = 0, RISING = 1, FALLING = 2 };

#define AHEAD 1024

// Of `length` keys from `first`, and the one after them, if the input has it.
INLINE uint order_of(const Worker* worker, Input input, Index first, uint length) {
  Flags falls = 0, rises = 0;
  uint i = 0;
  for (; i < length && first + i + LANES < input.size; i += LANES) {
    const Keys keys = keys_of(LOAD(global, Items, input.items + first + i), worker->sort.map);
    const Keys next = keys_of(LOAD(global, Items, input.items + first + i + 1), worker->sort.map);
    falls |= CONVERT(Flags, next < keys);
    rises |= CONVERT(Flags, STABLE ? next >= keys : next > keys);
  }
  uint order = (lane_bits(falls) ? 0 : RISING) | (lane_bits(rises) ? 0 : FALLING);
  for (; i < length && first + i + 1 < input.size; ++i) {
    const Key key = key_of(input.items[first + i], worker->sort.map);
    const Key next = key_of(input.items[first + i + 1], worker->sort.map);
    order &= next < key ? FALLING : next > key || STABLE ? RISING : RISING | FALLING;
  }
  return order;
}

INLINE void find_digits(const Worker* worker, Input input, Index first, uint length, Digit digit,
                        global const uint* curves) {
  local uint* digits = LOCAL(uint, digits);
  for (uint i = 0; i < length; i += LANES) {
    PREFETCH(input.items + first + i + AHEAD);
    if (ITEM_BITS * LANES > 512) PREFETCH(input.items + first + i + AHEAD + 8);
    STORE(local, Words, digits + i, digits_of(digit, curves, keys_at(worker, input, first + i)));
  }
}

// Leaves in `bounds` how many of the input's first `size` keys have each digit; returns their
// order.
INLINE uint count_tile(const Worker* worker, Input input, Index size, Digit digit,
                       global const uint* curves) {
  local Index* restrict counts = LOCAL(Index, bounds);
  local const uint* restrict digits = LOCAL(uint, digits);
  for (uint i = 0; i < buckets_of(digit); ++i) counts[i] = 0;
  uint order = RISING | FALLING;
  for (Index first = 0; first < size; first += CHUNK) {
    const uint length = min(size - first, (Index)CHUNK);
    if (order) order &= order_of(worker, input, first, length);
    if (order) {
      // Ordered keys share a digit if their ends do.
      Items ends = input.items[first];
      ends.s1 = input.items[first + length - 1];
      const Words both = digits_of(digit, curves, keys_of(ends, worker->sort.map));
      if (both.s0 == both.s1) {
        counts[both.s0] += length;
        continue;
      }
    }
    find_digits(worker, input, first, length, digit, curves);
#pragma unroll 8
    for (size_t i = 0; i < length; ++i) ++counts[digits[i]];
  }
  return order;
}

// Each bucket collects its items in a line of local memory, which goes out whole. A line's slots
// match the low bits of their positions, so that whole lines are aligned.
typedef struct {
  local Item* items;
  local Payload* payloads;
  local Index* positions;  // of each bucket's first item that has not gone out
  Arrays out;
  bool stream;  // past the cache
} Lines;

INLINE void write_line(Lines lines, uint bucket, uint filled) {
  const uint first = lines.positions[bucket] % LINE_ITEMS;
  const Index position = lines.positions[bucket] - first;
  lines.positions[bucket] = position + filled;
  local const Item* items = lines.items + bucket * LINE_ITEMS;
  local const Payload* payloads = lines.payloads + bucket * LINE_ITEMS;
  const Arrays out = {lines.out.items + position, lines.out.payloads + position};
  if (filled - first < LINE_ITEMS) {
#pragma nounroll
    for (uint i = first; i < filled; ++i) {
      out.items[i] = items[i];
      if (PAYLOAD_BITS) out.payloads[i] = payloads[i];
    }
  } else if (lines.stream) {
    for (uint i = 0; i < LINE_ITEMS; i += LANES)
      STREAM(Items, out.items + i, LOAD(local, Items, items + i));
    if (!PAYLOAD_BITS) return;
    for (uint i = 0; i < LINE_ITEMS; i += LANES) {
      STREAM(Payloads, out.payloads + i, LOAD(local, Payloads, payloads + i));
    }
  } else {
    for (uint i = 0; i < LINE_ITEMS; i += LANES) {
      STORE(global, Items, out.items + i, LOAD(local, Items, items + i));
      if (PAYLOAD_BITS)
        STORE(global, Payloads, out.payloads + i, LOAD(local, Payloads, payloads + i));
    }
  }
}

// Moves each item to its bucket's position in `bounds`, which ends up past the bucket's last.
INLINE void shuffle_tile(const Worker* worker, Input input, Digit digit, global const uint* curves,
                         Arrays out, bool stream) {
  const bool aligned = (size_t)out.items % sizeof(Items) == 0 &&
                       (size_t)out.payloads % (PAYLOAD_BITS ? sizeof(Payloads) : 1) == 0;
  const Lines lines = {LOCAL(Item, line_items), LOCAL(Payload, line_payloads), LOCAL(Index, bounds),
                       out, stream && aligned};
  local uint* restrict slots = LOCAL(uint, slots);
  local const uint* restrict digits = LOCAL(uint, digits);
  for (uint i = 0; i < buckets_of(digit); ++i) {
    slots[i] = i * LINE_ITEMS + lines.positions[i] % LINE_ITEMS;
  }
  for (Index first = 0; first < input.size; first += CHUNK) {
    const uint length = min(input.size - first, (Index)CHUNK);
    find_digits(worker, input, first, length, digit, curves);
    global const Item* items = input.items + first;
#pragma unroll 4
    for (size_t i = 0; i < length; ++i) {
      const uint bucket = digits[i];
      const uint slot = slots[bucket];
      lines.items[slot] = items[i];
      if (PAYLOAD_BITS) lines.payloads[slot] = payload_at(input, first + i);
      slots[bucket] = slot + 1;
      if (__builtin_expect((slot + 1) % LINE_ITEMS == 0, 0)) {
        slots[bucket] = slot + 1 - LINE_ITEMS;
        write_line(lines, bucket, LINE_ITEMS);
      }
    }
  }
  for (uint i = 0; i < buckets_of(digit); ++i) write_line(lines, i, slots[i] % LINE_ITEMS);
  END_STREAMS();
}

// Delivers a falling input's items from `first` to `end` and their mirror images, all reversed.
INLINE void reverse_out(const Worker* worker, Input input, Index first, Index end) {
  const Arrays out = output_of(worker, input);
  Index i = first;
  for (; i + LANES <= end; i += LANES) {
    const Index j = input.size - LANES - i;
    const Items front = LOAD(global, Items, input.items + i);
    const Items back = LOAD(global, Items, input.items + j);
    STORE(global, Items, out.items + i, back.REVERSED);
    STORE(global, Items, out.items + j, front.REVERSED);
    if (!PAYLOAD_BITS) continue;
    const Payloads front_payloads = payloads_at(input, i), back_payloads = payloads_at(input, j);
    STORE(global, Payloads, out.payloads + i, back_payloads.REVERSED);
    STORE(global, Payloads, out.payloads + j, front_payloads.REVERSED);
  }
  for (; i < end; ++i) {
    const Index j = input.size - 1 - i;
    const Item front = input.items[i];
    out.items[i] = input.items[j];
    out.items[j] = front;
    if (!PAYLOAD_BITS) continue;
    const Payload front_payload = payload_at(input, i);
    out.payloads[i] = payload_at(input, j);
    out.payloads[j] = front_payload;
  }
}
