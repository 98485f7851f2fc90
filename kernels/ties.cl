// Keys longer than a word are sorted in rounds. Each round skips the bytes that all items of a tie
// share, sorts the tie by its next word, and lists the ties that this leaves. The first round takes
// all items as one tie.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "tie_list.cl"

#define SAMPLES 4

INLINE struct Tie sample_tie(const Keys* keys, global const Index* order, Span span, uint known) {
  const uint length = keys->fields->length;
  const Index stride = span.size / SAMPLES + 1;
  uint likely = known;
  if (span.size && length - known > 8) {
    const Stretch samples = stretch_of(order, span, stride - 1, stride);
    likely = shared_depth(keys, item_at(samples, span.begin), samples, known, length);
  }
  if (likely < known + WORTH_SKIPPING) likely = known;
  return (struct Tie){known, likely, likely};
}

// Where the run of words equal to the one at `begin` ends. The words ascend up to `limit`.
INLINE Index end_of_run(global const ulong* words, Index begin, Index limit) {
  Index last = begin, stride = 1;
  for (; stride < limit - last && words[last + stride] == words[begin]; stride *= 2) last += stride;
  while (stride /= 2) {
    if (stride < limit - last && words[last + stride] == words[begin]) last += stride;
  }
  return last + 1;
}

// Words just sorted, and where the ties that they leave go.
typedef struct {
  global const ulong* words;
  global Index* order;
  Comparer by;  // from the depth after the words
  TieList list;
} Leftovers;

INLINE bool starts_tie(const Leftovers* left, Index i, Span sorted) {
  return i + 1 < sorted.begin + sorted.size && left->words[i] == left->words[i + 1] &&
         (i == sorted.begin || left->words[i - 1] != left->words[i]);
}

// Sorts the tie that starts at position i, or lists it. Returns its end.
INLINE Index take_tie(const Leftovers* left, Index i, Span sorted) {
  const Span span = {i, end_of_run(left->words, i, sorted.begin + sorted.size) - i};
  if (span.size > SHORT_TIE) {
    append_tie(left->list, span, sample_tie(left->by.a_keys, left->order, span, left->by.depth));
  } else {
    insertion_sort(&left->by, left->order, left->order, span);
  }
  return span.begin + span.size;
}

// Takes the ties that start in a stretch, which lies inside one sorted span.
INLINE void take_ties(const Leftovers* left, Stretch stretch, Span sorted) {
  Index fetched = 0;
  for (Index i = stretch.begin; i < stretch.end; i += stretch.stride) {
    if (!starts_tie(left, i, sorted)) continue;
    if (GROUP_SIZE > 1) {
      take_tie(left, i, sorted);
      continue;
    }
    // Ties come in crowds, so a lone work-item fetches the keys that follow too.
    for (fetched = max(fetched, i); fetched < min(i + PREFETCH_DISTANCE, stretch.end); ++fetched) {
      const bool tied = (left->words[fetched] == left->words[max(fetched, i + 1) - 1]) |
                        (left->words[fetched] == left->words[min(fetched + 1, stretch.end - 1)]);
      will_read_key(&left->by.a_column, left->order[tied ? fetched : i], left->by.depth);
    }
    i = take_tie(left, i, sorted) - 1;
  }
}

INLINE Span segment_around(Extent extent, Index segment_size, Index position) {
  if (segment_size) {
    const Index begin = position - position % segment_size;
    return (Span){begin, min(segment_size, extent.count - begin)};
  }
  if (!extent.offset_size) return (Span){0, extent.count};
  Index low = 0, high = extent.offset_segments;
  while (high - low > 1) {
    const Index middle = low + (high - low) / 2;
    *(offset_at(extent, middle) <= position ? &low : &high) = middle;
  }
  return (Span){offset_at(extent, low), offset_at(extent, high) - offset_at(extent, low)};
}

// Most tiles have none, and this loop has all its reads in flight at once.
INLINE bool has_equal_neighbours(global const ulong* words, Index begin, Index last) {
  bool found = false;
  for (Index i = begin; i < last; i += GROUP_SIZE) found |= words[i] == words[i + 1];
  return found;
}

#define OPEN_LEFTOVERS(keys, depth)                                             \
  (Leftovers) {                                                                 \
    OPEN(ulong, words), OPEN(Index, order), open_comparer(&keys, &keys, depth), \
        OPEN_TIE_LIST(constants.next_list)                                      \
  }

KERNEL sample_prefix(WORD_PARAMETERS) {
  BEGIN_KERNEL();
  const Extent extent = OPEN_EXTENT();
  DEFINE_KEYS(keys, constants.fields);
  if (get_global_id(0) != 0) return;
  *WHOLE_TIE = sample_tie(&keys, 0, (Span){extent.begin, extent.end - extent.begin}, 0);
}

KERNEL first_ties(WORD_PARAMETERS) {
  BEGIN_KERNEL();
  const Extent extent = OPEN_EXTENT();
  DEFINE_KEYS(keys, constants.fields);
  const uint known = (constants.may_skip ? WHOLE_TIE->depth : 0) + 8;
  if (known >= constants.fields.length) return;
  const Leftovers left = OPEN_LEFTOVERS(keys, known);
  FOR_EACH_TILE(tile, extent.begin, extent.end, TILE_SIZE) {
    Stretch mine = stretch_of(left.order, tile, LOCAL_ID, GROUP_SIZE);
    const Index last = min(mine.end, extent.end - 1);
    if (!has_equal_neighbours(left.words, mine.begin, last)) continue;
    for (;;) {
      // Finding a segment takes a search, so it waits until there is a tie.
      while (mine.begin < last && left.words[mine.begin] != left.words[mine.begin + 1])
        mine.begin += GROUP_SIZE;
      if (mine.begin >= last) break;
      const Span segment = segment_around(extent, constants.segment_size, mine.begin);
      mine.end = min(segment.begin + segment.size, tile.begin + tile.size);
      take_ties(&left, mine, segment);
      mine.begin += (mine.end - mine.begin + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE;
    }
  }
}

// The keys that look_ahead comes too late for.
INLINE void fetch_start(const Keys* keys, global const Index* order, OpenPiece piece) {
  const Column column = open_column(keys, field_at(keys, piece.tie->known));
  const Span start = {piece.items.begin, min(piece.items.size, (Index)PREFETCH_DISTANCE)};
  FOR_EACH_IN(i, start) will_read_key(&column, order[i], piece.tie->known);
}

// As first_words does, it checks the guess at what each tie shares, or corrects for a wrong one.
KERNEL next_words(WORD_PARAMETERS) {
  BEGIN_KERNEL();
  DEFINE_KEYS(keys, constants.fields);
  const TieList list = OPEN_TIE_LIST(constants.list);
  if (get_global_id(0) == 0) clear_tie_list(OPEN_TIE_LIST(constants.next_list));
  FOR_EACH_PIECE(number, list) {
    const OpenPiece piece = piece_at(list, number);
    const Stretch mine = stretch_of(OPEN(Index, order), piece.items, LANE, TEAM);
    const uint depth = constants.corrects ? piece.tie->depth : piece.tie->likely;
    if (constants.corrects && depth == piece.tie->likely) continue;
    if (GROUP_SIZE == 1 && number + 1 < list.piece_header->count) {
      fetch_start(&keys, mine.order, piece_at(list, number + 1));
    }
    if (!constants.corrects) measure_piece(&keys, piece, mine);
    // Keys that are the same to the end keep their equal words.
    if (depth < constants.fields.length) write_words(&keys, mine, depth, OPEN(uchar, words), 8);
  }
}

KERNEL next_ties(WORD_PARAMETERS) {
  BEGIN_KERNEL();
  DEFINE_KEYS(keys, constants.fields);
  const TieList list = OPEN_TIE_LIST(constants.list);
  FOR_EACH_PIECE(number, list) {
    const OpenPiece piece = piece_at(list, number);
    const uint known = piece.tie->depth + 8;
    if (known >= constants.fields.length) continue;
    const Leftovers left = OPEN_LEFTOVERS(keys, known);
    take_ties(&left, stretch_of(left.order, piece.items, LANE, TEAM), piece.whole);
  }
}
