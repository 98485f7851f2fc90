// How a number orders, and the KeyMap that gives that order. Compiles as C++ and as OpenCL C.
#ifndef CLSORT_KERNELS_KEY_MAP_H
#define CLSORT_KERNELS_KEY_MAP_H

#include "abi.h"

#ifndef __OPENCL_VERSION__
namespace clsort::abi {
#endif

enum OrderFlag {
  ORDER_SIGNED = 1,
  ORDER_DESCENDING = 2,
  ORDER_NANS_LAST = 4,  // else floats are in IEEE totalOrder
  ORDER_TIES = 8        // the two zeros tie, and so do all NaNs
};

struct KeyOrder {
  u8 low_bit;
  u8 bits;           // 1 to 64
  u8 fraction_bits;  // 0 for integers
  u8 flags;          // OrderFlag
};

static inline struct KeyMap key_map(struct KeyOrder order) {
  const u64 unit = (u64)1 << order.low_bit;
  const u64 top = unit << (order.bits - 1);
  const u64 mask = top - unit + top;
  const u64 flip =
      (order.flags & ORDER_SIGNED ? top : 0) ^ (order.flags & ORDER_DESCENDING ? mask : 0);
  // In totalOrder so many NaNs lie at each end.
  const u64 nans = order.flags & ORDER_NANS_LAST ? (unit << order.fraction_bits) - unit : 0;
  struct KeyMap map = {flip, mask, order.fraction_bits ? top : 0, nans, mask, 0, 0, 0, 0};
  if (order.flags & ORDER_TIES) {
    map.last = mask - 2 * nans + unit;
    map.high_zero = top - nans;
    map.low_zero = map.high_zero - unit;
  }
  return map;
}

#ifndef __OPENCL_VERSION__
}  // namespace clsort::abi
#endif

#endif
