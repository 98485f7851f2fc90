// A request's keys as fields: numbers of up to 8 bytes, and byte strings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ops_abi.h"
#include "plan/primitive.hpp"
#include "plan/request.hpp"

namespace clsort::planning {

struct Field {
  std::size_t array = 0;
  std::size_t offset = 0;  // in the item
  std::size_t size = 0;
  bool is_string = false;
  bool big_endian = false;
  abi::KeyOrder order{};  // of a string, only the direction counts

  // The bytes that it takes when all fields are joined into one unsigned key.
  [[nodiscard]] std::size_t length() const { return is_string ? size : (order.bits + 7U) / 8; }
};

// The most significant first. An empty bit range has none.
std::vector<Field> fields_of(const Request& request);

// As many fields as one launch can read, as kernels/fields.cl takes them.
struct JoinedKey {
  abi::Fields fields{};
  std::vector<BufferRef> arrays;
};

// The same order, with no string longer than 8 bytes.
std::vector<Field> cut_into_words(std::span<const Field> fields);

// One, unless there are very many fields or arrays, or they pass `most_bytes`, which each must fit.
// The most significant comes first.
std::vector<JoinedKey> join(std::span<const Field> fields, const Request& request,
                            std::size_t most_bytes = CLSORT_MAX_KEY_BYTES);

// The primitive for items that it can move whole, with its layout and map set; else none.
std::optional<Primitive> sort_of_whole_items(const Field& key, std::size_t item_size);

}  // namespace clsort::planning
