// The list of ties that are still to be sorted, and their pieces.
#include "words.cl"

#define OPEN_TIE_LIST(place) open_tie_list(OPEN(uchar, scratch), place)

typedef struct {
  global struct SpanList *header, *piece_header;
  global Span* spans;
  global struct Tie* ties;
  global struct Piece* pieces;
} TieList;

INLINE TieList open_tie_list(global uchar* scratch, struct TieListPlace place) {
  global struct SpanList* header = (global struct SpanList*)(scratch + place.spans);
  global struct SpanList* piece_header = (global struct SpanList*)(scratch + place.pieces);
  return (TieList){header, piece_header, (global Span*)(header + 1),
                   (global struct Tie*)(scratch + place.ties),
                   (global struct Piece*)(piece_header + 1)};
}

INLINE void clear_tie_list(TieList list) { list.header->count = list.piece_header->count = 0; }

// A team of work-items shares a piece.
#define TEAM (GROUP_SIZE < 32 ? GROUP_SIZE : 32)
#define LANE (LOCAL_ID % TEAM)

// One work-item lists all of a tie's pieces, so those of a long tie are large. A power of two.
INLINE uint piece_size(Span tie) {
  const uint wanted =
      clamp(tie.size / 128, (Index)(GROUP_SIZE == 1 ? 1024 : CHUNK_SIZE), (Index)2048);
  return 1 << (31 - clz(wanted));
}

INLINE void append_tie(TieList list, Span span, struct Tie tie) {
  const uint number = atomic_inc(&list.header->count);
  list.spans[number] = span;
  list.ties[number] = tie;
  const uint count = ((span.size - 1) >> (31 - clz(piece_size(span)))) + 1;
  global struct Piece* pieces = list.pieces + atomic_add(&list.piece_header->count, count);
  for (uint i = 0; i < count; ++i) pieces[i] = (struct Piece){number, i};
}

typedef struct {
  Span items, whole;  // the piece's own, and all of its tie's
  global struct Tie* tie;
} OpenPiece;

INLINE OpenPiece piece_at(TieList list, Index number) {
  const struct Piece piece = list.pieces[number];
  const Span whole = list.spans[piece.tie];
  const Index size = piece_size(whole), before = piece.number * size;
  return (OpenPiece){
      {whole.begin + before, min(whole.size - before, size)}, whole, list.ties + piece.tie};
}

// `number` is each piece of this work-item's team. A lone work-item takes a few neighbours at a
// time.
#define FOR_EACH_PIECE(number, list)                                                         \
  FOR_EACH_TILE(tile, 0, list.piece_header->count, GROUP_SIZE == 1 ? 16 : GROUP_SIZE / TEAM) \
  for (Index number = tile.begin + LOCAL_ID / TEAM; number < tile.begin + tile.size;         \
       number += GROUP_SIZE / TEAM)

// Lowers the tie's depth to what this piece shares with the tie's first item.
INLINE void measure_piece(const Keys* keys, OpenPiece piece, Stretch mine) {
  const uint likely = piece.tie->likely;
  const uint depth =
      shared_depth(keys, item_at(mine, piece.whole.begin), mine, piece.tie->known, likely);
  if (depth < likely) atomic_min(&piece.tie->depth, depth);
}
