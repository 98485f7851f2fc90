// The parts that make_plan puts together. An order is an array of each sorted item's position in
// the input, with entries of Builder::index_size bytes unless it says otherwise.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "plan/builder.hpp"
#include "plan/fields.hpp"

namespace clsort::planning {

// Writes the order of keys of any kind, and leaves the arrays alone.
void plan_order(Builder& builder, std::span<const Field> fields, BufferRef order);

struct Gather {
  BufferRef order{};  // with none, nothing changes its place
  std::size_t order_size = 0;
  std::vector<std::size_t> arrays{};
  bool write_indices = false;
  bool write_inverse = false;
};

void plan_gather(Builder& builder, const Gather& gather);

// The items are sorted already, unless there is an order.
void plan_starts(Builder& builder, std::span<const Field> fields, BufferRef items, BufferRef order);

void plan_search(Builder& builder, std::span<const Field> fields);

}  // namespace clsort::planning
