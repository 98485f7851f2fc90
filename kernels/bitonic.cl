// Bitonic sort. bitonic_local sorts each tile, or finishes a merge inside it; bitonic_global makes
// one step of a merge across tiles. The network orders entries that carry each item's origin, which
// makes it stable, and the items themselves move once, in the last step.
//
// Every comparator puts the lesser entry first, as a merge starts by mirroring its second half. So
// what lies past a segment's end acts as infinity and never moves, and any length works.
// Parameters: those of keys.cl, INDEX_BITS, GROUP_SIZE, TILE_SIZE, LABELLED.
#include "ops_abi.h"
#include "sort.cl"
#include "spread.cl"

#define ITEMS_PER_WORK_ITEM (TILE_SIZE / GROUP_SIZE)
#define PADDING ((Index)-1)

#if KEY_BITS == 32 && INDEX_BITS == 32
typedef uint Word;
#else
typedef ulong Word;
#endif

// Ragged segments are sorted as one row, first by the labels from bitonic_labels.cl.
typedef struct {
  Word origin, key;
#if LABELLED
  Word label;
#endif
} Entry;

// What the network sorts: rows of one size, of which the last may be shorter.
typedef struct {
  Index begin, end, size;
  uint slot_bits;  // a row takes 2^slot_bits slots of a tile, or whole tiles
  Index tiles_per_row, tile_count;
} Rows;

typedef struct {
  Index row, row_end;  // where its first row lies
  Index begin;
  uint slots;
} Tile;

INLINE bool precedes(Entry a, Entry b) {
#if LABELLED
  if (a.label != b.label) return a.label < b.label;
#endif
#if KEY_BITS == 32 && INDEX_BITS == 32
  return upsample(a.key, a.origin) < upsample(b.key, b.origin);
#else
  return (a.key < b.key) | ((a.key == b.key) & (a.origin < b.origin));
#endif
}

INLINE Rows rows_of(const Sort* sort) {
  Rows rows = {sort->extent.begin, sort->segment_count ? sort->extent.end : sort->extent.begin};
  const Index count = rows.end - rows.begin;
  if (!count) return rows;
  rows.size = sort->segment_kind == SEGMENTS_EQUAL ? min(sort->segment_size, count) : count;
  rows.slot_bits = 32 - clz((uint)min(rows.size, (Index)TILE_SIZE) - 1);
  rows.tiles_per_row = (rows.size - 1) / TILE_SIZE + 1;
  const Index row_count = (count - 1) / rows.size + 1;
  rows.tile_count = ((row_count - 1) / (TILE_SIZE >> rows.slot_bits) + 1) * rows.tiles_per_row;
  return rows;
}

INLINE Tile tile_at(Rows rows, Index number) {
  const uint rows_per_tile = TILE_SIZE >> rows.slot_bits;
  const Index row = rows.begin + number / rows.tiles_per_row * rows_per_tile * rows.size;
  const Index rows_left = (rows.end - row - 1) / rows.size + 1;
  return (Tile){row, row + min(rows.size, rows.end - row),
                row + number % rows.tiles_per_row * TILE_SIZE,
                (uint)min(rows_left, (Index)rows_per_tile) << rows.slot_bits};
}

INLINE Index position_of(Rows rows, Tile tile, uint slot) {
  const Index column = tile.begin - tile.row + (slot & ((1 << rows.slot_bits) - 1));
  const Index position = tile.row + (slot >> rows.slot_bits) * rows.size + column;
  return column < rows.size && position < rows.end ? position : PADDING;
}

// A partner lies at the slot with the bits of `flip` inverted; `stride` is the highest of them.
INLINE void compare_pairs(local Entry* entries, uint slots, uint stride, uint flip) {
  for (uint pair = LOCAL_ID; pair < slots / 2; pair += GROUP_SIZE) {
    const uint low = 2 * pair - (pair & (stride - 1));
    const Entry a = entries[low], b = entries[low ^ flip];
    // Choosing addresses, not values, leaves a CPU no branch to mispredict.
    const uint swap = precedes(b, a) ? flip : 0;
    entries[low ^ swap] = a;
    entries[low ^ swap ^ flip] = b;
  }
}

// Makes sorted blocks of `last_block` slots. A block above the tile's size has had its global
// steps.
INLINE void run_network(local Entry* entries, uint slots, uint first_block, uint last_block) {
  for (uint block = first_block; block <= last_block; block *= 2) {
    for (uint stride = min(block, (uint)TILE_SIZE) / 2; stride; stride /= 2) {
      compare_pairs(entries, slots, stride, 2 * stride == block ? block - 1 : stride);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
}

INLINE Entry padding_entry(void) {
  Entry entry = {.origin = PADDING, .key = KEY_MAX};
#if LABELLED
  entry.label = PADDING;
#endif
  return entry;
}

INLINE Entry source_entry(const Sort* sort, global const Index* labels, Index position) {
  Entry entry = {.origin = position, .key = key_of(sort->source.items[position], sort->map)};
#if LABELLED
  entry.label = labels[position];
#endif
  return entry;
}

kernel void bitonic_local(SORT_PARAMETERS, struct BitonicConstants stage) {
  local Entry entries[TILE_SIZE];
  const Sort sort = OPEN_SORT(stage.sort);
  const Rows rows = rows_of(&sort);
  global uchar* scratch = OPEN(uchar, scratch);
  global Entry* saved = (global Entry*)scratch;
  global const Index* labels = (global const Index*)(scratch + stage.labels_offset);
  // A sort of several steps takes its items from a copy, since the source may be the destination.
  const Arrays copy = {(global Item*)(scratch + stage.copy_offset),
                       (global Payload*)(scratch + stage.copy_payloads_offset)};
  const Arrays origins = stage.first ? sort.source : copy;

  for (Index number = get_group_id(0); number < rows.tile_count; number += get_num_groups(0)) {
    const Tile tile = tile_at(rows, number);
    for (uint slot = LOCAL_ID; slot < tile.slots; slot += GROUP_SIZE) {
      const Index position = position_of(rows, tile, slot);
      if (position == PADDING) {
        entries[slot] = padding_entry();
        continue;
      }
      entries[slot] = stage.first ? source_entry(&sort, labels, position) : saved[position];
      if (!stage.first || stage.last) continue;
      copy.items[position] = sort.source.items[position];
      if (PAYLOAD_BITS) copy.payloads[position] = source_payload(&sort, position);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint merges = rows.size > stage.block / 2 ? 2 * TILE_SIZE : 0;
    run_network(entries, tile.slots, stage.first ? 2 : 2 * TILE_SIZE,
                stage.first ? 1 << rows.slot_bits : merges);

    Item items[ITEMS_PER_WORK_ITEM];
    Payload payloads[ITEMS_PER_WORK_ITEM];
    for (uint i = 0, slot = LOCAL_ID; i < ITEMS_PER_WORK_ITEM; ++i, slot += GROUP_SIZE) {
      if (slot >= tile.slots || !stage.last) break;
      const Index origin = entries[slot].origin;
      if (origin == PADDING) continue;
      items[i] = origins.items[origin];
      if (PAYLOAD_BITS) payloads[i] = sort.payload_is_position ? origin : origins.payloads[origin];
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    for (uint i = 0, slot = LOCAL_ID; i < ITEMS_PER_WORK_ITEM; ++i, slot += GROUP_SIZE) {
      if (slot >= tile.slots) break;
      const Index position = position_of(rows, tile, slot);
      if (position == PADDING) continue;
      if (stage.last) {
        sort.destination.items[position] = items[i];
        if (PAYLOAD_BITS) sort.destination.payloads[position] = payloads[i];
      } else {
        saved[position] = entries[slot];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

kernel void bitonic_global(SORT_PARAMETERS, struct BitonicConstants stage) {
  const Sort sort = OPEN_SORT(stage.sort);
  const Rows rows = rows_of(&sort);
  if (rows.size <= stage.block / 2) return;
  const Index flip = 2 * stage.stride == stage.block ? stage.block - 1 : stage.stride;
  for (Index number = get_group_id(0); number < rows.tile_count; number += get_num_groups(0)) {
    const Tile tile = tile_at(rows, number);
    const Index first_column = tile.begin - tile.row;
    if (first_column & stage.stride) continue;
    global Entry* row = OPEN(Entry, scratch) + tile.row;
    for (uint slot = LOCAL_ID; slot < TILE_SIZE; slot += GROUP_SIZE) {
      const Index low = first_column + slot, high = low ^ flip;
      if (high >= tile.row_end - tile.row) continue;
      const Entry a = row[low], b = row[high];
      const Index swap = precedes(b, a) ? flip : 0;
      row[low ^ swap] = a;
      row[high ^ swap] = b;
    }
  }
}
