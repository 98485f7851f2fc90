// Rearranges the bytes inside each item of 2, 4 or 8; src/plan/rearrange.hpp says what for.
// Parameters: INDEX_BITS, GROUP_SIZE, TILE_SIZE.
#include "ops_abi.h"
#include "spread.cl"

#define DEFINE_REARRANGE(Item)                                                          \
  INLINE void rearrange_##Item(global const void* from, global void* to, Extent extent, \
                               struct Rearrangement how) {                              \
    FOR_EACH(i, extent.begin, extent.end, TILE_SIZE) {                                  \
      const Item item = ((global const Item*)from)[i];                                  \
      Item moved = how.flip;                                                            \
      _Pragma("unroll") for (uint byte = 0; byte < sizeof(Item); ++byte) {              \
        moved ^= (item >> 8 * how.origins[byte] & 255) << 8 * byte;                     \
      }                                                                                 \
      ((global Item*)to)[i] = moved;                                                    \
    }                                                                                   \
  }

DEFINE_REARRANGE(ushort)
DEFINE_REARRANGE(uint)
DEFINE_REARRANGE(ulong)

INLINE void rearrange_items(global const void* from, global void* to, Extent extent,
                            struct Rearrangement how) {
  if (how.item_size == 2) rearrange_ushort(from, to, extent, how);
  if (how.item_size == 4) rearrange_uint(from, to, extent, how);
  if (how.item_size == 8) rearrange_ulong(from, to, extent, how);
}

KERNEL rearrange(EXTENT_PARAMETERS, BUFFER(from), BUFFER(to), struct Rearrangement how) {
  BEGIN_KERNEL();
  const Extent extent = OPEN_EXTENT();
  global uchar *from = OPEN(uchar, from), *to = OPEN(uchar, to);
  // A CPU's compiler uses vectors only where it knows that the two are the same, or apart.
  if (GROUP_SIZE == 1 && from == to) {
    rearrange_items(to, to, extent, how);
  } else {
    rearrange_items(from, to, extent, how);
  }
}
