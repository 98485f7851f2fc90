// Items, their keys and their payloads, LANES at a time.
// Parameters: those of keys.cl and vectors.cl.
#include "cpu/keep.cl"
#include "sort.cl"

#define Items VECTOR_OF(ITEM_BITS)
#define Keys VECTOR_OF(KEY_BITS)
#define Payloads VECTOR_OF(PAYLOAD_BITS)
#define Indices VECTOR_OF(INDEX_BITS)

// key_of, on every lane.
INLINE Keys keys_of(Items items, struct KeyMap map) {
  Keys keys = CONVERT(Keys, ITEM_BITS > KEY_BITS ? items >> (Item)map.shift : items);
  if (!FLOAT_KEY) return (keys ^ (Key)map.flip) & (Key)map.mask;
  keys = (keys & (Key)map.sign) != 0 ? keys ^ (Key)(map.sign - 1) : keys;
  keys = ((keys ^ (Key)map.flip) - (Key)map.rotation) & (Key)map.mask;
  if (!STABLE) return keys;
  return keys == (Key)map.low_zero ? (Keys)((Key)map.high_zero) : min(keys, (Keys)((Key)map.last));
}

// The inverse of keys_of, where an item is all key and no two items share one.
INLINE Items items_of(Keys keys, struct KeyMap map) {
  if (FLOAT_KEY) keys += (Key)map.rotation;
  keys ^= (Key)map.flip;
  if (FLOAT_KEY) keys = (keys & (Key)map.sign) != 0 ? keys ^ (Key)(map.sign - 1) : keys;
  return CONVERT(Items, keys);
}

typedef struct {
  Key low, high;
} Range;

INLINE Range range_of_lanes(Keys lows, Keys highs) {
#if LANES == 16
  lows.lo = min(lows.lo, lows.hi), highs.lo = max(highs.lo, highs.hi);
#endif
  lows.s0123 = min(lows.s0123, lows.s4567), highs.s0123 = max(highs.s0123, highs.s4567);
  lows.s01 = min(lows.s01, lows.s23), highs.s01 = max(highs.s01, highs.s23);
  return (Range){min(lows.s0, lows.s1), max(highs.s0, highs.s1)};
}

// An entry is an item with its payload beside it, so that one access moves both.
#if PAYLOAD_BITS == 0
typedef Item Entry;
#elif ITEM_BITS == 64 || PAYLOAD_BITS == 64
typedef ulong2 Entry;
typedef ulong Half;
#define Halves VECTOR_OF(64)
#else
typedef ulong Entry;
typedef uint Half;
#define Halves VECTOR_OF(32)
#endif

typedef struct {
  Items items;
  Payloads payloads;
} Entries;

INLINE void store_entries(local Entry* to, Entries some) {
#if PAYLOAD_BITS == 0
  STORE(local, Items, to, some.items);
#else
  const Halves first = CONVERT(Halves, some.items), second = CONVERT(Halves, some.payloads);
  STORE(local, Halves, (local Half*)to, ZIP_LOW(Halves, first, second));
  STORE(local, Halves, (local Half*)to + LANES, ZIP_HIGH(Halves, first, second));
#endif
}

INLINE Entries load_entries(local const Entry* from) {
#if PAYLOAD_BITS == 0
  return (Entries){LOAD(local, Items, from)};
#else
  const Halves low = LOAD(local, Halves, (local const Half*)from);
  const Halves high = LOAD(local, Halves, (local const Half*)from + LANES);
  return (Entries){CONVERT(Items, (Halves)(low.even, high.even)),
                   CONVERT(Payloads, (Halves)(low.odd, high.odd))};
#endif
}

INLINE void write_entries(Arrays to, size_t i, Entries some) {
  STORE(global, Items, to.items + i, some.items);
  if (PAYLOAD_BITS) STORE(global, Payloads, to.payloads + i, some.payloads);
}

INLINE void fill(global Item* items, size_t i, size_t end, Item item) {
  PLAIN_LOOP for (; i + LANES <= end; i += LANES) STORE(global, Items, items + i, (Items)(item));
  PLAIN_LOOP for (; i < end; ++i) items[i] = item;
}

INLINE void store_entry(local Entry* to, Item item, Payload payload) {
#if PAYLOAD_BITS == 0
  *to = item;
#else
  ((local Half*)to)[0] = item;
  ((local Half*)to)[1] = payload;
#endif
}

INLINE void write_entry(Arrays to, size_t i, local const Entry* entry) {
#if PAYLOAD_BITS == 0
  to.items[i] = *entry;
#else
  to.items[i] = ((local const Half*)entry)[0];
  to.payloads[i] = ((local const Half*)entry)[1];
#endif
}

DEFINE_KEEP(keep_entries, local, Entry)

#define FOR_CACHE_LINES(ASK, arrays, i)           \
  ASK(arrays.items + i);                          \
  if (ITEM_BITS == 64) ASK(arrays.items + i + 8); \
  if (PAYLOAD_BITS) ASK(arrays.payloads + i);     \
  if (PAYLOAD_BITS == 64) ASK(arrays.payloads + i + 8)

// Of 16 items: to be read, and to be written.
INLINE void prefetch_items(Arrays arrays, size_t i) { FOR_CACHE_LINES(PREFETCH, arrays, i); }
INLINE void claim_items(Arrays arrays, size_t i) { FOR_CACHE_LINES(CLAIM, arrays, i); }
