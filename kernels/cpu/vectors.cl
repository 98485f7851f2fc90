// Items, keys and payloads, LANES at a time. All that depends on the compiler is here.
// Parameters: LANES (8 or 16), and those of keys.cl.
#include "cpu/layout.h"
#include "sort.cl"

#if LANES == 16
#define LANE_NUMBERS ((Words)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define REVERSED sfedcba9876543210
#elif LANES == 8
#define LANE_NUMBERS ((Words)(0, 1, 2, 3, 4, 5, 6, 7))
#define REVERSED s76543210
#else
#error "LANES must be 8 or 16"
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define UNSIGNED_0 uint
#define UNSIGNED_8 uchar
#define UNSIGNED_16 ushort
#define UNSIGNED_32 uint
#define UNSIGNED_64 ulong
#define VECTOR_OF(bits) JOIN(JOIN(UNSIGNED_, bits), LANES)

#define Items VECTOR_OF(ITEM_BITS)
#define Keys VECTOR_OF(KEY_BITS)
#define Payloads VECTOR_OF(PAYLOAD_BITS)
#define Words VECTOR_OF(32)
#define Flags JOIN(int, LANES)

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
// PoCL's library would do these lane by lane.
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wpsabi"
#define UNALIGNED(Type)                       \
  struct __attribute__((packed, may_alias)) { \
    Type lanes;                               \
  }
#define LOAD(space, Type, from) (((space const UNALIGNED(Type)*)(from))->lanes)
#define STORE(space, Type, to, value) (((space UNALIGNED(Type)*)(to))->lanes = (value))
#define CONVERT(Type, value) __builtin_convertvector(value, Type)
#define STREAM(Type, to, value) __builtin_nontemporal_store(value, (global Type*)(to))
#define PREFETCH(from) __builtin_prefetch((const void*)(size_t)(from), 0, 2)
#define END_STREAMS() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#else
#define LOAD(space, Type, from) JOIN(vload, LANES)(0, from)
#define STORE(space, Type, to, value) JOIN(vstore, LANES)(value, 0, to)
#define CONVERT(Type, value) JOIN(convert_, Type)(value)
#define STREAM(Type, to, value) STORE(global, Type, to, value)
#define PREFETCH(from)
#define END_STREAMS()
#endif

// One bit for each lane that is set.
INLINE uint lane_bits(Flags flags) {
#if defined(__clang__) && defined(__AVX512DQ__) && LANES == 16
  return __builtin_ia32_cvtd2mask512(flags);
#elif defined(__clang__) && defined(__AVX__) && LANES == 8
  return __builtin_ia32_movmskps256(as_float8(flags));
#else
  int lanes[LANES];
  STORE(private, Flags, lanes, flags);
  uint bits = 0;
  for (uint i = 0; i < LANES; ++i) bits |= lanes[i] & 1 << i;
  return bits;
#endif
}

INLINE Words look_up(global const uint* table, Words at) {
#if defined(__clang__) && defined(__AVX512F__) && LANES == 16
  return as_uint16(
      __builtin_ia32_gathersiv16si((int16)(0), (const void*)(size_t)table, as_int16(at), -1, 4));
#else
  uint lanes[LANES];
  STORE(private, Words, lanes, at);
#pragma unroll
  for (uint i = 0; i < LANES; ++i) lanes[i] = table[lanes[i]];
  return LOAD(private, Words, lanes);
#endif
}

// With fewer than LANES left, the last item fills the other lanes.
INLINE Items load_items(global const Item* from, Index left) {
  if (left >= LANES) return LOAD(global, Items, from);
  Item lanes[LANES];
  for (uint i = 0; i < LANES; ++i) lanes[i] = from[i < left ? i : left - 1];
  return LOAD(private, Items, lanes);
}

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

INLINE uint bit_width(ulong value) { return 64 - clz(value); }
