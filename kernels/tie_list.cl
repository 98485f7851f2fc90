// The list of ties that are still to be sorted, and their chunks.
#include "words.cl"

#define OPEN_TIE_LIST(place) open_tie_list(OPEN(uchar, scratch), place)

typedef struct {
  global struct SpanList *header, *chunk_header;
  global Span* spans;
  global struct Tie* ties;
  global struct Chunk* chunks;
} TieList;

INLINE TieList open_tie_list(global uchar* scratch, struct TieListPlace place) {
  global struct SpanList* header = (global struct SpanList*)(scratch + place.spans);
  global struct SpanList* chunk_header = (global struct SpanList*)(scratch + place.chunks);
  return (TieList){header, chunk_header, (global Span*)(header + 1),
                   (global struct Tie*)(scratch + place.ties),
                   (global struct Chunk*)(chunk_header + 1)};
}

INLINE void clear_tie_list(TieList list) { list.header->count = list.chunk_header->count = 0; }

INLINE uint chunks_in(Span span) { return (span.size - 1) / CHUNK_SIZE + 1; }

INLINE void append_tie(TieList list, Span span, struct Tie tie) {
  const uint number = atomic_inc(&list.header->count);
  list.spans[number] = span;
  list.ties[number] = tie;
  global struct Chunk* chunks =
      list.chunks + atomic_add(&list.chunk_header->count, chunks_in(span));
  for (uint i = 0; i < chunks_in(span); ++i) chunks[i] = (struct Chunk){number, i};
}

typedef struct {
  Span items, whole;  // the chunk's own, and all of its tie's
  global struct Tie* tie;
} Piece;

INLINE Piece piece_at(TieList list, Index number) {
  const struct Chunk chunk = list.chunks[number];
  const Span whole = list.spans[chunk.tie];
  const Index before = (Index)chunk.number * CHUNK_SIZE;
  return (Piece){{whole.begin + before, min(whole.size - before, (Index)CHUNK_SIZE)},
                 whole,
                 list.ties + chunk.tie};
}

// `number` is each chunk that this work-item has a part in, when `lanes` work-items share one.
#define FOR_EACH_CHUNK(number, list, lanes)                                           \
  FOR_EACH_TILE(tile, 0, list.chunk_header->count,                                    \
                max(GROUP_SIZE / lanes, TILE_SIZE / CHUNK_SIZE))                      \
  for (Index number = tile.begin + LOCAL_ID / lanes; number < tile.begin + tile.size; \
       number += GROUP_SIZE / lanes)

INLINE bool key_precedes(const Keys* keys, Index a, Index b, uint depth) {
  return compare_keys(keys, a, keys, b, depth, keys->fields->length).sign < 0;
}

// `from` may be `to`.
INLINE void insertion_sort(const Keys* keys, global const Index* from, global Index* to, Span span,
                           uint depth) {
  for (Index i = span.begin; i < span.begin + span.size; ++i) {
    const Index item = from[i];
    Index place = i;
    for (; place > span.begin && key_precedes(keys, item, to[place - 1], depth); --place) {
      to[place] = to[place - 1];
    }
    to[place] = item;
  }
}
