// A copy for memory that a device reads next. The bus takes lines from a core's own cache at less
// than half its speed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace clsort::runtime {

inline void copy_past_cache(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::size_t done = 0;
#ifdef __SSE2__
  done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % sizeof(__m128i));
  std::memcpy(to, from, done);
#pragma GCC unroll 4
  for (__m128i vector; done + sizeof vector <= bytes; done += sizeof vector) {
    std::memcpy(&vector, from + done, sizeof vector);
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done), vector);
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

}  // namespace clsort::runtime
