// The lists of segments that wait for a level or for the finish, and the pools that they draw on.
#include "gpu/lists.h"
#include "sort.cl"

#define RADIX_PARAMETERS SORT_PARAMETERS, struct GpuConstants constants
#define OPEN_RADIX() \
  ((Radix){OPEN_SORT(constants.sort), OPEN(uchar, scratch), constants, call.serial})
#define REGION(Type, radix, name) ((global Type*)((radix)->scratch + (radix)->plan.at.name))

typedef struct Segment Segment;
typedef struct Splitter Splitter;

typedef struct {
  Sort sort;
  global uchar* scratch;
  struct GpuConstants plan;
  uint seed;
} Radix;

enum Home { IN_SOURCE, IN_SPARE, IN_DESTINATION };

enum DigitKind {
  DIGIT_EVEN,     // cuts a range of keys into equal buckets
  DIGIT_SAMPLED,  // cuts at splitters
  DIGIT_NONE      // all keys are known to be equal
};

INLINE Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

INLINE global struct List* list_at(const Radix* radix, uint list) {
  return (global struct List*)radix->scratch + list;
}

INLINE global struct List* own_list(const Radix* radix) { return list_at(radix, radix->plan.list); }

INLINE Arrays advance(Arrays arrays, Index by) {
  return (Arrays){arrays.items + by, arrays.payloads + by};
}

INLINE Arrays arrays_at(const Radix* radix, uint home) {
  if (home == IN_SOURCE) return radix->sort.source;
  if (home == IN_DESTINATION) return radix->sort.destination;
  return (Arrays){REGION(Item, radix, spare_items), REGION(Payload, radix, spare_payloads)};
}

INLINE uint next_home(uint home) { return home == IN_SPARE ? IN_DESTINATION : IN_SPARE; }

INLINE Segment owner_of(const Radix* radix, global const uint* owners, uint owned) {
  return REGION(Segment, radix, segments)[radix->plan.whole ? 0 : owners[owned]];
}

INLINE Segment new_segment(Span span, uint home, uint digit_kind) {
  return (Segment){.begin = span.begin, .size = span.size, .home = home, .digit_kind = digit_kind};
}

INLINE Segment whole_segment(const Radix* radix) {
  return new_segment((Span){0, radix->sort.extent.count}, IN_SOURCE, DIGIT_EVEN);
}

// For one work-item.
INLINE void clear_lists(const Radix* radix) {
  for (uint list = 0; list < LIST_COUNT; ++list) *list_at(radix, list) = (struct List){0};
}

// Queues a segment for whatever it needs next. Equal keys need at most a copy, which partition
// makes.
INLINE void route(const Radix* radix, Span span, uint home, bool all_equal) {
  if (span.size == 0 || (all_equal && home == IN_DESTINATION)) return;
  const bool final = all_equal || span.size <= radix->plan.final_limit;
  global Segment* list =
      final ? REGION(Segment, radix, final_segments) : REGION(Segment, radix, next_segments);
  list[atomic_inc(&list_at(radix, final ? FINAL_LIST : radix->plan.next_list)->segments)] =
      new_segment(span, home, all_equal ? DIGIT_NONE : DIGIT_EVEN);
}

// Partition's table: a row for each tile, with where each bucket starts and the last one ends.
INLINE global ushort* table_row(const Radix* radix, const Segment* segment, uint tile) {
  return REGION(ushort, radix, tile_table) + (Index)segment->first_table_block * TABLE_BLOCK +
         (Index)tile * (segment->buckets + 1);
}
