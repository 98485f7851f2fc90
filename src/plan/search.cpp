// Plans the two searches among sorted items: for the caller's queries, and for each key's start.
#include <algorithm>
#include <cstdint>

#include "plan/operations.hpp"

namespace clsort::planning {
namespace {

abi::SearchConstants constants_for(const Request& request, std::span<const Field> fields) {
  static_assert(CLSORT_MAX_SEARCH_KEYS <= abi::MAX_FIELDS);
  abi::SearchConstants constants{};
  constants.fields = join(fields, request).front().fields;
  constants.result_size = static_cast<abi::u32>(request.index_size);
  return constants;
}

}  // namespace

void plan_starts(Builder& builder, std::span<const Field> fields, BufferRef items,
                 BufferRef order) {
  const std::uint64_t key_limit = builder.request().key_limit;
  // Each key after a work-item's first is found near the one before, but waits for it.
  const std::uint64_t run = builder.target().shape == Shape::cpu
                                ? builder.tile_size()
                                : std::clamp<std::uint64_t>(key_limit >> 18, 1, 8);
  abi::SearchConstants constants = constants_for(builder.request(), fields);
  constants.key_limit = key_limit;
  constants.keys_per_work_item = static_cast<abi::u32>(run);
  constants.follow_order = order.role != Role::none;
  Step& step = builder.add("starts.cl", "find_starts", "a search for each key");
  step.grid = Grid::fixed(Grid{.per_group = run * step.group_size}.groups(key_limit + 1));
  step.buffers = {items, order, {Role::starts}};
  step.constants = bytes_of(constants);
}

void plan_search(Builder& builder, std::span<const Field> fields) {
  abi::SearchConstants constants = constants_for(builder.request(), fields);
  constants.after_ties = builder.request().operation == CLSORT_SEARCH_RIGHT;
  Step& step = builder.add("search.cl", "search", "a binary search for each query");
  step.grid = {.over = Grid::Over::queries, .per_group = 256, .most = builder.resident_groups()};
  step.buffers = {{Role::source}, {Role::queries}, {Role::indices}};
  step.constants = bytes_of(constants);
}

}  // namespace clsort::planning
