// A bitonic network that sorts 32-bit words in local memory. Its time does not depend on how the
// words are spread.
//
// The words form a table of LANES columns, whose order runs down each column in turn. Nearly every
// comparison is then between two whole rows, and no word changes lanes. Only the last few merges
// join columns, and a transposition reads the table out.
#include "cpu/entries.cl"
#include "cpu/rows.cl"

// The words in the smallest table.
#define BLOCK (LANES * LANES)

// So many leaves stay in the nearest cache.
#define NEAR_DEPTH (LANES == 16 ? 5 : 6)

// Its height is a leaf, of 5 to LEAF rows, doubled `depth` times. So at most a fifth is padding.
typedef struct {
  local Words* rows;
  uint leaf, depth;
} Table;

INLINE uint height_of(Table table) { return table.leaf << table.depth; }

// The words need room for the padding.
INLINE Table padded_table(local uint* words, uint size) {
  const uint last_row = (max(size, (uint)BLOCK) - 1) / LANES, depth = bit_width(last_row / LEAF);
  const Table table = {(local Words*)words, (last_row >> depth) + 1, depth};
  PLAIN_LOOP for (size_t i = size; i < height_of(table) * LANES; i += LANES) {
    STORE(local, Words, words + i, (Words)(UINT_MAX));
  }
  return table;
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

// A hand that holds two leaves also makes the split between them.
enum { HAND_DEPTH = HAND / LEAF - 1 };

// Of a hand's columns, as it is loaded.
typedef enum { UNSORTED, BITONIC, SORTED_HALVES } State;

INLINE void split_leaves(Words* hand, uint leaf, State state) {
  if (state == BITONIC) {
    FOR_ROWS(i, leaf) order_rows(hand + i, hand + leaf + i);
  } else if (state == SORTED_HALVES) {
    FOR_ROWS(i, leaf) order_rows(hand + i, hand + 2 * leaf - 1 - i);
  }
}

INLINE void sort_leaves_of(local Words* rows, local const Words* end, uint leaf, State state,
                           bool can_settle, Lookahead* ahead) {
  const uint count = leaf << HAND_DEPTH;
  PLAIN_LOOP for (; rows < end; rows += count) {
    look_ahead(ahead);
    Words hand[HAND];
    FOR_ROWS(i, count) hand[i] = rows[i];
    if (HAND_DEPTH) split_leaves(hand, leaf, state);
#pragma unroll
    for (uint i = 0; i <= HAND_DEPTH; ++i) {
      if (can_settle) {
        settle_hand(hand + i * leaf, leaf);
      } else {
        sort_hand(hand + i * leaf, leaf);
      }
    }
    FOR_ROWS(i, count) rows[i] = hand[i];
  }
}

// Here and below, each case gets a loop of its own, in which the numbers are constants.
INLINE void sort_leaves(local Words* rows, local const Words* end, uint leaf, State state,
                        Lookahead* ahead) {
  if (leaf == LEAF && state != UNSORTED) {
    sort_leaves_of(rows, end, LEAF, state, true, ahead);
    return;
  }
#pragma unroll
  for (uint i = 5; i <= LEAF; ++i) {
    if (leaf == i) sort_leaves_of(rows, end, i, i == LEAF ? UNSORTED : state, false, ahead);
  }
}

// Splits each bitonic span of rows into `parts` bitonic ones, which are in order among themselves.
// With `folds`, a span is two sorted halves instead, so the later one is read backwards.
INLINE void split_spans_in(local Words* rows, local const Words* end, size_t span, uint parts,
                           bool folds) {
  const size_t stride = span / parts, half_count = parts / 2;
  PLAIN_LOOP for (; rows < end; rows += span) {
    local Words* late = rows + span / 2 + (folds ? stride - 1 : 0);
    PLAIN_LOOP for (local Words* early = rows; early < rows + stride; ++early) {
      Words hand[HAND];
      FOR_ROWS(i, half_count) {
        hand[i] = early[i * stride];
        hand[half_count + i] = late[(folds ? half_count - 1 - i : i) * stride];
      }
      settle_hand(hand, parts);
      FOR_ROWS(i, half_count) {
        early[i * stride] = hand[i];
        late[i * stride] = hand[half_count + i];
      }
      late += folds ? -1 : 1;
    }
  }
}

INLINE void split_spans(local Words* rows, local const Words* end, size_t span, uint parts,
                        bool folds) {
#pragma unroll
  for (uint i = 2; i <= HAND; i *= 2) {
    if (parts == i && folds) split_spans_in(rows, end, span, i, true);
    if (parts == i && !folds) split_spans_in(rows, end, span, i, false);
  }
}

// Sorts the columns of each span of 2^depth leaves: bitonic ones, or two sorted halves if `folds`.
// It finishes what the nearest cache holds before it goes on.
INLINE void settle_spans(Table table, uint depth, bool folds, Lookahead* ahead) {
  const uint near = min(table.depth, (uint)NEAR_DEPTH);
  PLAIN_LOOP for (uint first = 0; first < 1 << table.depth; first += 1 << near) {
    local Words* rows = table.rows + first * table.leaf;
    PLAIN_LOOP for (uint left = depth, steps; left > HAND_DEPTH; left -= steps) {
      steps = (left - HAND_DEPTH - 1) % HAND_BITS + 1;
      if (first % (1 << left)) continue;
      split_spans(rows, rows + (table.leaf << max(left, near)), table.leaf << left, 1 << steps,
                  folds && left == depth);
    }
    const State state = !depth ? UNSORTED : folds && depth == HAND_DEPTH ? SORTED_HALVES : BITONIC;
    sort_leaves(rows, rows + (table.leaf << near), table.leaf, state, ahead);
  }
}

// Begins to merge each sorted run of columns with the next: it orders the one with the mirror image
// of the other, and goes on until each column is bitonic and holds its own words.
INLINE void fold_columns(Table table, uint run) {
  const Flags is_later = (LANE_NUMBERS & run) != 0;
  local Words* late = table.rows + height_of(table) - 1;
  PLAIN_LOOP for (local Words* early = table.rows; early < late; ++early, --late) {
    Words lesser = *early, greater = flipped(*late, 2 * run - 1);
    order_rows(&lesser, &greater);
    *early = settle_lanes(is_later ? greater : lesser, run);
    *late = settle_lanes(flipped(is_later ? lesser : greater, 2 * run - 1), run);
  }
}

// Each merge makes sorted runs of 2^depth leaves. The last ones are of several columns.
INLINE void sort_table(Table table, Lookahead* ahead) {
  PLAIN_LOOP for (uint depth = 0; 1 << depth <= LANES << table.depth; ++depth) {
    const uint columns = 1 << depth >> table.depth;
#pragma unroll
    for (uint i = 1; i < LANES; i *= 2) {
      if (columns == 2 * i) fold_columns(table, i);
    }
    settle_spans(table, min(depth, table.depth), columns <= 1, ahead);
  }
}

// Writes the words in their order, padding and all.
INLINE void read_out(Table table, local uint* words) {
  const size_t height = height_of(table);
  FOR_EACH_VECTOR(first, height) {
    Words rows[LANES];
    FOR_ROWS(i, LANES) rows[i] = table.rows[first + i];
    transpose(rows);
    FOR_ROWS(i, LANES) STORE(local, Words, words + i * height + first, rows[i]);
  }
}
