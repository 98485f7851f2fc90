// For the rare bucket that outgrows a tile: its windows are sorted one by one, and each is merged
// into those before it, where they stand. The sample leaves no bucket more than a few tiles long.
#include "gpu/tile.cl"

// A work-item searches for this many items at a time, so that their loads overlap.
#define MERGE_BATCH 8

// A sorted window that follows `before` sorted items.
typedef struct {
  Arrays arrays;
  uint before, size;
  struct KeyMap map;
} Window;

INLINE uint first_step(uint size) { return 1u << (31 - clz(size)); }

// Each of the window's items goes behind all earlier items with no larger key.
INLINE void count_passed(const Window* window, local uint* all_passed) {
  global const Item* items = window->arrays.items;
#pragma unroll 1
  for (uint first = 0; first + me() < window->size; first += MERGE_BATCH * GROUP_SIZE) {
    Key key[MERGE_BATCH];
    uint passed[MERGE_BATCH] = {0};
    EACH(i, MERGE_BATCH) {
      key[i] =
          key_of(items[window->before + min(first + striped(i), window->size - 1)], window->map);
    }
#pragma unroll 1
    for (uint step = first_step(window->before); step > 0; step /= 2) {
      EACH(i, MERGE_BATCH) {
        const uint more = min(passed[i] + step, window->before);
        if (key_of(items[more - 1], window->map) <= key[i]) passed[i] = more;
      }
    }
    EACH(i, MERGE_BATCH)
    if (first + striped(i) < window->size) all_passed[first + striped(i)] = passed[i];
  }
  sync();
}

// Moves each earlier item up, past the window's items that go before it. The last move first, so
// that none is overwritten.
INLINE void make_room(const Window* window, local const uint* passed) {
  const Arrays arrays = window->arrays;
  const uint unmoved = passed[0];
#pragma unroll 1
  for (uint end = window->before; together(end > unmoved);
       end = sub_sat(end, (uint)(MERGE_BATCH * GROUP_SIZE))) {
    Item item[MERGE_BATCH];
    Payload payload[MERGE_BATCH];
    uint rise[MERGE_BATCH] = {0};
    EACH(i, MERGE_BATCH) {
      item[i] = arrays.items[sub_sat(end - 1, striped(i))];
      if (PAYLOAD_BITS) payload[i] = arrays.payloads[sub_sat(end - 1, striped(i))];
    }
#pragma unroll 1
    for (uint step = first_step(window->size); step > 0; step /= 2) {
      EACH(i, MERGE_BATCH) {
        const uint more = min(rise[i] + step, window->size);
        if (passed[more - 1] + striped(i) < end) rise[i] = more;
      }
    }
    sync();
    EACH(i, MERGE_BATCH) {
      if (rise[i] == 0) continue;
      arrays.items[end - 1 - striped(i) + rise[i]] = item[i];
      if (PAYLOAD_BITS) arrays.payloads[end - 1 - striped(i) + rise[i]] = payload[i];
    }
  }
  sync();
}

INLINE void merge_window(const Window* window, local TileMemory* memory) {
  const Arrays arrays = window->arrays, own = advance(arrays, window->before);
  local uint* passed = memory->work.words;
  IF_TOGETHER(key_of(own.items[-1], window->map) > key_of(own.items[0], window->map)) {
    Payload payload[ITEMS];
    EACH(i, ITEMS) {
      const uint place = min(striped(i), window->size - 1);
      memory->staged.items[striped(i)] = own.items[place];
      if (PAYLOAD_BITS) payload[i] = own.payloads[place];
    }
    count_passed(window, passed);
    make_room(window, passed);
    EACH(i, ITEMS) {
      if (striped(i) >= window->size) continue;
      const uint place = passed[striped(i)] + striped(i);
      arrays.items[place] = memory->staged.items[striped(i)];
      if (PAYLOAD_BITS) arrays.payloads[place] = payload[i];
    }
    sync();
  }
}
