#include "run/placement.hpp"

#include <algorithm>
#include <utility>

#include "runtime/memory.hpp"

namespace clsort::run {
namespace {

// An array's source and destination are treated alike, so that a copy can be worked on in place.
bool is_aligned(const clsort_host_data& data, const Operand& operand) {
  const auto aligned = [&](const void* place) {
    return reinterpret_cast<std::uintptr_t>(place) % operand.alignment() == 0;
  };
  if (operand.field > Field::destination) return aligned(place_of(data, operand));
  const clsort_host_array& array = data.arrays[operand.array];
  return aligned(array.source) && aligned(array.destination);
}

}  // namespace

// A device that copies an array works on the copy in place.
bool has_room(const runtime::Context& context, std::uint64_t memory,
              const std::vector<Operand>& operands, bool in_place, std::uint64_t scratch_size) {
  const bool one_buffer_an_array = in_place || !context.quirks().runs_in_host_memory;
  std::uint64_t total = scratch_size;
  std::uint64_t largest = scratch_size;
  for (const Operand& operand : operands) {
    if (operand.field == Field::destination && one_buffer_an_array) continue;
    total += operand.bytes();
    largest = std::max(largest, operand.bytes() + runtime::HostView::alignment);
  }
  return total <= memory && largest <= context.largest_allocation();
}

std::vector<std::uint64_t> buffer_sizes(std::uint64_t scratch_size,
                                        const std::vector<Operand>& copied) {
  std::vector<std::uint64_t> sizes{scratch_size};
  for (const Operand& operand : copied) {
    if (operand.field != Field::destination) sizes.push_back(operand.bytes());
  }
  return sizes;
}

Placement::Placement(const runtime::Context& context, runtime::Workspace& workspace,
                     const planning::Request& request, const clsort_host_data& data,
                     std::uint64_t scratch_size)
    : arrays_(request.item_sizes.size()) {
  device_data_.count = data.count;
  device_data_.segment_count = data.segment_count;
  device_data_.query_count = data.query_count;
  device_data_.arrays = arrays_.data();

  std::vector<Operand> copied;
  for (const Operand& operand :
       operands_of(request, data.count, data.segment_count, data.query_count)) {
    if (context.quirks().runs_in_host_memory && is_aligned(data, operand)) {
      add_view(context, data, operand);
    } else {
      copied.push_back(operand);
    }
  }

  const std::vector<cl_mem> buffers =
      workspace.buffers(buffer_sizes(scratch_size, copied), context.memory_limit());
  device_data_.scratch = {buffers[0], 0};
  std::size_t last_taken = 0;
  for (const Operand& operand : copied) {
    if (operand.field != Field::destination) ++last_taken;
    // What lies outside all segments must not be copied back.
    const bool by_item = operand.written && data.offsets != nullptr;
    add_copy(buffers[last_taken], data, operand,
             by_item ? extent_of(request, data) : Range{0, operand.count});
  }
}

clsort_buffer& Placement::buffer_of(const Operand& operand) {
  switch (operand.field) {
    case Field::source:
      return arrays_[operand.array].source;
    case Field::destination:
      return arrays_[operand.array].destination;
    case Field::offsets:
      return device_data_.offsets;
    case Field::indices:
      return device_data_.indices;
    case Field::inverse:
      return device_data_.inverse;
    case Field::starts:
      return device_data_.starts;
    default:
      return device_data_.queries;
  }
}

void Placement::add_view(const runtime::Context& context, const clsort_host_data& data,
                         const Operand& operand) {
  const bool in_place = operand.field <= Field::destination &&
                        data.arrays[operand.array].source == data.arrays[operand.array].destination;
  if (in_place && operand.field == Field::destination) {
    buffer_of(operand) = arrays_[operand.array].source;
    return;
  }
  runtime::HostView view = runtime::view_of(context, place_of(data, operand), operand.bytes(),
                                            operand.written || in_place);
  buffer_of(operand) = {view.buffer(), view.offset};
  views_.push_back(std::move(view.buffer));
}

void Placement::add_copy(cl_mem copy, const clsort_host_data& data, const Operand& operand,
                         Range extent) {
  buffer_of(operand) = {copy, 0};
  // Only an operand that is written, and so was not given as const, is downloaded to.
  auto* host = static_cast<std::byte*>(const_cast<void*>(place_of(data, operand)));
  const std::uint64_t offset = extent.begin * operand.item_size;
  (operand.written ? downloads_ : uploads_)
      .push_back({copy, offset, host + offset, (extent.end - extent.begin) * operand.item_size});
}

}  // namespace clsort::run
