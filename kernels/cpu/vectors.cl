// Vectors of LANES numbers. All that depends on the compiler or the processor is here or in
// keep.cl, each thing beside its portable form.
// Parameters: LANES (8 or 16), INTEL_CORE, and those of extent.cl.
#include "cpu/layout.h"
#include "extent.cl"

#if LANES == 16
#define LANE_NUMBERS ((Words)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define HALF_LANES 8
#define REVERSED sfedcba9876543210
#define INTERLEAVED s08192a3b4c5d6e7f
#define EVEN_QUADS s012389ab
#define ODD_QUADS s4567cdef
#define EVEN_PAIRS s014589cd
#define ODD_PAIRS s2367abef
#elif LANES == 8
#define LANE_NUMBERS ((Words)(0, 1, 2, 3, 4, 5, 6, 7))
#define HALF_LANES 4
#define REVERSED s76543210
#define INTERLEAVED s04152637
#define EVEN_QUADS s0123
#define ODD_QUADS s4567
#define EVEN_PAIRS s0145
#define ODD_PAIRS s2367
#else
#error "LANES must be 8 or 16"
#endif

#define ALL_LANES ((1u << LANES) - 1)

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define UNSIGNED_0 uint
#define UNSIGNED_8 uchar
#define UNSIGNED_16 ushort
#define UNSIGNED_32 uint
#define UNSIGNED_64 ulong
#define VECTOR_OF(bits) JOIN(JOIN(UNSIGNED_, bits), LANES)

#define Words VECTOR_OF(32)
#define Flags JOIN(int, LANES)

#define AS(Type, value) JOIN(as_, Type)(value)
#define ALIGNED __attribute__((aligned(64)))

#define ZIP_LOW(Type, a, b) ((Type)((a).lo, (b).lo)).INTERLEAVED
#define ZIP_HIGH(Type, a, b) ((Type)((a).hi, (b).hi)).INTERLEAVED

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
#define PREFETCH(from) __builtin_prefetch((const void*)(size_t)(from), 0, 2)
#define PREFETCH_NEAR(from) __builtin_prefetch((const void*)(size_t)(from), 0, 3)
#define CLAIM(to) __builtin_prefetch((const void*)(size_t)(to), 1, 3)
#define END_STREAMS() __atomic_thread_fence(__ATOMIC_SEQ_CST)
// Left alone, Clang unrolls and vectorises every loop, and takes thrice as long to compile.
#define PLAIN_LOOP _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define LOAD(space, Type, from) JOIN(vload, LANES)(0, from)
#define STORE(space, Type, to, value) JOIN(vstore, LANES)(value, 0, to)
#define CONVERT(Type, value) JOIN(convert_, Type)(value)
#define PREFETCH(from) prefetch(from, 1)
#define PREFETCH_NEAR(from)
#define CLAIM(to) prefetch(to, 1)
#define END_STREAMS() mem_fence(CLK_GLOBAL_MEM_FENCE)
#define PLAIN_LOOP _Pragma("unroll 1")
#endif

#ifdef __clang__
#define PICK(from, lanes) __builtin_shufflevector(from, lanes)
#define STREAM(Type, to, value) __builtin_nontemporal_store(value, (global Type*)(to))
#else
#define PICK(from, lanes) shuffle(from, lanes)
#define STREAM(Type, to, value) STORE(global, Type, to, value)
#endif

#define HAS_AVX512 0
#define HAS_AVX2 0
#if defined(__clang__) && defined(__AVX512DQ__) && LANES == 16
#undef HAS_AVX512
#define HAS_AVX512 1
#elif defined(__clang__) && defined(__AVX2__) && LANES == 8
#undef HAS_AVX2
#define HAS_AVX2 1
#endif

// One bit for each lane that is set.
INLINE uint lane_bits(Flags flags) {
#if HAS_AVX512
  return __builtin_ia32_cvtd2mask512(flags);
#elif HAS_AVX2
  return __builtin_ia32_movmskps256(as_float8(flags));
#else
  const Words bits = AS(Words, flags) & (Words)(1) << LANE_NUMBERS;
  const uint8 eight = LANES == 8 ? bits.s01234567 : bits.s01234567 | bits.REVERSED.s01234567;
  const uint4 four = eight.lo | eight.hi;
  return four.x | four.y | four.z | four.w;
#endif
}

// How many lanes are set in two vectors.
INLINE uint count_lanes(Flags a, Flags b) {
#if HAS_AVX2
  typedef char Chars __attribute__((vector_size(32)));
  return (uint)popcount(__builtin_ia32_pmovmskb256((Chars)__builtin_ia32_packssdw256(a, b))) / 2;
#else
  return popcount(lane_bits(a) | lane_bits(b) << LANES);
#endif
}

INLINE uint8 choose_16_halves(uint8 a, uint8 b, bool lesser) {
  const ushort16 x = as_ushort16(a), y = as_ushort16(b);
  return as_uint8(lesser ? min(x, y) : max(x, y));
}

// The lesser of each two 16-bit halves, or else the greater.
INLINE Words choose_halves(Words a, Words b, bool lesser) {
#if HAS_AVX512
  typedef ushort Shorts __attribute__((ext_vector_type(32)));
  const Shorts x = __builtin_astype(a, Shorts), y = __builtin_astype(b, Shorts);
  return __builtin_astype(lesser ? (x < y ? x : y) : (x < y ? y : x), Words);
#elif LANES == 16
  return (Words)(choose_16_halves(a.lo, b.lo, lesser), choose_16_halves(a.hi, b.hi, lesser));
#else
  return choose_16_halves(a, b, lesser);
#endif
}

// With `in_halves`, a word is two numbers.
INLINE Words lesser_of(Words a, Words b, bool in_halves) {
  return in_halves ? choose_halves(a, b, true) : min(a, b);
}

// Intel's cores find a 512-bit maximum on one port only, and logic on two.
INLINE Words greater_of(Words a, Words b, bool in_halves) {
#if HAS_AVX512 && INTEL_CORE
  enum { XOR_OF_THREE = 0x96 };
  return as_uint16(__builtin_ia32_pternlogd512_mask(
      as_int16(a), as_int16(b), as_int16(lesser_of(a, b, in_halves)), XOR_OF_THREE, 0xffff));
#else
  return in_halves ? choose_halves(a, b, false) : max(a, b);
#endif
}

// Each lane's entry among the LANES from `table`. Higher bits of `at` are ignored.
INLINE Words pick(const uint* table, Words at) {
#if HAS_AVX512
  return as_uint16(__builtin_ia32_permvarsi512(LOAD(private, int16, table), as_int16(at)));
#elif HAS_AVX2
  return as_uint8(__builtin_ia32_permvarsi256(LOAD(private, int8, table), as_int8(at)));
#else
  return PICK(LOAD(private, Words, table), at);
#endif
}

// Each lane's entry among `size`, at most PIECES. A shorter table needs room for LANES.
INLINE Words look_up(const uint* table, uint size, Words at) {
  if (size == 1) return table[0];
#if HAS_AVX512
  if (size > LANES) {
    return as_uint16(__builtin_ia32_vpermi2vard512(LOAD(private, int16, table), as_int16(at),
                                                   LOAD(private, int16, table + LANES)));
  }
#endif
  Words found = pick(table, at);
#pragma unroll
  for (int first = LANES; first < PIECES; first += LANES) {
    if (first < size) found = AS(Flags, at) >= first ? pick(table + first, at) : found;
  }
  return found;
}

INLINE uint bit_width(ulong value) { return 64 - clz(value); }

INLINE uint first_bit(ulong bits) { return 63 - clz(bits & -bits); }

// Loops over `size` items, at least LANES, end on a vector that overlaps the one before.
#define FOR_EACH_VECTOR(i, size)                                     \
  PLAIN_LOOP for (size_t i = 0, next = LANES; next < (size) + LANES; \
                  i = min(next, (size_t)(size) - LANES), next += LANES)
