// Closes up the chosen ones among LANES things.
#include "cpu/vectors.cl"

#if HAS_AVX512
INLINE Words chosen_first(Words some, uint bits) {
  return as_uint16(__builtin_ia32_compresssi512_mask(as_int16(some), as_int16(some), bits));
}

// Repeats each bit `width` times.
INLINE uint widened(uint bits, uint width) {
  const uint ones = (1 << width) - 1;
  return width == 1 ? bits : __builtin_ia32_pdep_si(bits, ALL_LANES / ones) * ones;
}
#elif HAS_AVX2
// For each choice of lanes, their numbers, four bits to each.
#define NUMBER(bits, lane) \
  (((bits) >> lane & 1) * lane << 4 * __builtin_popcount((bits) & ((1 << lane) - 1)))
#define NUMBERS(bits)                                                                             \
  (NUMBER(bits, 1u) | NUMBER(bits, 2u) | NUMBER(bits, 3u) | NUMBER(bits, 4u) | NUMBER(bits, 5u) | \
   NUMBER(bits, 6u) | NUMBER(bits, 7u))
#define NUMBERS_4(i) NUMBERS(i), NUMBERS(i + 1), NUMBERS(i + 2), NUMBERS(i + 3)
#define NUMBERS_16(i) NUMBERS_4(i), NUMBERS_4(i + 4), NUMBERS_4(i + 8), NUMBERS_4(i + 12)
#define NUMBERS_64(i) NUMBERS_16(i), NUMBERS_16(i + 16), NUMBERS_16(i + 32), NUMBERS_16(i + 48)
constant uint chosen_lanes[] = {NUMBERS_64(0), NUMBERS_64(64), NUMBERS_64(128), NUMBERS_64(192)};

INLINE Words chosen_first(Words some, uint bits) {
  const Words lanes = (Words)(chosen_lanes[bits]) >> 4 * LANE_NUMBERS;
  return as_uint8(__builtin_ia32_permvarsi256(as_int8(some), as_int8(lanes)));
}

// Some cores with AVX2 are very slow to deposit bits.
INLINE uint widened(uint bits, uint width) {
  return width == 1 ? bits : lane_bits(AS(Flags, (Words)(bits) << (31 - LANE_NUMBERS / width)) < 0);
}
#endif

#if HAS_AVX512 || HAS_AVX2
#define KEEP_BY_VECTORS(space, Type)                                              \
  if (sizeof(Type) >= sizeof(uint)) {                                             \
    const uint width = (sizeof(Type) + 3) / sizeof(uint);                         \
    space uint* words = (space uint*)to;                                          \
    _Pragma("unroll") for (uint i = 0; i < width; ++i) {                          \
      const uint chosen = widened(bits >> i * LANES / width, width);              \
      const Words some = LOAD(space, Words, (space const uint*)from + i * LANES); \
      STORE(space, Words, words, chosen_first(some, chosen));                     \
      words += popcount(chosen);                                                  \
    }                                                                             \
    return popcount(bits);                                                        \
  }
#else
#define KEEP_BY_VECTORS(space, Type)
#endif

// Defines a function that copies those of LANES things whose bit is set, and returns their number.
// It works in place, and may spoil the places after them.
#define DEFINE_KEEP(name, space, Type)                                  \
  INLINE uint name(space Type* to, space const Type* from, uint bits) { \
    KEEP_BY_VECTORS(space, Type);                                       \
    _Pragma("unroll") for (uint i = 0; i < LANES; ++i) {                \
      *to = from[i];                                                    \
      to += bits >> i & 1;                                              \
    }                                                                   \
    return popcount(bits);                                              \
  }
