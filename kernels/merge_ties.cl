// A merge sort for the ties that outlast the rounds of ties.cl. It compares whole keys, so its
// launches follow from the count alone, however long the keys are.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "tie_list.cl"

// Runs alternate between the order and the words' memory, so that a tie's last merge ends in the
// order.
#define RUNS(merges_left) ((merges_left) % 2 ? OPEN(Index, words) : OPEN(Index, order))

INLINE uint merges_of(Span tie) { return 32 - clz(chunks_in(tie) - 1); }

// How many of a merge's first `count` items come from its left run.
INLINE Index taken_from_left(const Keys* keys, global const Index* runs, Span left, Span right,
                             Index count, uint depth) {
  Index low = sub_sat(count, right.size), high = min(count, left.size);
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    if (key_precedes(keys, runs[right.begin + count - middle - 1], runs[left.begin + middle],
                     depth)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

kernel void sort_chunks(WORD_PARAMETERS) {
  DEFINE_KEYS(keys, constants.fields);
  const TieList list = OPEN_TIE_LIST(constants.list);
  FOR_EACH_CHUNK(number, list, 1) {
    const Piece piece = piece_at(list, number);
    if (piece.tie->depth == constants.fields.length) continue;
    insertion_sort(&keys, OPEN(Index, order), RUNS(merges_of(piece.whole)), piece.items,
                   piece.tie->depth);
  }
}

// Each work-item makes one chunk of a merge's result.
kernel void merge_chunks(WORD_PARAMETERS) {
  DEFINE_KEYS(keys, constants.fields);
  const TieList list = OPEN_TIE_LIST(constants.list);
  const Index width = (Index)CHUNK_SIZE << constants.merge_level;
  FOR_EACH_CHUNK(number, list, 1) {
    const Piece piece = piece_at(list, number);
    const uint depth = piece.tie->depth;
    const uint merges_left = sub_sat(merges_of(piece.whole), constants.merge_level);
    if (depth == constants.fields.length || !merges_left) continue;
    global const Index* runs = RUNS(merges_left);
    global Index* merged = RUNS(merges_left - 1) + piece.items.begin;

    const Index before = (piece.items.begin - piece.whole.begin) & (2 * width - 1);
    const Index begin = piece.items.begin - before;
    const Index size = min(2 * width, piece.whole.begin + piece.whole.size - begin);
    const Span left = {begin, min(width, size)}, right = {begin + left.size, size - left.size};
    Index a = left.begin + taken_from_left(&keys, runs, left, right, before, depth);
    Index b = right.begin + before - (a - left.begin);
    for (uint i = 0; i < piece.items.size; ++i) {
      const bool from_right =
          a == right.begin || (b < begin + size && key_precedes(&keys, runs[b], runs[a], depth));
      merged[i] = runs[from_right ? b++ : a++];
    }
  }
}
