// A bitonic network that sorts 32-bit words in local memory. Its time does not depend on how the
// words are spread, and it skips the parts that are in order already.
//
// A row is one vector, and a block is the LANES rows that registers hold at once. Every comparison
// sends the greater word to the later place, so the blocks past the last need not exist.
// Parameters: IN_HALVES, to sort the words' low halves and their high halves, each on their own.
#include "cpu/entries.cl"

#define BLOCK (LANES * LANES)

INLINE bool out_of_order(uint a, uint b) { return a > b || (IN_HALVES && a << 16 > b << 16); }

INLINE void order_rows(Words* a, Words* b) {
  const Words lesser = lesser_of(*a, *b, IN_HALVES);
  *b = greater_of(*a, *b, IN_HALVES);
  *a = lesser;
}

// Each of these trades a bit of the lane number for the choice between two rows, and is a single
// cheap instruction a row. A quad is four lanes.
INLINE void deal_halves(Words* a, Words* b) {
  const Words first = (Words)(a->lo, b->lo);
  *b = (Words)(a->hi, b->hi);
  *a = first;
}

INLINE void deal_quads(Words* a, Words* b) {
  const Words first = (Words)(a->EVEN_QUADS, b->EVEN_QUADS);
  *b = (Words)(a->ODD_QUADS, b->ODD_QUADS);
  *a = first;
}

INLINE void zip_in_quads(Words* a, Words* b) {
  const Words first = ((Words)(a->EVEN_PAIRS, b->EVEN_PAIRS)).INTERLEAVED;
  *b = ((Words)(a->ODD_PAIRS, b->ODD_PAIRS)).INTERLEAVED;
  *a = first;
}

// Undoes the trades of compare_lanes.
INLINE void zip_quads(Words* a, Words* b) {
  const Words first = ((Words)(a->EVEN_QUADS, b->EVEN_QUADS)).INTERLEAVED;
  *b = ((Words)(a->ODD_QUADS, b->ODD_QUADS)).INTERLEAVED;
  *a = first;
}

// Applies an operation to each row and the one `distance` after it.
#define FOR_PAIRS(operation, rows, distance)                           \
  _Pragma("unroll") for (uint i = 0; i < LANES; ++i) {                 \
    if (!(i & (distance))) operation(rows + i, rows + i + (distance)); \
  }

INLINE void compare_rows(Words* rows, uint distance) { FOR_PAIRS(order_rows, rows, distance); }

// Sorts each row, which is bitonic, by bringing each bit of the lane number between two rows.
INLINE void compare_lanes(Words* rows) {
  if (LANES == 16) {
    FOR_PAIRS(deal_halves, rows, 1);
    compare_rows(rows, 1);
  }
  FOR_PAIRS(deal_quads, rows, 1);
  compare_rows(rows, 1);
  FOR_PAIRS(zip_in_quads, rows, 1);
  compare_rows(rows, 1);
  FOR_PAIRS(zip_in_quads, rows, 1);
  compare_rows(rows, 1);
  FOR_PAIRS(zip_quads, rows, 1);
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

// Makes each column a row, in some order.
INLINE void transpose(Words* rows) {
  FOR_PAIRS(zip_in_quads, rows, 2);
  FOR_PAIRS(zip_in_quads, rows, 1);
  FOR_PAIRS(deal_quads, rows, 4);
  if (LANES == 16) FOR_PAIRS(deal_quads, rows, LANES / 2);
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
    const Words some = LOAD(local, Words, words + at), nexts = LOAD(local, Words, words + at + 1);
    if (lane_bits(IN_HALVES ? lesser_of(some, nexts, true) != some : nexts < some)) return false;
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
    claim_items(ahead->output, ahead->done + i);
  }
  ahead->done += BLOCK / 4;
}

// The first two steps of a merge of `span` rows in memory, of which `present` exist. The first step
// is a fold if `folds`.
INLINE void compare_quarters(local Words* rows, size_t span, size_t present, bool folds) {
  const size_t quarter = span / 4;
  PLAIN_LOOP for (size_t i = 0; i < min(quarter, present); ++i) {
    const size_t late = 2 * quarter + (folds ? quarter - 1 - i : i);
    const size_t at[4] = {i, i + quarter, late, late + quarter};
    Words four[4];
#pragma unroll
    for (uint j = 0; j < 4; ++j) {
      four[j] = at[j] < present ? rows[at[j]] : (Words)(UINT_MAX);
      if (folds && j >= 2) four[j] = four[j].REVERSED;
    }
    order_rows(four, four + (folds ? 3 : 2));
    order_rows(four + 1, four + (folds ? 2 : 3));
    order_rows(four, four + 1);
    order_rows(four + 2, four + 3);
#pragma unroll
    for (uint j = 0; j < 4; ++j) {
      if (at[j] < present) rows[at[j]] = four[j];
    }
  }
}

// How many rows on each side of `later` a merge must take in: a power of two, or none.
INLINE uint overlap(local const Words* later, uint run, uint later_rows) {
  const uint last_earlier = later[-1].REVERSED.s0, first_later = later->s0;
  if (!out_of_order(last_earlier, first_later)) return 0;
  PLAIN_LOOP for (; run > LANES; run /= 2) {
    if (out_of_order((later - run / 2 - 1)->REVERSED.s0, first_later)) break;
    if (run / 2 < later_rows && out_of_order(last_earlier, later[run / 2].s0)) break;
  }
  return run;
}

// Sorts each stretch of `run` rows, which is bitonic. It goes depth first, to stay in the nearest
// cache.
INLINE void settle_runs(local Words* rows, uint run, uint end, Lookahead* ahead) {
  PLAIN_LOOP for (uint first = 0; first < end; first += LANES) {
    PLAIN_LOOP for (uint span = run; span > LANES; span /= 4) {
      if (!(first & (span - 1))) compare_quarters(rows + first, span, end - first, false);
    }
    look_ahead(ahead);
    settle_block(rows + first);
  }
}

// Merges the sorted rows from `later` with the run before them.
INLINE void merge_runs(local Words* later, uint longest_run, uint later_rows, Lookahead* ahead) {
  const uint run = overlap(later, longest_run, later_rows), end = run + min(run, later_rows);
  local Words* rows = later - run;
  compare_quarters(rows, 2 * run, end, true);
  settle_runs(rows, run / 2, end, ahead);
}

// Fills the last block, for which the words need room. Returns the number of rows.
INLINE uint pad(local uint* words, uint size) {
  const uint padded = (size + BLOCK - 1) / BLOCK * BLOCK;
  PLAIN_LOOP for (uint i = size; i < padded; i += LANES) {
    STORE(local, Words, words + i, (Words)(UINT_MAX));
  }
  return padded / LANES;
}

INLINE void sort_words(local uint* words, uint size, Lookahead* ahead) {
  const uint row_count = pad(words, size);
  local Words* rows = (local Words*)words;
  PLAIN_LOOP for (uint last = 0; last < row_count; last += LANES) {
    look_ahead(ahead);
    if (!is_sorted_block(words + last * LANES)) sort_block(rows + last);
    const uint end = last + LANES;
    PLAIN_LOOP for (uint run = LANES; run < end && (last & run || end == row_count); run *= 2) {
      const uint later = last & -run;
      if (last & run) merge_runs(rows + later, run, end - later, ahead);
    }
  }
}
