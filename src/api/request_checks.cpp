#include "api/request_checks.hpp"

#include <cstdint>
#include <limits>

#include "api/boundary.hpp"
#include "run/operands.hpp"

namespace clsort::api {
namespace {

using planning::Request;

constexpr std::uint32_t known_key_flags =
    CLSORT_DESCENDING | CLSORT_TOTAL_ORDER | CLSORT_BIG_ENDIAN;
constexpr std::uint32_t known_request_flags = CLSORT_BIT_RANGE | CLSORT_WITH_INDICES |
                                              CLSORT_WITH_INVERSE | CLSORT_WITH_STARTS |
                                              CLSORT_CALLER_SCRATCH | CLSORT_ONE_BASED;

bool is_unsigned(const clsort_key& key) { return key.type <= CLSORT_UINT128; }

void read_arrays(const clsort_request& given, Request& request) {
  if (given.array_count == 0 || given.array_count > CLSORT_MAX_ARRAYS) {
    refuse("array_count: {} is not from 1 to {}", given.array_count, CLSORT_MAX_ARRAYS);
  }
  if (run::is_search(request) && given.array_count != 1) {
    refuse("array_count: a search reads one array, not {}", given.array_count);
  }
  const std::size_t* sizes = &required(given.item_sizes, "item_sizes");
  request.item_sizes.assign(sizes, sizes + given.array_count);
  for (std::size_t i = 0; i < given.array_count; ++i) {
    if (sizes[i] == 0 || sizes[i] > CLSORT_MAX_ITEM_SIZE) {
      refuse("item_sizes[{}]: {} is not from 1 to {} bytes", i, sizes[i], CLSORT_MAX_ITEM_SIZE);
    }
  }
}

// Fills in the length.
clsort_key checked_key(const clsort_key& given, std::size_t i) {
  const auto type = number_of(given.type);
  if (type < CLSORT_UINT8 || type > CLSORT_BYTES) refuse("keys[{}].type: {} is no type", i, type);
  if ((given.flags & ~known_key_flags) != 0) {
    refuse("keys[{}].flags: {:#x} has unknown bits", i, given.flags);
  }
  clsort_key key = given;
  if (key.type != CLSORT_BYTES) key.length = clsort_type_size(key.type);
  if (key.length == 0) refuse("keys[{}].length: a key of bytes needs a length", i);
  if (given.length != 0 && given.length != key.length) {
    refuse("keys[{}].length: {}, but its type takes {} bytes", i, given.length, key.length);
  }
  return key;
}

void read_keys(const clsort_request& given, Request& request) {
  if (request.operation == CLSORT_GATHER) {
    if (given.key_count != 0) refuse("keys: a gather takes none");
    return;
  }
  if (given.key_count == 0) refuse("keys: none given; name the type, and in a record the offset");
  if (given.key_count > CLSORT_MAX_KEYS) {
    refuse("key_count: {} is above the limit of {}", given.key_count, CLSORT_MAX_KEYS);
  }
  const clsort_key* keys = &required(given.keys, "keys");
  std::size_t room = CLSORT_MAX_KEY_BYTES;
  for (std::size_t i = 0; i < given.key_count; ++i) {
    const clsort_key& key = request.keys.emplace_back(checked_key(keys[i], i));
    if (key.length > room) {
      refuse("keys: together they are longer than the limit of {} bytes", CLSORT_MAX_KEY_BYTES);
    }
    room -= key.length;
  }
}

void check_search_keys(const Request& request) {
  std::size_t count = 0;
  for (const clsort_key& key : request.keys) count += key.type == CLSORT_UINT128 ? 2 : 1;
  if (count <= CLSORT_MAX_SEARCH_KEYS) return;
  refuse("keys: a search takes at most {}, a 128-bit key counting as two, not {}",
         CLSORT_MAX_SEARCH_KEYS, count);
}

void check_key_places(const Request& request) {
  for (std::size_t i = 0; i < request.keys.size(); ++i) {
    const clsort_key& key = request.keys[i];
    if (key.array >= request.item_sizes.size()) {
      refuse("keys[{}].array: {}, with {} arrays", i, key.array, request.item_sizes.size());
    }
    const std::size_t item_size = request.item_sizes[key.array];
    if (key.length > item_size || key.offset > item_size - key.length) {
      refuse("keys[{}].offset: a key of {} bytes at {} does not fit in an item of {} bytes", i,
             key.length, key.offset, item_size);
    }
  }
}

void read_bits(const clsort_request& given, Request& request) {
  if ((given.flags & CLSORT_BIT_RANGE) == 0) {
    if (given.bits_begin == 0 && given.bits_end == 0) return;
    refuse("bits_end: a bit range needs the flag CLSORT_BIT_RANGE");
  }
  if (request.keys.size() != 1 || !is_unsigned(request.keys[0])) {
    refuse("bits: a bit range needs exactly one key, of an unsigned type");
  }
  const std::size_t width = 8 * request.keys[0].length;
  if (given.bits_begin > given.bits_end || given.bits_end > width) {
    refuse("bits: [{}, {}) is no range within a key of {} bits", given.bits_begin, given.bits_end,
           width);
  }
  request.bits = {given.bits_begin, given.bits_end};
}

void check_segments(const Request& request) {
  if (request.segment_size > 0 && request.max_segments > 0) {
    refuse("segment_size: segments have either a size or offsets, not both");
  }
  if (run::is_search(request) && (request.segment_size > 0 || request.max_segments > 0)) {
    refuse("{}: a search takes no segments", request.segment_size > 0 ? "segment_size" : "offsets");
  }
}

void check_outputs(const Request& request) {
  const bool sorts = request.operation == CLSORT_SORT || request.operation == CLSORT_ARGSORT;
  if (request.with_inverse && !sorts) refuse("inverse: only a sort or an argsort writes it");
  if (request.first_index != 0 && !sorts) refuse("flags: only a sort or an argsort is one-based");
  if (!request.with_starts) return;
  if (!sorts) refuse("starts: only a sort or an argsort writes them");
  const clsort_key& key = request.keys[0];
  if (request.keys.size() != 1 || !is_unsigned(key) || (key.flags & CLSORT_DESCENDING) != 0) {
    refuse("starts: they need exactly one key, unsigned and ascending");
  }
  if (request.segment_size > 0 || request.max_segments > 0) {
    refuse("starts: they cannot be combined with segments");
  }
  check_count("key_limit", request.key_limit, request.index_size);
}

void check_counts(const Request& request, const char* count_name) {
  std::uint64_t item_bytes = 0;
  for (const std::size_t size : request.item_sizes) item_bytes += size;
  check_count(count_name, request.max_count, item_bytes);
  check_count("segment_count", request.max_segments, request.offset_size);
  const bool has_indices = request.with_indices || request.with_inverse || request.with_starts;
  if (has_indices && request.index_size == 4 &&
      request.max_count > std::numeric_limits<std::uint32_t>::max()) {
    refuse("index_size: 4 bytes cannot number {} items; use 8", request.max_count);
  }
}

}  // namespace

std::size_t number_size(std::size_t given, std::size_t by_default, const char* name) {
  if (given != 0 && given != 4 && given != 8) refuse("{}: {} is neither 4 nor 8", name, given);
  return given == 0 ? by_default : given;
}

void check_count(const char* name, std::uint64_t count, std::uint64_t bytes_each) {
  const std::uint64_t limit =
      std::min(CLSORT_MAX_COUNT, CLSORT_MAX_BYTES / std::max<std::uint64_t>(bytes_each, 1));
  if (count > limit) refuse("{}: {} is above the limit of {}", name, count, limit);
}

Request checked_request(const clsort_request& given, const char* count_name) {
  if (number_of(given.operation) > CLSORT_SEARCH_RIGHT) {
    refuse("operation: {} is no operation", number_of(given.operation));
  }
  if (number_of(given.algorithm) > CLSORT_RADIX) {
    refuse("algorithm: {} is no algorithm", number_of(given.algorithm));
  }
  if ((given.flags & ~known_request_flags) != 0) {
    refuse("flags: {:#x} has unknown bits", given.flags);
  }
  Request request;
  request.operation = given.operation;
  request.segment_size = given.segment_size;
  request.offset_size = number_size(given.offset_size, 8, "offset_size");
  request.index_size = number_size(given.index_size, 8, "index_size");
  request.first_index = (given.flags & CLSORT_ONE_BASED) != 0 ? 1 : 0;
  request.with_indices = given.operation != CLSORT_SORT || (given.flags & CLSORT_WITH_INDICES) != 0;
  request.with_inverse = (given.flags & CLSORT_WITH_INVERSE) != 0;
  request.with_starts = (given.flags & CLSORT_WITH_STARTS) != 0;
  request.key_limit = request.with_starts ? given.key_limit : 0;
  request.algorithm = given.algorithm;
  request.max_count = given.max_count;
  request.max_segments = given.max_segments;
  read_keys(given, request);
  read_arrays(given, request);
  if (run::is_search(request)) check_search_keys(request);
  check_key_places(request);
  read_bits(given, request);
  check_segments(request);
  check_outputs(request);
  check_counts(request, count_name);
  return request;
}

}  // namespace clsort::api

size_t clsort_type_size(clsort_type type) {
  switch (clsort::api::number_of(type)) {
    case CLSORT_UINT8:
    case CLSORT_INT8:
      return 1;
    case CLSORT_UINT16:
    case CLSORT_INT16:
    case CLSORT_FLOAT16:
    case CLSORT_BFLOAT16:
      return 2;
    case CLSORT_UINT32:
    case CLSORT_INT32:
    case CLSORT_FLOAT32:
      return 4;
    case CLSORT_UINT64:
    case CLSORT_INT64:
    case CLSORT_FLOAT64:
      return 8;
    case CLSORT_UINT128:
      return 16;
    default:
      return 0;
  }
}
