// What to sort by, and how items are laid out. Include <clsort/clsort.hpp>.
#ifndef CLSORT_REQUEST_HPP
#define CLSORT_REQUEST_HPP

#include <clsort/clsort.h>

#include <algorithm>
#include <clsort/context.hpp>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace clsort {

using type = clsort_type;
inline constexpr type uint8 = CLSORT_UINT8, uint16 = CLSORT_UINT16, uint32 = CLSORT_UINT32,
                      uint64 = CLSORT_UINT64, uint128 = CLSORT_UINT128;
inline constexpr type int8 = CLSORT_INT8, int16 = CLSORT_INT16, int32 = CLSORT_INT32,
                      int64 = CLSORT_INT64;
inline constexpr type float16 = CLSORT_FLOAT16, bfloat16 = CLSORT_BFLOAT16,
                      float32 = CLSORT_FLOAT32, float64 = CLSORT_FLOAT64;
inline constexpr type bytes = CLSORT_BYTES;

enum class operation {
  sort = CLSORT_SORT,
  argsort = CLSORT_ARGSORT,
  gather = CLSORT_GATHER,
  search_left = CLSORT_SEARCH_LEFT,
  search_right = CLSORT_SEARCH_RIGHT
};

enum class algorithm { automatic = CLSORT_AUTO, bitonic = CLSORT_BITONIC, radix = CLSORT_RADIX };

struct key {
  clsort::type type{};
  std::size_t offset = 0;
  std::size_t length = 0;  // for clsort::bytes
  bool descending = false;
  bool total_order = false;
  bool big_endian = false;
  std::size_t array = 0;  // 0 is the array of keys; 1 is the first payload
};

inline std::size_t size_of(const key& field) {
  return field.type == bytes ? field.length : clsort_type_size(field.type);
}

// A type, one key, or several with the most significant first.
struct key_list : std::vector<key> {
  key_list() = default;
  key_list(type only) : vector{key{only}} {}
  key_list(const key& only) : vector{only} {}
  key_list(std::initializer_list<key> keys) : vector(keys) {}
  key_list(std::vector<key> keys) : vector(std::move(keys)) {}
};

// Bits [begin, end). A plain number means so many low bits.
struct bit_range {
  constexpr bit_range(std::uint32_t low_bits) : end(low_bits) {}
  constexpr bit_range(std::uint32_t from, std::uint32_t to) : begin(from), end(to) {}
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

// One array holds the keys, bare or inside records, and any number of payload arrays follow it.
struct request {
  clsort::operation operation = clsort::operation::sort;
  key_list key{};
  std::optional<bit_range> bits{};
  bool descending = false;              // reverses every key's direction
  std::size_t record_size = 0;          // by default, up to the end of the last key in it
  std::vector<std::size_t> payloads{};  // bytes per item
  std::uint64_t segment_size = 0;
  std::size_t offset_size = 8;
  std::size_t index_size = 8;
  bool one_based = false;  // the indices and the inverse of a sort or an argsort count from 1
  std::uint64_t key_limit = 0;
  clsort::algorithm algorithm = clsort::algorithm::automatic;
  // For plans; clsort::run sees these from its data.
  bool with_indices = false;
  bool with_inverse = false;
  bool with_starts = false;
  bool caller_scratch = false;
  std::uint64_t max_count = 0;
  std::uint64_t max_segments = 0;
};

namespace detail {

constexpr std::uint32_t flag(bool set, std::uint32_t bit) { return set ? bit : 0; }

// A request as C has it, with the lists that it points to.
class c_request {
 public:
  explicit c_request(const request& from) : item_sizes_{from.record_size} {
    for (const key& field : from.key) {
      keys_.push_back({field.type,
                       flag(field.descending != from.descending, CLSORT_DESCENDING) |
                           flag(field.total_order, CLSORT_TOTAL_ORDER) |
                           flag(field.big_endian, CLSORT_BIG_ENDIAN),
                       field.offset, field.length, field.array});
      if (from.record_size == 0 && field.array == 0) {
        item_sizes_[0] = std::max(item_sizes_[0], field.offset + size_of(field));
      }
    }
    item_sizes_.insert(item_sizes_.end(), from.payloads.begin(), from.payloads.end());
    raw_.operation = static_cast<clsort_operation>(from.operation);
    raw_.flags =
        flag(from.bits.has_value(), CLSORT_BIT_RANGE) |
        flag(from.with_indices, CLSORT_WITH_INDICES) |
        flag(from.with_inverse, CLSORT_WITH_INVERSE) | flag(from.with_starts, CLSORT_WITH_STARTS) |
        flag(from.caller_scratch, CLSORT_CALLER_SCRATCH) | flag(from.one_based, CLSORT_ONE_BASED);
    raw_.keys = keys_.data();
    raw_.key_count = keys_.size();
    raw_.item_sizes = item_sizes_.data();
    raw_.array_count = item_sizes_.size();
    raw_.bits_begin = from.bits.value_or(0).begin;
    raw_.bits_end = from.bits.value_or(0).end;
    raw_.segment_size = from.segment_size;
    raw_.offset_size = from.offset_size;
    raw_.index_size = from.index_size;
    raw_.key_limit = from.key_limit;
    raw_.algorithm = static_cast<clsort_algorithm>(from.algorithm);
    raw_.max_count = from.max_count;
    raw_.max_segments = from.max_segments;
  }
  c_request(const c_request&) = delete;
  c_request& operator=(const c_request&) = delete;

  [[nodiscard]] const clsort_request* get() const noexcept { return &raw_; }

 private:
  std::vector<clsort_key> keys_;
  std::vector<std::size_t> item_sizes_;
  clsort_request raw_ = descriptor<clsort_request>();
};

// The arrays of one call as C has them. An array that the operation only reads has no destination.
template <class RawArray, class Array>
std::vector<RawArray> c_arrays(const request& asked, const Array& keys,
                               const std::vector<Array>& payloads) {
  if (payloads.size() != asked.payloads.size()) {
    throw error(CLSORT_INVALID_ARGUMENT, "payloads: " + std::to_string(payloads.size()) +
                                             " given, but the request has " +
                                             std::to_string(asked.payloads.size()));
  }
  const bool moves = asked.operation == operation::sort || asked.operation == operation::gather;
  std::vector<RawArray> arrays;
  arrays.reserve(payloads.size() + 1);
  for (std::size_t i = 0; i <= payloads.size(); ++i) {
    const Array& array = i == 0 ? keys : payloads[i - 1];
    arrays.push_back({array.source, array.destination});
    if (!moves) arrays.back().destination = {};
  }
  return arrays;
}

}  // namespace detail

// The steps that a plan for the request takes. Compiles nothing.
inline std::string explain(const context& ctx, const request& asked) {
  const char* text = nullptr;
  detail::check(clsort_explain(ctx.get(), detail::c_request(asked).get(), &text));
  return text;
}

inline std::uint64_t scratch_size(const context& ctx, const request& asked) {
  std::uint64_t size = 0;
  detail::check(clsort_scratch_size(ctx.get(), detail::c_request(asked).get(), &size));
  return size;
}

}  // namespace clsort

#endif
