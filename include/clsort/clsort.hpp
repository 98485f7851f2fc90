// clsort for C++17, header-only over clsort.h, where each field's meaning is given in full.
//
//   clsort::context ctx;
//   clsort::sort(ctx, keys);
//   clsort::sort_by_key(ctx, keys, a, b);
//   auto order = clsort::argsort(ctx, keys);
#ifndef CLSORT_CLSORT_HPP
#define CLSORT_CLSORT_HPP

#include <clsort/context.hpp>  // error, context, devices, tune
#include <clsort/host.hpp>     // sort, sort_by_key, argsort, gather, searchsorted, run
#include <clsort/plan.hpp>     // plan, for device buffers
#include <clsort/request.hpp>  // types, keys and requests

#endif
