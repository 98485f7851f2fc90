#include "plan/rearrange.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

namespace clsort::planning {
namespace {

// Where a field's bytes lie in the item, the least significant first.
std::vector<abi::u8> bytes_from_lowest(const Field& field) {
  std::vector<abi::u8> places(field.size);
  for (std::size_t i = 0; i < field.size; ++i) {
    const std::size_t byte = field.is_string || field.big_endian ? field.size - 1 - i : i;
    places[i] = static_cast<abi::u8>(field.offset + byte);
  }
  return places;
}

// The bits to invert for an integer or a string to order as an unsigned number does.
std::uint64_t flip_of(const Field& field) {
  abi::KeyOrder order = field.order;
  order.bits = static_cast<abi::u8>(8 * field.size);
  return abi::key_map(order).flip;
}

abi::Rearrangement inverse_of(const abi::Rearrangement& there) {
  abi::Rearrangement back{.flip = 0, .origins = {}, .item_size = there.item_size, .unused = 0};
  for (std::size_t byte = 0; byte < there.item_size; ++byte) {
    back.origins[there.origins[byte]] = static_cast<abi::u8>(byte);
    back.flip |= (there.flip >> 8 * byte & 255) << 8 * there.origins[byte];
  }
  return back;
}

void add_pass(Builder& builder, BufferRef from, BufferRef to, const abi::Rearrangement& how,
              std::string note) {
  Step& step = builder.add("rearrange.cl", "rearrange", std::move(note));
  step.buffers = {from, to};
  step.constants = bytes_of(how);
}

}  // namespace

std::optional<Rearranged> rearranged(const Request& request, std::span<const Field> fields) {
  const std::size_t item_size = request.item_sizes[fields[0].array];
  if (request.operation != CLSORT_SORT || item_size > 8) return std::nullopt;
  // A lone number keeps its own order, which may be a float's or have a bit range.
  const bool lone_number = fields.size() == 1 && !fields[0].is_string;
  abi::Rearrangement there{};
  there.item_size = static_cast<abi::u32>(item_size);
  std::vector<abi::u8> origins;
  const auto is_taken = [&](std::size_t place) { return std::ranges::contains(origins, place); };
  for (const Field& field : std::views::reverse(fields)) {
    if (field.array != fields[0].array) return std::nullopt;
    const std::vector<abi::u8> places = bytes_from_lowest(field);
    if (std::ranges::any_of(places, is_taken)) return std::nullopt;
    if (!lone_number && field.order.fraction_bits != 0) return std::nullopt;
    if (!lone_number) there.flip |= flip_of(field) << 8 * origins.size();
    origins.append_range(places);
  }

  Field key{.size = origins.size(), .order = fields[0].order};
  if (!lone_number) key.order = {0, static_cast<abi::u8>(8 * key.size), 0, 0};
  const std::optional<Primitive> sort = sort_of_whole_items(key, item_size);
  if (!sort) return std::nullopt;
  for (std::size_t place = 0; place < item_size; ++place) {
    if (!is_taken(place)) origins.push_back(static_cast<abi::u8>(place));
  }
  std::memcpy(there.origins, origins.data(), item_size);
  return Rearranged{*sort, there};
}

void plan_rearranged_sort(Builder& builder, const Rearranged& items, Primitive sort) {
  add_pass(builder, sort.items_in, sort.items_out, items.there, "makes the keys one native number");
  sort.items_in = sort.items_out;
  builder.sort(sort);
  add_pass(builder, sort.items_out, sort.items_out, inverse_of(items.there), "puts the bytes back");
}

}  // namespace clsort::planning
