// What every kernel of a sort starts from: its arrays and its segments.
#include "keys.cl"

// The buffers are those of Primitive::buffers in src/plan/primitive.hpp.
#define SORT_PARAMETERS                                                        \
  EXTENT_PARAMETERS, BUFFER(items_in), BUFFER(payloads_in), BUFFER(items_out), \
      BUFFER(payloads_out), BUFFER(spans), BUFFER(scratch)
#define OPEN_SORT(constants)                                                           \
  open_sort(OPEN_EXTENT(), (Arrays){OPEN(Item, items_in), OPEN(Payload, payloads_in)}, \
            (Arrays){OPEN(Item, items_out), OPEN(Payload, payloads_out)},              \
            OPEN(struct SpanList, spans), constants)

typedef struct {
  global Item* items;
  global Payload* payloads;
} Arrays;

typedef struct {
  Extent extent;
  Arrays source, destination;  // the same, or apart; items and payloads each on their own
  struct KeyMap map;
  bool payload_is_position;
  uint segment_kind;
  Index segment_count, segment_size;
  global const Span* spans;
} Sort;

INLINE Sort open_sort(Extent extent, Arrays source, Arrays destination,
                      global const struct SpanList* list, struct SortConstants constants) {
  Sort sort = {extent,
               source,
               destination,
               constants.map,
               constants.payload_is_position,
               constants.segment_kind,
               1,
               constants.segment_size,
               (global const Span*)(list + 1)};
  if (sort.segment_kind == SEGMENTS_EQUAL) {
    sort.segment_count = extent.count ? (extent.count - 1) / sort.segment_size + 1 : 0;
  }
  if (sort.segment_kind == SEGMENTS_OFFSETS) sort.segment_count = extent.offset_segments;
  if (sort.segment_kind == SEGMENTS_LISTED) sort.segment_count = list->count;
  return sort;
}

INLINE Span segment_at(const Sort* sort, Index i) {
  if (sort->segment_kind == SEGMENTS_LISTED) return sort->spans[i];
  if (sort->segment_kind == SEGMENTS_OFFSETS) {
    const Index begin = offset_at(sort->extent, i);
    return (Span){begin, offset_at(sort->extent, i + 1) - begin};
  }
  if (sort->segment_kind == SEGMENTS_EQUAL) {
    const Index begin = i * sort->segment_size;
    return (Span){begin, min(sort->segment_size, sort->extent.count - begin)};
  }
  return (Span){0, sort->extent.count};
}

INLINE Payload source_payload(const Sort* sort, Index position) {
  return sort->payload_is_position ? position : sort->source.payloads[position];
}
