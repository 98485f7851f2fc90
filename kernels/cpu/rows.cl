// The steps of the network that happen in registers. A row is one vector of 32-bit words, and a
// hand is up to HAND rows. Every count and distance here is a constant, so the loops vanish.
// Parameters: IN_HALVES, to sort the words' low halves and their high halves, each on their own.
#include "cpu/vectors.cl"

// A hand fills half of the registers. The larger it is, the fewer stores for each comparison, but
// rows that lie a power of two apart evict each other from a cache.
enum { HAND_BITS = LANES == 16 ? 4 : 3, HAND = 1 << HAND_BITS };

// The most rows that are sorted afresh.
enum { LEAF = 8 };

#define FOR_ROWS(i, count) _Pragma("unroll") for (uint i = 0; i < LANES; ++i) if (i < (count))

// Applies an operation to each row and the one `distance` after it.
#define FOR_PAIRS(operation, rows, count, distance)                    \
  FOR_ROWS(i, count) {                                                 \
    if (!(i & (distance))) operation(rows + i, rows + i + (distance)); \
  }

INLINE void order_rows(Words* a, Words* b) {
  const Words lesser = lesser_of(*a, *b, IN_HALVES);
  *b = greater_of(*a, *b, IN_HALVES);
  *a = lesser;
}

// Sorts each column, which is bitonic. The count is a power of two.
INLINE void settle_hand(Words* hand, uint count) {
  if (count > 8) FOR_PAIRS(order_rows, hand, count, HAND / 2);
  if (count > 4) FOR_PAIRS(order_rows, hand, count, 4);
  if (count > 2) FOR_PAIRS(order_rows, hand, count, 2);
  FOR_PAIRS(order_rows, hand, count, 1);
}

// One step of Batcher's odd-even merge of runs of rows.
INLINE void merge_runs(Words* hand, uint count, uint run, uint distance) {
  FOR_ROWS(i, count - distance) {
    const uint j = i + distance;
    if (distance <= run && (i & distance) == distance % run && i / (2 * run) == j / (2 * run)) {
      order_rows(hand + i, hand + j);
    }
  }
}

// Sorts each column, of 5 to LEAF rows.
INLINE void sort_hand(Words* hand, uint count) {
#pragma unroll
  for (uint run = 1; run < LEAF; run *= 2) {
#pragma unroll
    for (uint distance = LEAF / 2; distance; distance /= 2) merge_runs(hand, count, run, distance);
  }
}

// Swaps the lanes whose numbers differ in just these bits.
INLINE Words flipped(Words row, uint bits) { return PICK(row, LANE_NUMBERS ^ bits); }

// Sorts each stretch of `run` lanes, which is bitonic.
INLINE Words settle_lanes(Words row, uint run) {
#pragma unroll
  for (uint distance = LANES / 2; distance; distance /= 2) {
    if (distance >= run) continue;
    Words greater = flipped(row, distance);
    order_rows(&row, &greater);
    row = (LANE_NUMBERS & distance) != 0 ? greater : row;
  }
  return row;
}

// Each of these trades a bit of the lane number for the choice between two rows, and is a single
// cheap instruction a row. A quad is four lanes.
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

// Of LANES rows.
INLINE void transpose(Words* rows) {
  FOR_PAIRS(deal_quads, rows, LANES, 4);
  if (LANES == 16) FOR_PAIRS(deal_quads, rows, LANES, LANES / 2);
  FOR_PAIRS(zip_in_quads, rows, LANES, 2);
  FOR_PAIRS(zip_in_quads, rows, LANES, 1);
}
