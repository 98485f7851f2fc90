// An item of 2, 4 or 8 bytes may hold a big-endian key, a string, or several integers. With its
// bytes rearranged the keys are one native number, so the primitive can move the item whole. Two
// passes in order, there and back, cost far less than a sort of positions and a gather.
#pragma once

#include <optional>
#include <span>

#include "plan/builder.hpp"
#include "plan/fields.hpp"

namespace clsort::planning {

struct Rearranged {
  Primitive sort;  // with its layout and map set
  abi::Rearrangement there;
};

// None unless the request is a sort, and the fields lie apart in one array of such items.
std::optional<Rearranged> rearranged(const Request& request, std::span<const Field> fields);

// `sort` is that of `items`, with its buffers set.
void plan_rearranged_sort(Builder& builder, const Rearranged& items, Primitive sort);

}  // namespace clsort::planning
