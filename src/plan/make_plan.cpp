// Composes a request from the primitive and the kernels around it.
#include <stdexcept>
#include <utility>

#include "plan/builder.hpp"
#include "plan/fields.hpp"
#include "plan/request.hpp"

namespace clsort::planning {

Plan make_plan(const Request& request, const Target& target) {
  Builder builder(request, target);
  if (request.max_segments > 0) {
    builder.add("check_offsets.cl", "check_offsets", "refuses offsets that go backwards")
        .grid.over = Grid::Over::segments;
  }
  const std::vector<Field> fields = fields_of(request);
  const auto& sizes = request.item_sizes;
  if (request.operation != CLSORT_SORT || request.with_indices || request.with_inverse ||
      request.with_starts || fields.size() != 1 || sizes.size() > 2) {
    throw std::logic_error("this request cannot be planned yet");
  }
  const std::size_t keys = fields[0].array;
  auto sort = sort_of_whole_items(fields[0], sizes[keys]);
  if (!sort || (sizes.size() == 2 && sizes[1 - keys] != 4 && sizes[1 - keys] != 8)) {
    throw std::logic_error("this request cannot be planned yet");
  }
  sort->items_in = {Role::source, keys};
  sort->items_out = {Role::destination, keys};
  if (sizes.size() == 2) {
    sort->layout.payload_bits = static_cast<unsigned>(8 * sizes[1 - keys]);
    sort->payloads_in = {Role::source, 1 - keys};
    sort->payloads_out = {Role::destination, 1 - keys};
  }
  builder.sort(*sort);
  return std::move(builder).finish();
}

}  // namespace clsort::planning
