// A merge sort for the ties that outlast the rounds of ties.cl. It compares whole keys, so its
// launches follow from the count alone, however long the keys are.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "tie_list.cl"

INLINE uint merges_of(Span tie) { return INDEX_BITS - clz((tie.size - 1) / CHUNK_SIZE); }

// How many of a merge's first `count` items come from its left run.
INLINE Index taken_from_left(const Comparer* by, global const Index* runs, Span left, Span right,
                             Index count) {
  Index low = sub_sat(count, right.size), high = min(count, left.size);
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    if (compare(by, runs[right.begin + count - middle - 1], runs[left.begin + middle]) < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// Makes one part of the merge of two of a tie's runs, each of `width` items.
INLINE void merge_part(const Comparer* by, global const Index* runs, global Index* merged, Span tie,
                       Index width, Span part) {
  const Index before = (part.begin - tie.begin) & (2 * width - 1);
  const Index begin = part.begin - before,
              end = begin + min(2 * width, tie.begin + tie.size - begin);
  const Span left = {begin, min(width, end - begin)};
  const Span right = {begin + left.size, end - begin - left.size};
  Index a = left.begin + taken_from_left(by, runs, left, right, before);
  Index b = right.begin + before - (a - left.begin);
  for (Index i = part.begin; i < part.begin + part.size; ++i) {
    const bool from_right = a == right.begin || (b < end && compare(by, runs[b], runs[a]) < 0);
    const Index taken = from_right ? b++ : a++;
    look_ahead(&by->a_column, (Stretch){runs, begin, end, 1}, taken, by->depth);
    merged[i] = runs[taken];
  }
}

// Level 0 sorts chunks, and each later level merges pairs of runs. Runs alternate between the order
// and the spare array, so that a tie's last merge ends in the order.
INLINE void sort_piece(const Keys* keys, OpenPiece piece, uint level, global Index* order,
                       global Index* spare) {
  if (piece.tie->depth == keys->fields->length || level > merges_of(piece.whole)) return;
  const bool into_spare = (merges_of(piece.whole) - level) % 2;
  global Index* to = into_spare ? spare : order;
  const Comparer by = open_comparer(keys, keys, piece.tie->depth);
  const Index run = (Index)CHUNK_SIZE << level, end = piece.items.begin + piece.items.size;
  const Index part_size = TEAM == 1 ? min(run, piece.items.size) : CHUNK_SIZE;
  for (Span part = tile_of(piece.items.begin, end, part_size, LANE); part.size;
       part = tile_of(part.begin, end, part_size, TEAM)) {
    if (level == 0) {
      insertion_sort(&by, order, to, part);
    } else {
      merge_part(&by, into_spare ? order : spare, to, piece.whole, run / 2, part);
    }
  }
}

KERNEL measure_ties(WORD_PARAMETERS) {
  BEGIN_KERNEL();
  DEFINE_KEYS(keys, constants.fields);
  const TieList list = OPEN_TIE_LIST(constants.list);
  FOR_EACH_PIECE(number, list) {
    const OpenPiece piece = piece_at(list, number);
    measure_piece(&keys, piece, stretch_of(OPEN(Index, order), piece.items, LANE, TEAM));
  }
}

// Several levels in one launch are for one group alone.
KERNEL merge_ties(WORD_PARAMETERS) {
  BEGIN_KERNEL();
  DEFINE_KEYS(keys, constants.fields);
  const TieList list = OPEN_TIE_LIST(constants.list);
  for (uint level = constants.first_level; level < constants.end_level; ++level) {
    FOR_EACH_PIECE(number, list) {
      sort_piece(&keys, piece_at(list, number), level, OPEN(Index, order), OPEN(Index, words));
    }
    GROUP_BARRIER(CLK_GLOBAL_MEM_FENCE);
  }
}
