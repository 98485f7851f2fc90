// The two halves of a radix pass over one tile: counting its digits, and moving its items.
//
// Both work a chunk at a time: vectors find the digits, and then a scalar loop uses them.
#include "cpu/choose_digit.cl"
#include "cpu/ordered.cl"

// Leaves a chunk's digits in pass.digits and, if they are to move, its entries in pass.chunk.
INLINE void read_chunk(const Worker* worker, Input input, size_t first, size_t length,
                       const Digit* digit, bool will_move) {
  PLAIN_LOOP for (size_t i = 0; i < length; i += BUNCH * LANES) {
    size_t at[BUNCH];
    Keys keys[BUNCH];
    FOR_BUNCH(j) {
      at[j] = min(i + j * LANES, length - LANES);
      const Entries some = entries_at(input, first + at[j]);
      keys[j] = keys_of(some.items, worker->sort.map);
      if (will_move) {
        prefetch_items(input.arrays, first + i + j * LANES + AHEAD);
        store_entries(LOCAL(pass.chunk) + at[j], some);
      } else {
        prefetch_keys(input, first + i + j * LANES);
      }
    }
    Words digits[BUNCH];
    digits_of(digit, keys, digits);
    FOR_BUNCH(j) STORE(local, Words, LOCAL(pass.digits) + at[j], digits[j]);
  }
}

// In nearly sorted keys, and around a frequent key, one digit fills much of a chunk. Taken one by
// one its items would each wait for the last, so they are taken together.
INLINE bool is_common(local const uint* digits, uint digit) {
  const uint bits = lane_bits(LOAD(local, Words, digits) == digit) << LANES |
                    lane_bits(LOAD(local, Words, digits + CHUNK / 2) == digit);
  return popcount(bits) >= 3 * LANES / 4;
}

// Tries the digit that was common last, and then one other.
INLINE bool find_common(local const uint* digits, uint length, uint* common) {
  if (length != CHUNK) return false;
  if (is_common(digits, *common)) return true;
  if (!is_common(digits, digits[CHUNK / 2])) return false;
  *common = digits[CHUNK / 2];
  return true;
}

DEFINE_KEEP(keep_digits, local, uint)

// Closes up the chunk's other digits, and returns how many they are.
INLINE uint drop_common(local uint* digits, uint common) {
  size_t left = 0;
#pragma unroll 4
  for (size_t i = 0; i < CHUNK; i += LANES) {
    left +=
        keep_digits(digits + left, digits + i, lane_bits(LOAD(local, Words, digits + i) != common));
  }
  return left;
}

// Leaves in `bounds` how many of the input's first `size` keys have each digit. Returns the order
// of those keys and the next one.
INLINE uint count_tile(const Worker* worker, Input input, Index size, const Digit* digit) {
  local Index* counts = worker->workspace->bounds;
  local uint* digits = LOCAL(pass.digits);
  PLAIN_LOOP for (uint i = 0; i < 1 << digit->bits; i += LANES) {
    STORE(local, Indices, counts + i, (Indices)(0));
  }
  uint order = RISING | FALLING, common = 0;
  PLAIN_LOOP for (size_t first = 0, length; first < size; first += length) {
    const size_t run =
        order & RISING ? run_length(worker, input, first, size - first - LANES - 1) : 0;
    length = run ? run : chunk_length(size - first);
    if (run) {
      order &= TIED;
    } else if (order) {
      order &= order_of(worker, input, first, min(length, input.size - first - 1));
    }
    if (order) {
      // Ordered keys share a digit if their ends do.
      Keys ends[BUNCH] = {(Keys)(key_at(worker, input, first))};
      ends->s1 = key_at(worker, input, first + length - 1);
      Words both[BUNCH];
      digits_of(digit, ends, both);
      if (both->s0 == both->s1) {
        counts[both->s0] += length;
        continue;
      }
    }
    read_chunk(worker, input, first, length, digit, false);
    size_t others = length;
    if (find_common(digits, length, &common)) {
      others = drop_common(digits, common);
      counts[common] += length - others;
    }
#pragma unroll 8
    for (size_t i = 0; i < others; ++i) ++counts[digits[i]];
  }
  return order;
}

// Turns the counts in `bounds` into where each bucket starts.
INLINE void start_buckets(const Worker* worker, Index position, const Digit* digit) {
  local Index* bounds = worker->workspace->bounds;
  PLAIN_LOOP for (uint i = 0; i < 1 << digit->bits; ++i) {
    const Index count = bounds[i];
    bounds[i] = position;
    position += count;
  }
}

// For the next launch.
INLINE void save_bounds(const Worker* worker, uint tile, const Digit* digit) {
  PLAIN_LOOP for (uint i = 0; i < 1 << digit->bits; i += LANES) {
    STORE(global, Indices, counts_of(worker, tile) + i,
          LOAD(local, Indices, worker->workspace->bounds + i));
  }
}

// Each bucket collects its entries in a line of local memory, which goes out whole. A line's slots
// match the low bits of their positions, so that whole lines are aligned.
typedef struct {
  local Entry* entries;
  local Index* positions;  // of each bucket's first item that has not gone out
  uint size;               // a power of two
  Arrays out;
  bool stream;  // past the cache
} Lines;

INLINE uint first_slot(Lines lines, uint bucket) {
  return bucket * lines.size + (lines.positions[bucket] & (lines.size - 1));
}

INLINE void write_vector(Lines lines, size_t position, local const Entry* entries) {
  const Entries some = load_entries(entries);
  if (lines.stream) {
    STREAM(Items, lines.out.items + position, some.items);
    if (PAYLOAD_BITS) STREAM(Payloads, lines.out.payloads + position, some.payloads);
  } else {
    write_entries(lines.out, position, some);
  }
}

INLINE void write_line(Lines lines, uint bucket, size_t filled) {
  size_t i = lines.positions[bucket] & (lines.size - 1);
  const size_t position = lines.positions[bucket] - i;
  lines.positions[bucket] = position + filled;
  local const Entry* entries = lines.entries + bucket * lines.size;
  PLAIN_LOOP for (; i % LANES && i < filled; ++i) write_entry(lines.out, position + i, entries + i);
  PLAIN_LOOP for (; i + LANES <= filled; i += LANES) write_vector(lines, position + i, entries + i);
  PLAIN_LOOP for (; i < filled; ++i) write_entry(lines.out, position + i, entries + i);
}

// Adds the first `length` entries of pass.chunk to their lines.
INLINE void fill_lines(const Worker* worker, Lines lines, uint length) {
  local uint* slots = LOCAL(pass.slots);
  local uint* digits = LOCAL(pass.digits);
  const uint last_slot = lines.size - 1;
  // The chunk ends by filling the line of a false bucket, which spares the inner loop a test.
  STORE(local, Words, digits + length, (Words)(BUCKET_ROOM));
  LOCAL(pass.chunk)[length] = 0;
  slots[BUCKET_ROOM] = LINE_ROOM + last_slot;
  for (size_t i = 0;;) {
    uint bucket, slot;
#pragma unroll 4
    do {
      bucket = digits[i];
      // These cores wait for each store that misses the nearest cache, in turn.
      if (INTEL_CORE) PREFETCH_NEAR(lines.entries + slots[digits[i + LANES - 1]]);
      slot = slots[bucket];
      lines.entries[slot] = LOCAL(pass.chunk)[i++];
      slots[bucket] = ++slot;
    } while (slot & last_slot);
    if (bucket == BUCKET_ROOM) return;
    slots[bucket] = slot - lines.size;
    write_line(lines, bucket, lines.size);
  }
}

// Sends the chunk's entries that have the common digit straight out, after what their line holds.
// Closes the others up, and returns how many they are.
INLINE uint write_common(const Worker* worker, Lines lines, uint common) {
  local uint* digits = LOCAL(pass.digits);
  local Entry *chunk = LOCAL(pass.chunk), *run = LOCAL(pass.run);
  size_t kept = 0, left = 0;
  PLAIN_LOOP for (size_t i = 0; i < CHUNK; i += LANES) {
    const uint others = lane_bits(LOAD(local, Words, digits + i) != common);
    kept += keep_entries(run + kept, chunk + i, others ^ ALL_LANES);
    keep_entries(chunk + left, chunk + i, others);
    left += keep_digits(digits + left, digits + i, others);
  }
  write_line(lines, common, LOCAL(pass.slots)[common] & (lines.size - 1));
  const size_t position = lines.positions[common];
  if (kept >= LANES) {
    FOR_EACH_VECTOR(i, kept) write_entries(lines.out, position + i, load_entries(run + i));
  } else {
    PLAIN_LOOP for (size_t i = 0; i < kept; ++i) write_entry(lines.out, position + i, run + i);
  }
  lines.positions[common] = position + kept;
  LOCAL(pass.slots)[common] = first_slot(lines, common);
  return left;
}

// Long lines go out less often, but are of no use to a bucket that fills none.
INLINE uint line_size(const Worker* worker, Index tile_size, uint digit_bits) {
  const uint longest = min((uint)LINE_ROOM >> digit_bits, worker->plan.longest_line);
  return clamp(1ul << bit_width(tile_size >> digit_bits >> 2), (ulong)LANES, (ulong)longest);
}

// A tile's first and last items in a bucket fill no vector, so they go out through the cache. This
// asks early for the place where the bucket ends so far.
INLINE void claim_end(const Worker* worker, Lines lines, uint bucket) {
  const size_t last_slot = lines.size - 1, line = lines.positions[bucket] & ~last_slot;
  claim_items(lines.out, line + (LOCAL(pass.slots)[bucket] & last_slot) / LANES * LANES);
}

// Moves each item to its bucket's position in `bounds`, which ends up past the bucket's last.
INLINE void shuffle_tile(const Worker* worker, Input input, const Digit* digit, Arrays out,
                         bool stream) {
  const Lines lines = {LOCAL(pass.lines), worker->workspace->bounds,
                       line_size(worker, input.size, digit->bits), out,
                       stream && can_stream_to(out)};
  const uint buckets = 1 << digit->bits, last_slot = lines.size - 1;
  PLAIN_LOOP for (uint i = 0; i < buckets; ++i) {
    LOCAL(pass.slots)[i] = first_slot(lines, i);
    claim_end(worker, lines, i);
  }
  uint common = 0;
  PLAIN_LOOP for (size_t first = 0, length; first < input.size; first += length) {
    length = chunk_length(input.size - first);
    read_chunk(worker, input, first, length, digit, true);
    const bool has_common = find_common(LOCAL(pass.digits), length, &common);
    fill_lines(worker, lines, has_common ? write_common(worker, lines, common) : length);
  }
  PLAIN_LOOP for (uint i = 0; i < buckets; ++i) {
    claim_end(worker, lines, min(i + 8, buckets - 1));
    write_line(lines, i, LOCAL(pass.slots)[i] & last_slot);
  }
  END_STREAMS();
}
