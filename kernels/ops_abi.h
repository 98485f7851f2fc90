// The constants of the kernels that both shapes share. Compiles as C++ and as OpenCL C.
#ifndef CLSORT_KERNELS_OPS_ABI_H
#define CLSORT_KERNELS_OPS_ABI_H

#include "key_map.h"

#ifndef __OPENCL_VERSION__
namespace clsort::abi {
#endif
// NOLINTBEGIN(modernize-avoid-c-arrays): OpenCL C has no others.

struct BitonicConstants {
  struct SortConstants sort;
  u64 block;   // the length of the sorted blocks that this step helps to make
  u64 stride;  // global steps: how far apart the two items of a pair lie
  u64 copy_offset, copy_payloads_offset, labels_offset;  // in the scratch, after the entries
  u32 first, last;                                       // among the sort's steps
};

// NOLINTEND(modernize-avoid-c-arrays)
#ifndef __OPENCL_VERSION__
}  // namespace clsort::abi
#endif

#endif
