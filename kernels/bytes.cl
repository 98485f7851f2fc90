// Bytes at any alignment, and at scattered places.
#include "extent.cl"

typedef global const uchar* Bytes;

#if defined(__x86_64__) || defined(__aarch64__)
// These processors take any alignment. PoCL's vstore would go byte by byte, and its prefetch does
// nothing.
#define ALIGNMENT_MATTERS 0
#define PACKED(Type)                          \
  struct __attribute__((packed, may_alias)) { \
    Type value;                               \
  }
#define LOAD_BYTES(Type, size, from) (((global const PACKED(Type)*)(from))->value)
#define STORE_BYTES(Type, size, to, bits) (((global PACKED(Type)*)(to))->value = (bits))
INLINE void will_read(Bytes bytes) { __builtin_prefetch((const void*)(size_t)bytes); }
#else
#define ALIGNMENT_MATTERS 1
#define LOAD_BYTES(Type, size, from) as_##Type(vload##size(0, from))
#define STORE_BYTES(Type, size, to, bits) vstore##size(as_uchar##size(bits), 0, to)
INLINE void will_read(Bytes bytes) {}
#endif

INLINE uint load_4_bytes(Bytes bytes) {
  if (ALIGNMENT_MATTERS && (size_t)bytes % 4 == 0) return *(global const uint*)bytes;
  return LOAD_BYTES(uint, 4, bytes);
}

INLINE ulong load_8_bytes(Bytes bytes) {
  if (!ALIGNMENT_MATTERS) return LOAD_BYTES(ulong, 8, bytes);
  if ((size_t)bytes % 8 == 0) return *(global const ulong*)bytes;
  return upsample(load_4_bytes(bytes + 4), load_4_bytes(bytes));
}

// Reads 1 to 8 bytes, the first as the least significant. The pieces may overlap.
INLINE ulong load_bytes(Bytes bytes, uint size) {
  if (size == 8) return load_8_bytes(bytes);
  if (size == 4) return load_4_bytes(bytes);
  if (size > 4)
    return load_4_bytes(bytes) | (ulong)load_4_bytes(bytes + size - 4) << 8 * (size - 4);
  return bytes[0] | bytes[size / 2] << 8 * (size / 2) | bytes[size - 1] << 8 * (size - 1);
}

INLINE ulong reverse_bytes(ulong value) { return as_ulong(as_uchar8(value).s76543210); }
