// Items, payloads, and the map from an item to the unsigned key that orders it.
// Parameters: ITEM_BITS, KEY_BITS, FLOAT_KEY, PAYLOAD_BITS, STABLE.
#include "extent.cl"

#if ITEM_BITS == 8
typedef uchar Item;
#elif ITEM_BITS == 16
typedef ushort Item;
#elif ITEM_BITS == 32
typedef uint Item;
#elif ITEM_BITS == 64
typedef ulong Item;
#else
#error "ITEM_BITS must be 8, 16, 32 or 64"
#endif

#if KEY_BITS == 32
typedef uint Key;
#elif KEY_BITS == 64
typedef ulong Key;
#else
#error "KEY_BITS must be 32 or 64"
#endif

#if PAYLOAD_BITS == 64
typedef ulong Payload;
#else
typedef uint Payload;
#endif

#define KEY_MAX ((Key)-1)

INLINE Key key_of(Item item, struct KeyMap map) {
  Key key = ITEM_BITS > KEY_BITS ? item >> map.shift : item;
  if (!FLOAT_KEY) return (key ^ (Key)map.flip) & (Key)map.mask;
  // Negative floats order by falling magnitude. A choice here would become a branch on a CPU.
  const Key sign = key & (Key)map.sign;
  key ^= sign - (sign != 0);
  key = ((key ^ (Key)map.flip) - (Key)map.rotation) & (Key)map.mask;
  if (!STABLE) return key;
  return key == (Key)map.low_zero ? (Key)map.high_zero : min(key, (Key)map.last);
}
