#include "run/host.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "run/operands.hpp"
#include "run/placement.hpp"
#include "runtime/context.hpp"
#include "runtime/memory.hpp"
#include "runtime/workspace.hpp"

namespace clsort::run {
namespace {

using planning::Request;
using runtime::Context;

// A device that copies an array works on the copy in place.
bool has_room(const Context& context, const std::vector<Operand>& operands, bool in_place,
              std::uint64_t scratch_size) {
  const bool one_buffer_an_array = in_place || !context.quirks().runs_in_host_memory;
  std::uint64_t total = scratch_size;
  std::uint64_t largest = scratch_size;
  for (const Operand& operand : operands) {
    if (operand.field == Field::destination && one_buffer_an_array) continue;
    total += operand.bytes();
    largest = std::max(largest, operand.bytes() + runtime::HostView::alignment);
  }
  return total <= context.memory_limit() && largest <= context.largest_allocation();
}

bool has_room(const Context& context, const Request& request, const clsort_host_data& data,
              std::uint64_t scratch_size) {
  const bool in_place =
      std::all_of(data.arrays, data.arrays + request.item_sizes.size(),
                  [](const clsort_host_array& array) { return array.source == array.destination; });
  return has_room(context, operands_of(request, data.count, data.segment_count, data.query_count),
                  in_place, scratch_size);
}

// With no items to order or no queries to answer, every number in the outputs is 0.
bool settle_if_empty(const Request& request, const clsort_host_data& data) {
  const Extent extent = extent_of(request, data);
  if (extent.begin != extent.end && (!is_search(request) || data.query_count > 0)) return false;
  if (request.with_starts) {
    std::memset(data.starts, 0, (request.key_limit + 1) * request.index_size);
  }
  if (is_search(request) && data.query_count > 0) {
    std::memset(data.indices, 0, data.query_count * request.index_size);
  }
  return true;
}

void carry_out(Context& context, runtime::Workspace& workspace, runtime::Launcher& launcher,
               const clsort_host_data& data, const Upload& upload = {}) {
  launcher.build();
  const Placement placement(context, workspace, launcher.request(), data,
                            launcher.plan().scratch_size);
  if (upload) {
    upload(workspace, placement.uploads());
  } else {
    workspace.staging().upload(placement.uploads());
  }
  launcher.enqueue(placement.device_data(), {.queue = workspace.queue()()});
  try {
    // Nothing is copied back from kernels that failed.
    workspace.queue().finish();
    if (!placement.downloads().empty()) workspace.staging().download(placement.downloads());
  } catch (const cl::Error& failure) {
    throw runtime::interrupted(failure);
  }
  launcher.save_programs();
}

// Planning costs as much as a small sort, so small counts share plans: four for each power of two.
std::uint64_t size_class(std::uint64_t count) {
  if (count == 0 || count > (1 << 18)) return count;
  const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(count) / 4, 16);
  return (count + step - 1) / step * step;
}

// Null if the data does not fit.
runtime::Launcher* launcher_for(const Context& context, runtime::Workspace& workspace,
                                const Request& request, const clsort_host_data& data) {
  Request rounded = request;
  rounded.max_count = size_class(request.max_count);
  rounded.max_segments = size_class(request.max_segments);
  for (const Request* planned : {&std::as_const(rounded), &request}) {
    runtime::Launcher& launcher = workspace.launcher(*planned);
    if (has_room(context, request, data, launcher.plan().scratch_size)) return &launcher;
  }
  return nullptr;
}

}  // namespace

std::uint64_t most_items_that_fit(Context& context, Request request, bool in_place) {
  const bool has_offsets = request.max_segments > 0;
  std::uint64_t fitting = 0;
  std::uint64_t too_many = context.memory_limit() / std::ranges::max(request.item_sizes) + 1;
  while (too_many - fitting > 1) {
    const std::uint64_t count = fitting + (too_many - fitting) / 2;
    request.max_count = count;
    request.max_segments = has_offsets ? count : 0;
    const bool room = has_room(context, operands_of(request, count, count, count), in_place,
                               planning::make_plan(request, context.target()).scratch_size);
    (room ? fitting : too_many) = count;
  }
  return fitting;
}

bool run_if_it_fits(Context& context, const Request& request, const clsort_host_data& data) {
  if (settle_if_empty(request, data)) return true;
  std::unique_ptr<runtime::Workspace> workspace = context.take_workspace();
  runtime::Launcher* launcher = launcher_for(context, *workspace, request, data);
  if (launcher != nullptr) carry_out(context, *workspace, *launcher, data);
  context.give_back(std::move(workspace));
  return launcher != nullptr;
}

Reservation::Reservation(Context& context, Request request)
    : context_(context), request_(std::move(request)), workspace_(context.take_workspace()) {
  runtime::Launcher& launcher = workspace_->launcher(request_);
  launcher.build();
  std::vector<Operand> copied;
  if (!context.quirks().runs_in_host_memory) {
    copied = operands_of(request_, request_.max_count, request_.max_segments, request_.max_count);
  }
  // A driver may put an allocation off until its first use.
  const cl_uchar zero = 0;
  for (cl_mem buffer : workspace_->buffers(buffer_sizes(launcher.plan().scratch_size, copied))) {
    if (buffer == nullptr) continue;
    workspace_->queue().enqueueFillBuffer(cl::Buffer(buffer, true), zero, 0, sizeof zero);
  }
  workspace_->queue().finish();
}

Reservation::~Reservation() {
  if (workspace_) context_.give_back(std::move(workspace_));
}

void Reservation::run(const clsort_host_data& data, const Upload& upload) {
  if (settle_if_empty(request_, data)) return;
  std::unique_ptr<runtime::Workspace> workspace =
      workspace_ ? std::move(workspace_) : context_.take_workspace();
  carry_out(context_, *workspace, workspace->launcher(request_), data, upload);
  workspace_ = std::move(workspace);
}

}  // namespace clsort::run
