// A bitonic network that sorts 32-bit words in local memory. Its time does not depend on how the
// words are spread, and it skips the parts that are in order already.
//
// A row is one vector, and a block is the LANES rows that registers hold at once. Every comparison
// sends the greater word to the later place, so the blocks past the last need not exist.
#include "cpu/entries.cl"

#define BLOCK (LANES * LANES)

INLINE void order_rows(Words* a, Words* b) {
  const Words lesser = min(*a, *b);
  *b = max(*a, *b);
  *a = lesser;
}

INLINE void zip(Words* a, Words* b) {
  const Words low = ZIP_LOW(Words, *a, *b);
  *b = ZIP_HIGH(Words, *a, *b);
  *a = low;
}

// Orders each row with the one `distance` after it.
INLINE void compare_rows(Words* rows, uint distance) {
#pragma unroll
  for (uint i = 0; i < LANES; ++i) {
    if (!(i & distance)) order_rows(rows + i, rows + i + distance);
  }
}

// Sorts each row, which is bitonic. A zip brings the next bit of the lane number between two rows.
INLINE void compare_lanes(Words* rows) {
#pragma unroll
  for (uint distance = LANES / 2; distance > 0; distance /= 2) {
#pragma unroll
    for (uint i = 0; i < LANES; i += 2) {
      zip(rows + i, rows + i + 1);
      order_rows(rows + i, rows + i + 1);
    }
  }
#pragma unroll
  for (uint i = 0; i < LANES; i += 2) zip(rows + i, rows + i + 1);
}

// Sorts each stretch of `run` rows, which is bitonic.
INLINE void settle(Words* rows, uint run) {
  if (run >= 16) compare_rows(rows, LANES / 2);
  if (run >= 8) compare_rows(rows, 4);
  if (run >= 4) compare_rows(rows, 2);
  if (run >= 2) compare_rows(rows, 1);
  compare_lanes(rows);
}

// Orders each sorted run with the mirror image of the next, which leaves two bitonic stretches.
// The later one stays mirrored within its rows, which does no harm.
INLINE void fold(Words* rows, uint run) {
#pragma unroll
  for (uint i = 0; i < LANES; ++i) {
    if (i & run) continue;
    Words* mirror = rows + (i ^ (2 * run - 1));
    *mirror = mirror->REVERSED;
    order_rows(rows + i, mirror);
  }
}

// One step of Batcher's odd-even merge of runs of rows, in all columns at once.
INLINE void merge_columns(Words* rows, uint run, uint distance) {
#pragma unroll
  for (uint i = 0; i < LANES; ++i) {
    const uint j = i + distance;
    if (distance <= run && (i & distance) == distance % run && i / (2 * run) == j / (2 * run)) {
      order_rows(rows + i, rows + j);
    }
  }
}

INLINE void sort_columns(Words* rows) {
#pragma unroll
  for (uint run = 1; run < LANES; run *= 2) {
#pragma unroll
    for (uint distance = LANES / 2; distance > 0; distance /= 2) merge_columns(rows, run, distance);
  }
}

INLINE void transpose(Words* rows) {
#pragma unroll
  for (uint distance = LANES / 2; distance > 0; distance /= 2) {
#pragma unroll
    for (uint i = 0; i < LANES; ++i) {
      if (!(i & distance)) zip(rows + i, rows + i + distance);
    }
  }
}

INLINE void load_block(Words* rows, local const Words* block) {
#pragma unroll
  for (uint i = 0; i < LANES; ++i) rows[i] = block[i];
}

INLINE void store_block(local Words* block, const Words* rows) {
#pragma unroll
  for (uint i = 0; i < LANES; ++i) block[i] = rows[i];
}

INLINE void sort_block(local Words* block) {
  Words rows[LANES];
  load_block(rows, block);
  sort_columns(rows);
  transpose(rows);
#pragma unroll
  for (uint run = 1; run < LANES; run *= 2) {
    fold(rows, run);
    settle(rows, run);
  }
  store_block(block, rows);
}

INLINE void settle_block(local Words* block) {
  Words rows[LANES];
  load_block(rows, block);
  settle(rows, LANES);
  store_block(block, rows);
}

INLINE bool is_sorted_block(local const uint* words) {
  PLAIN_LOOP for (uint i = 0; i < BLOCK - 1; i += LANES) {
    const uint at = min(i, BLOCK - LANES - 1u);
    if (lane_bits(LOAD(local, Words, words + at + 1) < LOAD(local, Words, words + at))) return false;
  }
  return true;
}

// Memory that will be needed next, and is asked for bit by bit while the network computes.
typedef struct {
  Arrays input, output;
  uint done, size;
} Lookahead;

INLINE void look_ahead(Lookahead* ahead) {
  if (ahead->done >= ahead->size) return;
#pragma unroll
  for (uint i = 0; i < BLOCK / 4; i += 16) {
    prefetch_items(ahead->input, ahead->done + i);
    prefetch_items(ahead->output, ahead->done + i);
  }
  ahead->done += BLOCK / 4;
}

// fold and compare_rows, between `count` rows from `later` and their partners, in memory.
INLINE void fold_blocks(local Words* later, uint count) {
#pragma unroll 4
  for (size_t i = 0; i < count; ++i) {
    const Words a = *(later - 1 - i), b = later[i].REVERSED;
    *(later - 1 - i) = min(a, b);
    later[i] = max(a, b);
  }
}

INLINE void compare_blocks(local Words* earlier, local Words* later, uint count) {
#pragma unroll 4
  for (size_t i = 0; i < count; ++i) {
    const Words a = earlier[i], b = later[i];
    earlier[i] = min(a, b);
    later[i] = max(a, b);
  }
}

// Merges a sorted run of rows with the next, which ends at `end`. It goes depth first, to stay in
// the nearest cache.
INLINE void merge_runs(local Words* rows, uint run, uint end, Lookahead* ahead) {
  if (rows[run - 1].REVERSED.s0 <= rows[run].s0) return;
  fold_blocks(rows + run, (end - run) / LANES * LANES);
  PLAIN_LOOP for (uint first = 0; first < end; first += LANES) {
    const uint bitonic = (first | run) & -(first | run);
    PLAIN_LOOP for (uint distance = bitonic / 2; distance >= LANES; distance /= 2) {
      const uint count = min(distance, sub_sat(end, first + distance));
      compare_blocks(rows + first, rows + first + distance, count / LANES * LANES);
    }
    look_ahead(ahead);
    settle_block(rows + first);
  }
}

// The words need room for whole blocks.
INLINE void sort_words(local uint* words, uint size, Lookahead* ahead) {
  const uint padded = (size + BLOCK - 1) / BLOCK * BLOCK, row_count = padded / LANES;
  PLAIN_LOOP for (uint i = size; i < padded; i += LANES) {
    STORE(local, Words, words + i, (Words)(UINT_MAX));
  }
  local Words* rows = (local Words*)words;
  PLAIN_LOOP for (uint last = 0; last < row_count; last += LANES) {
    look_ahead(ahead);
    if (!is_sorted_block(words + last * LANES)) sort_block(rows + last);
    const uint end = last + LANES;
    PLAIN_LOOP for (uint run = LANES; run < end && (last & run || end == row_count); run *= 2) {
      const uint first = last & -(2 * run);
      if (last & run) merge_runs(rows + first, run, end - first, ahead);
    }
  }
}
