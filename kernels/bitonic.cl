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
typedef struct __attribute__((aligned((LABELLED ? 1 : 2) * sizeof(Word)))) {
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
  return (a.key < b.key) | ((a.key == b.key) & ((Index)a.origin < (Index)b.origin));
#endif
}

INLINE Rows rows_of(const Sort* sort) {
  Rows rows = {sort->extent.begin, sort->segment_count ? sort->extent.end : sort->extent.begin};
  const Index count = rows.end - rows.begin;
  if (!count) return rows;
  rows.size = sort->segment_kind == SEGMENTS_EQUAL ? min(sort->segment_size, count) : count;
  rows.slot_bits =
      32 - clz((uint)clamp(rows.size, (Index)BITONIC_LEAST_SLOTS, (Index)TILE_SIZE) - 1);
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

// ---- The network within a tile

// Where a slot's entry is kept, so that work-items on nearby slots use different memory banks.
INLINE uint shelf(uint slot) { return GROUP_SIZE == 1 ? slot : slot ^ (slot >> 4 & 3) * 5; }

// Choosing by bits leaves a CPU no branch to mispredict.
INLINE void order_words(Word* a, Word* b, bool swap) {
  const Word difference = (*a ^ *b) & -(Word)swap;
  *a ^= difference;
  *b ^= difference;
}

INLINE void order_entries(Entry* a, Entry* b) {
  const bool swap = precedes(*b, *a);
  order_words(&a->origin, &b->origin, swap);
  order_words(&a->key, &b->key, swap);
#if LABELLED
  order_words(&a->label, &b->label, swap);
#endif
}

// Two steps on four entries at a time, which halves the barriers and the trips to memory. In the
// first, a partner's slot has the bits of `flip` inverted, of which `stride` is the highest.
INLINE void make_two_steps(local Entry* entries, uint slots, uint stride, uint flip) {
  const uint near = stride / 2;
  for (uint four = LOCAL_ID; four < slots / 4; four += GROUP_SIZE) {
    const uint low = 4 * four - 3 * (four & (near - 1)), high = (low ^ flip) & ~near;
    Entry a = entries[shelf(low)], b = entries[shelf(low ^ near)];
    Entry c = entries[shelf(low ^ flip)], d = entries[shelf(low ^ near ^ flip)];
    order_entries(&a, &c);
    order_entries(&b, &d);
    order_entries(&a, &b);
    order_entries(&c, &d);
    entries[shelf(low)] = a;
    entries[shelf(low ^ near)] = b;
    entries[shelf(high)] = c;
    entries[shelf(high ^ near)] = d;
  }
}

// Makes sorted blocks of `last_block` slots. A block above the tile's size has had its global
// steps. An odd last step goes with a step of stride 2, which does no harm.
INLINE void run_network(local Entry* entries, uint slots, uint first_block, uint last_block) {
  for (uint block = first_block; block <= last_block; block *= 2) {
    for (uint next = min(block, (uint)TILE_SIZE) / 2; next; next /= 4) {
      const uint stride = max(next, 2u);
      make_two_steps(entries, slots, stride, 2 * stride == block ? block - 1 : stride);
      GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
    }
  }
}

// ---- Into a tile and out of it

// Each loop that reads is apart from the one that uses what it read, so that the reads overlap.
#define FOR_EACH_SLOT(i, slot, tile)                    \
  _Pragma("unroll 4") for (uint i = 0, slot = LOCAL_ID; \
                           i < ITEMS_PER_WORK_ITEM && slot < tile.slots; ++i, slot += GROUP_SIZE)

// A sort of several steps takes its items from a copy, since the source may be the destination.
typedef struct {
  global Entry* entries;
  Arrays copy;
  global const Index* labels;
} Saved;

INLINE Entry entry_of(Index origin, Key key, Index label) {
#if LABELLED
  return (Entry){origin, key, label};
#else
  return (Entry){origin, key};
#endif
}

#define PADDING_ENTRY entry_of(PADDING, KEY_MAX, PADDING)

INLINE void load_items(local Entry* entries, const Sort* sort, Rows rows, Tile tile, Saved saved,
                       bool copies) {
  Item items[ITEMS_PER_WORK_ITEM];
  FOR_EACH_SLOT(i, slot, tile) {
    const Index position = position_of(rows, tile, slot);
    if (position != PADDING) items[i] = sort->source.items[position];
  }
  FOR_EACH_SLOT(i, slot, tile) {
    const Index position = position_of(rows, tile, slot);
    if (position == PADDING) {
      entries[shelf(slot)] = PADDING_ENTRY;
      continue;
    }
    entries[shelf(slot)] =
        entry_of(position, key_of(items[i], sort->map), LABELLED ? saved.labels[position] : 0);
    if (!copies) continue;
    saved.copy.items[position] = items[i];
    if (PAYLOAD_BITS) saved.copy.payloads[position] = source_payload(sort, position);
  }
}

INLINE void load_entries(local Entry* entries, Rows rows, Tile tile, Saved saved) {
  FOR_EACH_SLOT(i, slot, tile) {
    const Index position = position_of(rows, tile, slot);
    entries[shelf(slot)] = position == PADDING ? PADDING_ENTRY : saved.entries[position];
  }
}

INLINE void store_entries(local const Entry* entries, Rows rows, Tile tile, Saved saved) {
  FOR_EACH_SLOT(i, slot, tile) {
    const Index position = position_of(rows, tile, slot);
    if (position != PADDING) saved.entries[position] = entries[shelf(slot)];
  }
}

// Every work-item must call it. It moves nothing for a tile with no slots.
INLINE void store_items(local const Entry* entries, const Sort* sort, Rows rows, Tile tile,
                        Arrays origins) {
  Item items[ITEMS_PER_WORK_ITEM];
  Payload payloads[ITEMS_PER_WORK_ITEM];
  FOR_EACH_SLOT(i, slot, tile) {
    const Index origin = entries[shelf(slot)].origin;
    if (origin == PADDING) continue;
    items[i] = origins.items[origin];
    if (PAYLOAD_BITS) payloads[i] = sort->payload_is_position ? origin : origins.payloads[origin];
  }
  GROUP_BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  FOR_EACH_SLOT(i, slot, tile) {
    const Index position = position_of(rows, tile, slot);
    if (position == PADDING) continue;
    sort->destination.items[position] = items[i];
    if (PAYLOAD_BITS) sort->destination.payloads[position] = payloads[i];
  }
}

// Stands for a branch, since a choice of loops just before a barrier crashes PoCL 5's compiler.
INLINE Tile only_if(bool wanted, Tile tile) {
  tile.slots *= wanted;
  return tile;
}

KERNEL bitonic_local(SORT_PARAMETERS, struct BitonicConstants stage) {
  local Entry entries[TILE_SIZE];
  BEGIN_KERNEL();
  const Sort sort = OPEN_SORT(stage.sort);
  const Rows rows = rows_of(&sort);
  global uchar* scratch = OPEN(uchar, scratch);
  const Saved saved = {(global Entry*)scratch,
                       {(global Item*)(scratch + stage.copy_offset),
                        (global Payload*)(scratch + stage.copy_payloads_offset)},
                       (global const Index*)(scratch + stage.labels_offset)};
  const uint merged = rows.size > stage.block / 2 ? 2 * TILE_SIZE : 0;

  for (Index number = get_group_id(0); number < rows.tile_count; number += get_num_groups(0)) {
    const Tile tile = tile_at(rows, number);
    load_items(entries, &sort, rows, only_if(stage.first, tile), saved, !stage.last);
    load_entries(entries, rows, only_if(!stage.first, tile), saved);
    GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
    run_network(entries, tile.slots, stage.first ? 2 : 2 * TILE_SIZE,
                stage.first ? 1 << rows.slot_bits : merged);
    store_entries(entries, rows, only_if(!stage.last, tile), saved);
    store_items(entries, &sort, rows, only_if(stage.last, tile),
                stage.first ? sort.source : saved.copy);
  }
}

KERNEL bitonic_global(SORT_PARAMETERS, struct BitonicConstants stage) {
  BEGIN_KERNEL();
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
      Entry a = row[low], b = row[high];
      order_entries(&a, &b);
      row[low] = a;
      row[high] = b;
    }
  }
}
