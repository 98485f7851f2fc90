// What a worker, the one work-item of a group, has at hand.
// Parameters: WORKSPACE_BYTES.
#include "cpu/vectors.cl"

#define KERNEL_PARAMETERS SORT_PARAMETERS, struct Constants constants
#define OPEN_WORKER(worker)                                                                  \
  local uint16 workspace[WORKSPACE_BYTES / sizeof(uint16)];                                  \
  const Worker worker##_value = {OPEN_SORT(constants.sort), constants, OPEN(uchar, scratch), \
                                 (local uchar*)workspace};                                   \
  const Worker* worker = &worker##_value

#define REGION(Type, name) ((global Type*)(worker->scratch + worker->plan.regions.name))
#define LOCAL(Type, name) ((local Type*)(worker->workspace + worker->plan.workspace.name))

typedef struct {
  Sort sort;
  struct Constants plan;
  global uchar* scratch;
  local uchar* workspace;
} Worker;

typedef struct Bucket Bucket;

// An item keeps its position's meaning in all three.
enum Place { SOURCE, SPARE, DESTINATION };

INLINE uint place_after(uint place) { return place == SPARE ? DESTINATION : SPARE; }

INLINE Arrays arrays_in(const Worker* worker, uint place) {
  if (place == SPARE) return (Arrays){REGION(Item, spare_items), REGION(Payload, spare_payloads)};
  return place == SOURCE ? worker->sort.source : worker->sort.destination;
}

typedef struct {
  global const Item* items;
  global const Payload* payloads;
  Index begin, size;
  bool payload_is_position;
} Input;

INLINE Input open_input(const Worker* worker, uint place, Index begin, Index size) {
  const Arrays arrays = arrays_in(worker, place);
  return (Input){arrays.items + begin, arrays.payloads + begin, begin, size,
                 place == SOURCE && worker->sort.payload_is_position};
}

INLINE Payload payload_at(Input input, Index i) {
  return input.payload_is_position ? input.begin + i : input.payloads[i];
}

INLINE Payloads payloads_at(Input input, Index i) {
  if (!input.payload_is_position) return LOAD(global, Payloads, input.payloads + i);
  return CONVERT(Payloads, LANE_NUMBERS) + (Payload)(input.begin + i);
}

INLINE Keys keys_at(const Worker* worker, Input input, Index i) {
  return keys_of(load_items(input.items + i, input.size - i), worker->sort.map);
}

// Where the input's items belong.
INLINE Arrays output_of(const Worker* worker, Input input) {
  const Arrays all = worker->sort.destination;
  return (Arrays){all.items + input.begin, all.payloads + input.begin};
}

// Delivers items that are in order already.
INLINE void copy_out(const Worker* worker, Input input) {
  const Arrays out = output_of(worker, input);
  const Index whole = input.size / LANES * LANES;
  if (out.items != input.items) {
    for (Index i = 0; i < whole; i += LANES) {
      STORE(global, Items, out.items + i, LOAD(global, Items, input.items + i));
    }
    for (Index i = whole; i < input.size; ++i) out.items[i] = input.items[i];
  }
  if (PAYLOAD_BITS > 0 && (out.payloads != input.payloads || input.payload_is_position)) {
    for (Index i = 0; i < whole; i += LANES) {
      STORE(global, Payloads, out.payloads + i, payloads_at(input, i));
    }
    for (Index i = whole; i < input.size; ++i) out.payloads[i] = payload_at(input, i);
  }
}
