// The one primitive under every request: a stable sort of items by an unsigned key, with an
// optional payload, over segments. Each algorithm and shape plans it in a file of its own.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "abi.h"
#include "plan/plan.hpp"
#include "plan/target.hpp"

namespace clsort::planning {

// What a program is compiled for.
struct Layout {
  unsigned item_bits = 32;  // 8, 16, 32 or 64
  unsigned key_bits = 32;   // 32 or 64; 32 for a 32-bit key in a 64-bit item
  bool float_key = false;
  unsigned payload_bits = 0;  // 0, 32 or 64
  bool stable = false;        // false only where items that tie are identical, with no payload
  unsigned index_bits = 32;   // 32 only for at most 2^31 items and segments
};

struct Primitive {
  Layout layout;
  abi::KeyMap map{};
  BufferRef items_in{}, items_out{};
  BufferRef payloads_in{};  // with none, each item's payload is its position
  BufferRef payloads_out{};
  std::uint64_t max_count = 0;
  abi::SegmentKind segment_kind = abi::SEGMENTS_WHOLE;
  std::uint64_t segment_size = 0;  // of equal segments; at most max_count
  std::uint64_t max_segments = 1;
  BufferRef spans{};          // of listed segments
  std::uint64_t scratch = 0;  // where in the plan's scratch its own starts

  [[nodiscard]] std::uint64_t longest_segment() const {
    return segment_kind == abi::SEGMENTS_EQUAL ? segment_size : max_count;
  }

  [[nodiscard]] abi::SortConstants constants() const {
    return {map, segment_size, segment_kind, payloads_in.role == Role::none ? 1U : 0U};
  }

  [[nodiscard]] Program program(std::string file) const {
    return {std::move(file),
            {{"ITEM_BITS", layout.item_bits},
             {"KEY_BITS", layout.key_bits},
             {"FLOAT_KEY", layout.float_key},
             {"PAYLOAD_BITS", layout.payload_bits},
             {"STABLE", layout.stable},
             {"INDEX_BITS", layout.index_bits}}};
  }

  // For SORT_PARAMETERS in kernels/sort.cl.
  [[nodiscard]] std::vector<BufferRef> buffers() const {
    return {items_in, payloads_in, items_out, payloads_out, spans, {Role::scratch, 0, scratch}};
  }
};

// Each returns steps that are right for any keys and any count up to the largest. The scratch size
// is the primitive's own.
Plan plan_bitonic(const Primitive& sort, const Target& target);
Plan plan_gpu_radix(const Primitive& sort, const Target& target);
Plan plan_cpu_radix(const Primitive& sort, const Target& target);

// For many bare keys of few bits.
bool suits_tally(const Primitive& sort, const Target& target);
Plan plan_tally(const Primitive& sort, const Target& target, std::uint64_t group_size);

}  // namespace clsort::planning
