// Plans the two searches among sorted items: for the caller's queries, and for each key's start.
#include <algorithm>
#include <bit>
#include <cstdint>

#include "plan/cpu_shape.hpp"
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

// See kernels/marks.cl.
std::uint64_t mark_size(const abi::Fields& key) { return key.length <= 4 ? 4 : 8; }

// A program for each kind of bare number is quicker to run, and to compile, than the general one.
void fix_layout(Program& program, const abi::Fields& key) {
  const abi::Field& first = key.at[0];
  const bool is_bare = key.count == 1 && first.is_string == 0 && first.big_endian == 0 &&
                       first.order.bits == std::uint64_t{8} * first.item_size;
  if (!is_bare) return;
  program.parameters.insert(
      {{"BARE_SIZE", first.size}, {"FLOAT_KEY", first.order.fraction_bits != 0 ? 1 : 0}});
}

// See kernels/cpu/search_tree.cl. Each group grows its own, so there are few.
void add_tree(Step& step, const Builder& builder, const abi::Fields& key) {
  const DeviceFacts& device = builder.target().device;
  const std::uint64_t leaf_bytes = std::min(device.local_memory / 3 * 2, 256 * kib);
  const std::uint64_t room = std::bit_floor(leaf_bytes / mark_size(key));
  step.program.parameters["MARK_BITS"] = 8 * mark_size(key);
  const std::uint64_t lanes = cpu_lanes(builder.target());
  step.program.parameters.insert({{"TREE_ROOM", room}, {"LANES", lanes}, {"INTEL_CORE", 0}});
  // Searches that go in step let a CPU use vectors and overlap its cache misses. With more, the
  // general program is slow to compile, and so is any on a GPU.
  const bool is_bare = step.program.parameters.contains("BARE_SIZE");
  step.program.parameters["IN_STEP"] = device.is_gpu ? lanes : is_bare ? 128 : 64;
  // Where the tree alone answers, a core gets through many queries in the time of waking another.
  const bool tree_answers = key.count == 1 && key.length <= 8 && builder.request().max_count < room;
  step.grid.per_group = tree_answers ? 128 * kib / mark_size(key) : kib;
  step.grid.most = std::uint64_t{4} * device.compute_units;
  step.note += ", narrowed by a tree";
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
  step.program.parameters.insert({{"MARK_BITS", 64}, {"IN_STEP", 1}});
  if (builder.target().shape == Shape::cpu) {
    fix_layout(step.program, constants.fields);
    add_tree(step, builder, constants.fields);
  }
  step.buffers = {{Role::source}, {Role::queries}, {Role::indices}};
  step.constants = bytes_of(constants);
}

}  // namespace clsort::planning
