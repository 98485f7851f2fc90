// Keys longer than a word are sorted in rounds. Each round skips the bytes that all items of a tie
// share, sorts the tie by its next word, and lists the ties that this leaves. The first round takes
// all items as one tie.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "tie_list.cl"

#define LANES (GROUP_SIZE < CHUNK_SIZE ? GROUP_SIZE : CHUNK_SIZE)
#define SAMPLES 4
#define WORTH_SKIPPING 4  // bytes; measuring a tie reads all its keys once more

// The bytes that the tie's first item shares with some others, up to `limit`.
INLINE uint shared_depth(const Keys* keys, global const Index* order, Index first, Span others,
                         Index stride, uint known, uint limit) {
  const Index model = order ? order[first] : first;
  for (Index i = 0; i < others.size && limit > known; i += stride) {
    const Index other = order ? order[others.begin + i] : others.begin + i;
    limit = compare_keys(keys, model, keys, other, known, limit).depth;
  }
  return limit;
}

INLINE struct Tie sample_tie(const Keys* keys, global const Index* order, Span span, uint known) {
  const uint length = keys->fields->length;
  const Index stride = span.size / SAMPLES + 1;
  const Span others = {span.begin + stride - 1, span.size - (stride - 1)};
  uint likely = known;
  if (span.size && length - known > 8) {
    likely = shared_depth(keys, order, span.begin, others, stride, known, length);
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

// Deals with the tie that starts at position i of a stretch just sorted by its words, if one does.
INLINE void take_tie_at(Index i, Span sorted, const Keys* keys, global const ulong* words,
                        global Index* order, uint known, TieList list) {
  if (i > sorted.begin && words[i - 1] == words[i]) return;
  const Span span = {i, end_of_run(words, i, sorted.begin + sorted.size) - i};
  if (span.size > SHORT_TIE) {
    append_tie(list, span, sample_tie(keys, order, span, known));
  } else if (span.size > 1) {
    insertion_sort(keys, order, order, span, known);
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

#define WHOLE_TIE ((global struct Tie*)(OPEN(uchar, scratch) + constants.whole_tie))

kernel void sample_prefix(WORD_PARAMETERS) {
  const Extent extent = OPEN_EXTENT();
  DEFINE_KEYS(keys, constants.fields);
  if (get_global_id(0) != 0) return;
  *WHOLE_TIE = sample_tie(&keys, 0, (Span){extent.begin, extent.end - extent.begin}, 0);
  clear_tie_list(OPEN_TIE_LIST(constants.next_list));
}

kernel void measure_prefix(WORD_PARAMETERS) {
  const Extent extent = OPEN_EXTENT();
  DEFINE_KEYS(keys, constants.fields);
  const uint likely = WHOLE_TIE->likely;
  if (!likely) return;
  uint depth = likely;
  FOR_EACH_TILE(tile, extent.begin, extent.end, TILE_SIZE) {
    const Span mine = {tile.begin + LOCAL_ID, sub_sat(tile.size, (Index)LOCAL_ID)};
    depth = shared_depth(&keys, 0, extent.begin, mine, GROUP_SIZE, 0, depth);
  }
  if (depth < likely) atomic_min(&WHOLE_TIE->depth, depth);
}

kernel void first_ties(WORD_PARAMETERS) {
  const Extent extent = OPEN_EXTENT();
  DEFINE_KEYS(keys, constants.fields);
  global const ulong* words = OPEN(ulong, words);
  const uint known = WHOLE_TIE->depth + 8;
  if (known >= constants.fields.length || extent.begin == extent.end) return;
  Span segment = {0, 0};
  FOR_EACH(i, extent.begin, extent.end - 1, TILE_SIZE) {
    if (words[i] != words[i + 1]) continue;
    if (i >= segment.begin + segment.size)
      segment = segment_around(extent, constants.segment_size, i);
    take_tie_at(i, segment, &keys, words, OPEN(Index, order), known,
                OPEN_TIE_LIST(constants.next_list));
  }
}

kernel void measure_ties(WORD_PARAMETERS) {
  DEFINE_KEYS(keys, constants.fields);
  const TieList list = OPEN_TIE_LIST(constants.list);
  if (get_global_id(0) == 0) clear_tie_list(OPEN_TIE_LIST(constants.next_list));
  FOR_EACH_CHUNK(number, list, 1) {
    const Piece piece = piece_at(list, number);
    const uint known = piece.tie->known, likely = piece.tie->likely;
    const uint depth =
        shared_depth(&keys, OPEN(Index, order), piece.whole.begin, piece.items, 1, known, likely);
    if (depth < likely) atomic_min(&piece.tie->depth, depth);
  }
}

kernel void next_words(WORD_PARAMETERS) {
  DEFINE_KEYS(keys, constants.fields);
  const TieList list = OPEN_TIE_LIST(constants.list);
  FOR_EACH_CHUNK(number, list, LANES) {
    const Piece piece = piece_at(list, number);
    // Keys that are the same to the end keep their equal words.
    if (piece.tie->depth == constants.fields.length) continue;
    write_words(&keys, OPEN(Index, order), piece.items, LOCAL_ID % LANES, LANES, piece.tie->depth,
                OPEN(uchar, words), 8);
  }
}

kernel void next_ties(WORD_PARAMETERS) {
  DEFINE_KEYS(keys, constants.fields);
  const TieList list = OPEN_TIE_LIST(constants.list);
  FOR_EACH_CHUNK(number, list, LANES) {
    const Piece piece = piece_at(list, number);
    const uint known = piece.tie->depth + 8;
    if (known >= constants.fields.length) continue;
    for (Index i = LOCAL_ID % LANES; i < piece.items.size; i += LANES) {
      take_tie_at(piece.items.begin + i, piece.whole, &keys, OPEN(ulong, words), OPEN(Index, order),
                  known, OPEN_TIE_LIST(constants.next_list));
    }
  }
}
