// Plans kernels/gather.cl. Only an enqueue knows which arrays are in place, so one launch moves all
// those that are not, and the others take turns in the scratch.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "plan/operations.hpp"

namespace clsort::planning {
namespace {

using Arrays = std::span<const std::size_t>;

// Arrays share a turn, and so its launches, while they fit in so many bytes.
std::uint64_t staging_limit(const Target& target) {
  return target.tuning.get("gather.staging_size", target.shape == Shape::gpu ? 256 << 20 : 4 << 20);
}

std::size_t arrays_in_turn(const Builder& builder, Arrays arrays) {
  const Request& request = builder.request();
  std::uint64_t bytes = 0;
  std::size_t count = 0;
  for (const std::size_t array : arrays) {
    bytes += request.item_sizes[array] * request.max_count;
    if (count > 0 && bytes > staging_limit(builder.target())) break;
    ++count;
  }
  return count;
}

// Tiles of large items are short, so that a few such items still keep many groups busy. Where there
// is plenty to do they are long, since taking up a task costs a work-item as much as a few items.
abi::u32 tile_size_for(const Builder& builder, Arrays arrays) {
  std::uint64_t largest = 32;
  for (const std::size_t array : arrays) {
    largest = std::max(largest, builder.request().item_sizes[array]);
  }
  const std::uint64_t least = std::max<std::uint64_t>(builder.tile_size() * 32 / largest, 1);
  const std::uint64_t tasks = builder.request().max_count / least * arrays.size();
  return static_cast<abi::u32>(
      least * std::clamp<std::uint64_t>(tasks / (2 * builder.resident_groups()), 1, 4));
}

Step& add_launch(Builder& builder, const Gather& gather, std::string kernel, Arrays arrays,
                 abi::GatherConstants constants) {
  constants.array_count = static_cast<abi::u32>(arrays.size());
  constants.tile_size = tile_size_for(builder, arrays);
  Step& step = builder.add("gather.cl", std::move(kernel));
  step.program.parameters["ORDER_SIZE"] = gather.order_size;
  if (builder.target().device.has_ptx) step.program.options = register_cap(64);
  step.buffers = {gather.order,
                  {constants.indices_size != 0 ? Role::indices : Role::none},
                  {constants.inverse_size != 0 ? Role::inverse : Role::none},
                  {Role::scratch}};
  const std::size_t buffer_count = step.buffers.size() + std::size_t{2} * abi::MAX_GATHERED_ARRAYS;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    constants.arrays[i].item_size = static_cast<abi::u32>(builder.request().item_sizes[arrays[i]]);
    step.buffers.insert(step.buffers.end(),
                        {{Role::source, arrays[i]}, {Role::destination, arrays[i]}});
  }
  step.buffers.resize(buffer_count);
  step.constants = bytes_of(constants);
  // A group for each tile of each array.
  const bool has_index_tasks =
      (constants.indices_size | constants.inverse_size | constants.check_order) != 0;
  const std::uint64_t tasks = arrays.size() + has_index_tasks;
  step.grid = {.per_group = std::max<std::uint64_t>(constants.tile_size / tasks, 1),
               .extra = tasks - 1,
               .most = builder.most_groups()};
  return step;
}

// `first` has what the batch's first launch does besides moving arrays.
void plan_batch(Builder& builder, const Gather& gather, Arrays batch, abi::GatherConstants first) {
  Arrays waiting = gather.order.role == Role::none ? Arrays{} : batch;
  bool is_first = true;
  do {
    const Arrays turn = waiting.first(arrays_in_turn(builder, waiting));
    waiting = waiting.subspan(turn.size());
    abi::GatherConstants constants = is_first ? first : abi::GatherConstants{};
    constants.only_in_place = !is_first;
    const ScratchLayout mark = builder.mark();
    for (std::size_t i = 0; i < turn.size(); ++i) {
      const std::uint64_t bytes =
          builder.request().item_sizes[turn[i]] * builder.request().max_count;
      constants.arrays[i] = {.item_size = 0, .is_staged = 1, .staging = builder.take(bytes).offset};
    }
    builder.rewind(mark);

    Step& move = add_launch(builder, gather, "gather", is_first ? batch : turn, constants);
    if (is_first) {
      move.note = batch.empty()
                      ? "writes the indices"
                      : fmt::format("moves {} array{}", batch.size(), batch.size() == 1 ? "" : "s");
    } else {
      move.only_in_place.assign(turn.begin(), turn.end());
    }
    if (turn.empty()) return;
    constants.indices_size = constants.inverse_size = constants.check_order = 0;
    Step& back = add_launch(builder, gather, "copy_back", turn, constants);
    back.only_in_place.assign(turn.begin(), turn.end());
    if (is_first) back.note = "only for arrays that are in place";
    is_first = false;
  } while (!waiting.empty());
}

}  // namespace

void plan_gather(Builder& builder, const Gather& gather) {
  if (gather.arrays.empty() && !gather.write_indices && !gather.write_inverse) return;
  const auto index_size = static_cast<abi::u32>(builder.request().index_size);
  abi::GatherConstants first{};
  first.indices_size = gather.write_indices ? index_size : 0;
  first.inverse_size = gather.write_inverse ? index_size : 0;
  first.first_index = builder.request().first_index;
  first.check_order = builder.request().operation == CLSORT_GATHER;
  Arrays arrays = gather.arrays;
  do {
    const Arrays batch =
        arrays.first(std::min<std::size_t>(arrays.size(), abi::MAX_GATHERED_ARRAYS));
    plan_batch(builder, gather, batch, std::exchange(first, {}));
    arrays = arrays.subspan(batch.size());
  } while (!arrays.empty());
}

}  // namespace clsort::planning
