// What a worker, the one work-item of a group, has at hand: its local memory and the arrays.
// Parameters: WORD_ROOM, LINE_ROOM and BUCKET_ROOM, which src/plan/cpu_radix.cpp fits to the
// device, and a GROUP_SIZE of 1.
#include "cpu/entries.cl"
#include "cpu/rank.cl"
#include "spread.cl"

// So many items go through one stage of a loop before they all go through the next.
#define CHUNK (16 * LANES)

// Whether a word, the 32 bits that the network sorts, can stand for a whole item.
#define WORD_IS_KEY (!STABLE && ITEM_BITS <= 32)
#define ENTRY_ROOM (WORD_IS_KEY ? CHUNK : WORD_ROOM)

// With the network's padding.
#define TABLE_ROOM (WORD_ROOM + WORD_ROOM / 4 + 2 * LANES)

typedef struct {
  Index bounds[BUCKET_ROOM];
  uint unsettled[ENTRY_ROOM / 3];
  union {
    struct {
      Ranking ranking;
      Key sorted[RANK_ROOM];
    } sample;
    struct {
      Ranking ranking;
      Entry entries[MOST_RANKED];
    } few;
    struct {
      ALIGNED uint digits[CHUNK + 2 * LANES];
      ALIGNED Entry chunk[CHUNK + LANES + 1], run[CHUNK + LANES];
      ALIGNED Entry lines[LINE_ROOM + LINE_ROOM / PIECES];
      uint slots[BUCKET_ROOM + 1];
    } pass;
    struct {
      ALIGNED uint words[TABLE_ROOM];
      union {
        ALIGNED uint table[TABLE_ROOM];
        ALIGNED Entry entries[ENTRY_ROOM];
      } in_turn;
      ALIGNED Entry gathered[CHUNK];
    } cache;
  } use;
} Workspace;

typedef struct {
  Sort sort;
  struct Constants plan;
  global uchar* scratch;
  local Workspace* workspace;
  uint seed;
} Worker;

#define KERNEL_PARAMETERS SORT_PARAMETERS, struct Constants constants
#define OPEN_WORKER(worker)                                                                  \
  local Workspace workspace;                                                                 \
  BEGIN_KERNEL();                                                                            \
  const Worker worker##_value = {OPEN_SORT(constants.sort), constants, OPEN(uchar, scratch), \
                                 &workspace, call.serial};                                   \
  const Worker* worker = &worker##_value

#define LOCAL(name) (worker->workspace->use.name)
#define REGION(Type, name) ((global Type*)(worker->scratch + worker->plan.regions.name))
#define PROGRESS ((global struct Progress*)worker->scratch)

typedef struct Bucket Bucket;

// An item keeps its position's meaning in all three.
enum Place { SOURCE, SPARE, DESTINATION };

INLINE bool can_stream_to(Arrays arrays) {
  return (size_t)arrays.items % sizeof(Items) == 0 &&
         (PAYLOAD_BITS == 0 || (size_t)arrays.payloads % sizeof(Payloads) == 0);
}

// Where a pass sends a bucket. A sort into other arrays need not touch the spare ones at first.
INLINE uint place_after(const Worker* worker, uint place) {
  const Arrays source = worker->sort.source, destination = worker->sort.destination;
  const bool apart = source.items != destination.items &&
                     (PAYLOAD_BITS == 0 || source.payloads != destination.payloads);
  return place == SPARE || (place == SOURCE && apart && can_stream_to(destination)) ? DESTINATION
                                                                                    : SPARE;
}

INLINE Arrays arrays_in(const Worker* worker, uint place, Index begin) {
  Arrays all = place == SOURCE ? worker->sort.source : worker->sort.destination;
  if (place == SPARE) all = (Arrays){REGION(Item, spare_items), REGION(Payload, spare_payloads)};
  return (Arrays){all.items + begin, all.payloads + begin};
}

INLINE global Index* counts_of(const Worker* worker, uint tile) {
  return REGION(Index, counts) + ((size_t)tile << worker->plan.most_digit_bits);
}

// Buckets above this size are split by all workers together.
INLINE ulong sharing_limit(const Worker* worker) {
  const Index size = worker->sort.extent.end - worker->sort.extent.begin;
  if (!worker->plan.level_count) return size;
  return max(worker->plan.least_shared, (ulong)(size / worker->plan.most_shared));
}

// A stretch of items to be read.
typedef struct {
  Arrays arrays;
  Index begin, size;
  bool payload_is_position;
} Input;

INLINE Input open_input(const Worker* worker, uint place, Index begin, Index size) {
  return (Input){arrays_in(worker, place, begin), begin, size,
                 place == SOURCE && worker->sort.payload_is_position};
}

INLINE Input open_bucket(const Worker* worker, Bucket bucket) {
  return open_input(worker, bucket.place, bucket.begin, bucket.size);
}

INLINE Input part_of(Input input, Span part) {
  const Arrays arrays = {input.arrays.items + part.begin, input.arrays.payloads + part.begin};
  return (Input){arrays, input.begin + part.begin, part.size, input.payload_is_position};
}

// Where the input's items belong.
INLINE Arrays output_of(const Worker* worker, Input input) {
  return arrays_in(worker, DESTINATION, input.begin);
}

INLINE Key key_at(const Worker* worker, Input input, size_t i) {
  return key_of(input.arrays.items[i], worker->sort.map);
}

INLINE Keys keys_at(const Worker* worker, Input input, size_t i) {
  return keys_of(LOAD(global, Items, input.arrays.items + i), worker->sort.map);
}

INLINE Payload payload_at(Input input, size_t i) {
  if (!PAYLOAD_BITS) return 0;
  return input.payload_is_position ? input.begin + i : input.arrays.payloads[i];
}

INLINE Entries entries_at(Input input, size_t i) {
  Entries some = {LOAD(global, Items, input.arrays.items + i)};
  if (!PAYLOAD_BITS) return some;
  some.payloads = input.payload_is_position
                      ? CONVERT(Payloads, LANE_NUMBERS) + (Payload)(input.begin + i)
                      : LOAD(global, Payloads, input.arrays.payloads + i);
  return some;
}
