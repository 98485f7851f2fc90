// Sorting host arrays in one call. Include <clsort/clsort.hpp>.
#ifndef CLSORT_HOST_HPP
#define CLSORT_HOST_HPP

#include <clsort/clsort.h>

#include <clsort/context.hpp>
#include <clsort/request.hpp>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace clsort {

// ---- Any request, on untyped memory

// One pointer to work in place, or a source and a destination.
struct host_array {
  host_array() = default;
  host_array(void* in_place) : source(in_place), destination(in_place) {}
  host_array(const void* from, void* to = nullptr) : source(from), destination(to) {}
  const void* source = nullptr;
  void* destination = nullptr;
};

struct host_data {
  host_array keys;
  std::vector<host_array> payloads{};
  std::uint64_t count = 0;
  const void* offsets = nullptr;
  std::uint64_t segment_count = 0;
  void* indices = nullptr;
  void* inverse = nullptr;
  void* starts = nullptr;
  const void* queries = nullptr;
  std::uint64_t query_count = 0;
};

inline void run(const context& ctx, const request& asked, const host_data& data) {
  const auto arrays = detail::c_arrays<clsort_host_array>(asked, data.keys, data.payloads);
  auto raw = detail::descriptor<clsort_host_data>();
  raw.count = data.count;
  raw.arrays = arrays.data();
  raw.offsets = data.offsets;
  raw.segment_count = data.segment_count;
  raw.indices = data.indices;
  raw.inverse = data.inverse;
  raw.starts = data.starts;
  raw.queries = data.queries;
  raw.query_count = data.query_count;
  detail::check(clsort_run(ctx.get(), detail::c_request(asked).get(), &raw));
}

// ---- The usual requests, on contiguous ranges

namespace detail {

template <class Range>
using item_of =
    std::remove_cv_t<std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>>;

template <class Range>
constexpr std::size_t item_size() {
  static_assert(std::is_trivially_copyable_v<item_of<Range>>, "items are moved as bytes");
  return sizeof(item_of<Range>);
}

template <class Range>
constexpr std::size_t index_size() {
  static_assert(std::is_integral_v<item_of<Range>> && item_size<Range>() >= 4,
                "indices and offsets are 32- or 64-bit integers");
  return item_size<Range>();
}

}  // namespace detail

// The key type of a C++ number; empty for anything else.
template <class T>
constexpr std::optional<type> type_of() {
  if constexpr (std::is_same_v<T, float>) return float32;
  if constexpr (std::is_same_v<T, double>) return float64;
  if constexpr (std::is_integral_v<T>) {
    if (sizeof(T) == 1) return std::is_signed_v<T> ? int8 : uint8;
    if (sizeof(T) == 2) return std::is_signed_v<T> ? int16 : uint16;
    if (sizeof(T) == 4) return std::is_signed_v<T> ? int32 : uint32;
    if (sizeof(T) == 8) return std::is_signed_v<T> ? int64 : uint64;
  }
  return std::nullopt;
}

// A view of n + 1 ascending offsets, which bound n segments.
struct segment_offsets {
  segment_offsets() = default;
  template <class Range, class = detail::item_of<const Range>>
  segment_offsets(const Range& offsets)
      : data(std::data(offsets)),
        segment_count(std::size(offsets) - 1),
        offset_size(detail::index_size<const Range>()) {
    if (std::size(offsets) == 0) {
      throw error(CLSORT_INVALID_ARGUMENT, "segments: n segments need n + 1 offsets; none given");
    }
  }
  const void* data = nullptr;
  std::uint64_t segment_count = 0;
  std::size_t offset_size = 8;
};

struct options {
  key_list key{};  // by default the item itself, which must then be a number
  std::optional<bit_range> bits{};
  bool descending = false;
  std::uint64_t segment_size = 0;
  segment_offsets segments{};
  clsort::algorithm algorithm = clsort::algorithm::automatic;
};

namespace detail {

template <class Keys>
request request_for(operation what, const options& how) {
  request asked{what, how.key, how.bits, how.descending, item_size<Keys>()};
  if (constexpr auto own = type_of<item_of<Keys>>(); own && asked.key.empty()) asked.key = *own;
  asked.segment_size = how.segment_size;
  asked.offset_size = how.segments.offset_size;
  asked.algorithm = how.algorithm;
  return asked;
}

template <class Keys>
host_data data_for(Keys& keys, const options& how) {
  return {std::data(keys), {}, std::size(keys), how.segments.data, how.segments.segment_count};
}

inline void check_length(const char* name, std::size_t length, std::size_t count) {
  if (length == count) return;
  throw error(CLSORT_INVALID_ARGUMENT, std::string(name) + ": " + std::to_string(length) +
                                           " items, where " + std::to_string(count) +
                                           " are needed");
}

}  // namespace detail

// Sorts the keys in place, and every payload with them.
template <class Keys, class... Payloads, class = detail::item_of<Keys>>
void sort_by_key(const context& ctx, const options& how, Keys&& keys, Payloads&&... payloads) {
  (detail::check_length("payload", std::size(payloads), std::size(keys)), ...);
  request asked = detail::request_for<Keys>(operation::sort, how);
  asked.payloads = {detail::item_size<Payloads>()...};
  host_data data = detail::data_for(keys, how);
  data.keys = static_cast<void*>(std::data(keys));
  data.payloads = {host_array(static_cast<void*>(std::data(payloads)))...};
  run(ctx, asked, data);
}

template <class Keys, class... Payloads, class = detail::item_of<Keys>>
void sort_by_key(const context& ctx, Keys&& keys, Payloads&&... payloads) {
  sort_by_key(ctx, options{}, keys, payloads...);
}

template <class Keys>
void sort(const context& ctx, Keys&& keys, const options& how = {}) {
  sort_by_key(ctx, how, keys);
}

// The input position of each item in sorted order. Items outside all segments keep their place.
template <class Index = std::size_t, class Keys>
std::vector<Index> argsort(const context& ctx, const Keys& keys, const options& how = {}) {
  std::vector<Index> order(std::size(keys));
  if (how.segments.data != nullptr) {
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = static_cast<Index>(i);
  }
  request asked = detail::request_for<const Keys>(operation::argsort, how);
  asked.index_size = detail::index_size<decltype(order)>();
  host_data data = detail::data_for(keys, how);
  data.indices = order.data();
  run(ctx, asked, data);
  return order;
}

// Reorders each array in place, so that array[i] becomes array[order[i]].
template <class Indices, class First, class... Others>
void gather(const context& ctx, const Indices& order, First&& first, Others&&... others) {
  detail::check_length("array", std::size(first), std::size(order));
  (detail::check_length("array", std::size(others), std::size(order)), ...);
  request asked{operation::gather};
  asked.record_size = detail::item_size<First>();
  asked.payloads = {detail::item_size<Others>()...};
  asked.index_size = detail::index_size<const Indices>();
  host_data data{static_cast<void*>(std::data(first)),
                 {host_array(static_cast<void*>(std::data(others)))...},
                 std::size(order)};
  data.indices = const_cast<detail::item_of<const Indices>*>(std::data(order));  // only read
  run(ctx, asked, data);
}

enum class side { left, right };

// Where each query would go among the sorted items: before those that tie with it, or after them.
template <class Index = std::size_t, class Keys, class Queries>
std::vector<Index> searchsorted(const context& ctx, const Keys& sorted, const Queries& queries,
                                side ties = side::left, const options& how = {}) {
  static_assert(std::is_same_v<detail::item_of<const Keys>, detail::item_of<const Queries>>);
  std::vector<Index> places(std::size(queries));
  request asked = detail::request_for<const Keys>(
      ties == side::left ? operation::search_left : operation::search_right, how);
  asked.index_size = detail::index_size<decltype(places)>();
  host_data data = detail::data_for(sorted, how);
  data.indices = places.data();
  data.queries = std::data(queries);
  data.query_count = places.size();
  run(ctx, asked, data);
  return places;
}

}  // namespace clsort

#endif
