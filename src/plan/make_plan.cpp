// Composes a request from the primitive and the kernels around it. The primitive alone sorts small
// items with at most one payload; anything else is sorted with its position and then gathered.
#include <numeric>
#include <optional>
#include <utility>

#include "plan/operations.hpp"
#include "plan/rearrange.hpp"
#include "plan/request.hpp"

namespace clsort::planning {
namespace {

class SortPlanner {
 public:
  SortPlanner(Builder& builder, std::vector<Field> fields)
      : builder_(builder), request_(builder.request()), fields_(std::move(fields)) {}

  void plan(std::vector<std::size_t> arrays) {
    if (request_.operation == CLSORT_ARGSORT) arrays.clear();
    rest_ = {.arrays = std::move(arrays),
             .write_indices = request_.with_indices,
             .write_inverse = request_.with_inverse};
    if (fields_.empty()) {
      find_starts({}, {});
    } else if (const std::optional<Primitive> sort = direct_sort()) {
      sort_directly(*sort);
    } else if (const std::optional<Rearranged> items = rearranged(request_, fields_)) {
      sort_directly(items->sort, &*items);
    } else {
      const BufferRef order = take_order();
      plan_order(builder_, fields_, order);
      find_starts({Role::source, fields_[0].array}, order);
    }
    plan_gather(builder_, rest_);
  }

 private:
  [[nodiscard]] std::optional<Primitive> direct_sort() const {
    const Field& key = fields_[0];
    const std::size_t item_size = request_.item_sizes[key.array];
    // An argsort has no reason to move the rest of an item.
    const bool wasteful = request_.operation == CLSORT_ARGSORT && key.size < item_size;
    if (fields_.size() > 1 || wasteful) return std::nullopt;
    return sort_of_whole_items(key, item_size);
  }

  void sort_directly(Primitive sort, const Rearranged* rearranged = nullptr) {
    const std::size_t keys = fields_[0].array;
    std::erase(rest_.arrays, keys);
    if (const std::optional<std::size_t> payload = lone_payload()) {
      sort.layout.payload_bits = static_cast<unsigned>(8 * request_.item_sizes[*payload]);
      sort.payloads_in = {Role::source, *payload};
      sort.payloads_out = {Role::destination, *payload};
      rest_.arrays.clear();
    } else if (!rest_.arrays.empty() || rest_.write_indices || rest_.write_inverse) {
      sort.layout.payload_bits = 8 * builder_.index_size();
      sort.payloads_out = take_order();
    }
    const ScratchLayout mark = builder_.mark();
    sort.items_in = {Role::source, keys};
    sort.items_out = request_.operation == CLSORT_SORT
                         ? BufferRef{Role::destination, keys}
                         : builder_.take(request_.max_count * request_.item_sizes[keys]);
    if (rearranged != nullptr) {
      plan_rearranged_sort(builder_, *rearranged, sort);
    } else {
      builder_.sort(sort);
    }
    find_starts(sort.items_out, {});
    builder_.rewind(mark);
  }

  // The array that the primitive can move itself, if nothing else needs the order.
  [[nodiscard]] std::optional<std::size_t> lone_payload() const {
    if (rest_.arrays.size() != 1 || rest_.write_indices || rest_.write_inverse) return std::nullopt;
    const std::size_t size = request_.item_sizes[rest_.arrays[0]];
    return size == 4 || size == 8 ? std::optional(rest_.arrays[0]) : std::nullopt;
  }

  // The caller's indices are the order, if they have its width and count from 0.
  BufferRef take_order() {
    rest_.order_size = builder_.index_size();
    if (rest_.write_indices && request_.index_size == rest_.order_size &&
        request_.first_index == 0) {
      rest_.write_indices = false;
      return rest_.order = {Role::indices};
    }
    return rest_.order = builder_.take(request_.max_count * rest_.order_size);
  }

  void find_starts(BufferRef items, BufferRef order) {
    if (request_.with_starts) plan_starts(builder_, fields_, items, order);
  }

  Builder& builder_;
  const Request& request_;
  std::vector<Field> fields_;
  Gather rest_;  // what is left to do once the keys are sorted
};

}  // namespace

Plan make_plan(const Request& request, const Target& target) {
  Builder builder(request, target);
  if (request.max_segments > 0) {
    builder.add("check_offsets.cl", "check_offsets", "refuses offsets that go backwards")
        .grid.over = Grid::Over::segments;
  }
  std::vector<std::size_t> arrays(request.item_sizes.size());
  std::ranges::iota(arrays, 0);
  switch (request.operation) {
    case CLSORT_SORT:
    case CLSORT_ARGSORT:
      SortPlanner(builder, fields_of(request)).plan(std::move(arrays));
      break;
    case CLSORT_GATHER:
      plan_gather(builder, {{Role::indices}, request.index_size, std::move(arrays)});
      break;
    case CLSORT_SEARCH_LEFT:
    case CLSORT_SEARCH_RIGHT:
      plan_search(builder, fields_of(request));
      break;
  }
  return std::move(builder).finish();
}

}  // namespace clsort::planning
