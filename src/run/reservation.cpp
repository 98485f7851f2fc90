#include "run/reservation.hpp"

#include <algorithm>
#include <utility>

#include "run/operands.hpp"
#include "run/placement.hpp"
#include "runtime/context.hpp"
#include "runtime/workspace.hpp"

namespace clsort::run {
namespace {

using runtime::Context;

std::size_t parts_at_once(const Context& context) {
  if (context.quirks().runs_in_host_memory) return 1;
  return std::clamp<std::size_t>(context.target().tuning.get("parts_at_once", 2), 1, 4);
}

std::uint64_t memory_of_a_part(const Context& context) {
  return context.memory_limit() / parts_at_once(context);
}

}  // namespace

std::uint64_t Reservation::largest_part(Context& context, planning::Request request) {
  const bool has_offsets = request.max_segments > 0;
  const std::uint64_t memory = memory_of_a_part(context);
  std::uint64_t fitting = 0;
  std::uint64_t too_many = memory / std::ranges::max(request.item_sizes) + 1;
  while (too_many - fitting > 1) {
    const std::uint64_t count = fitting + (too_many - fitting) / 2;
    request.max_count = count;
    request.max_segments = has_offsets ? count : 0;
    const bool room = has_room(context, memory, operands_of(request, count, count, count), false,
                               planning::make_plan(request, context.target()).scratch_size);
    (room ? fitting : too_many) = count;
  }
  return fitting;
}

Reservation::Reservation(Context& context, planning::Request request)
    : context_(context), request_(std::move(request)) {
  while (idle_.size() < parts_at_once(context)) {
    secure(*idle_.emplace_back(context.take_workspace()));
  }
}

Reservation::~Reservation() {
  for (Workspace& workspace : idle_) {
    workspace->staging().share_host(1);
    context_.give_back(std::move(workspace));
  }
}

void Reservation::secure(runtime::Workspace& workspace) const {
  runtime::Launcher& launcher = workspace.launcher(request_);
  launcher.build();
  std::vector<Operand> copied;
  if (!context_.quirks().runs_in_host_memory) {
    copied = operands_of(request_, request_.max_count, request_.max_segments, request_.max_count);
  }
  std::uint64_t copied_bytes = 0;
  for (const Operand& operand : copied) copied_bytes += operand.bytes();
  workspace.staging().share_host(parts_at_once(context_));
  workspace.staging().reserve(copied_bytes);
  const std::vector<std::uint64_t> sizes = buffer_sizes(launcher.plan().scratch_size, copied);
  // A driver may put an allocation off until its first use.
  const cl_uchar zero = 0;
  for (cl_mem buffer : workspace.buffers(sizes, memory_of_a_part(context_))) {
    if (buffer == nullptr) continue;
    workspace.queue().enqueueFillBuffer(cl::Buffer(buffer, true), zero, 0, sizeof zero);
  }
  workspace.queue().finish();
}

void Reservation::start(const clsort_host_data& data, const Upload& upload) {
  if (idle_.empty()) finish_oldest();
  Workspace workspace = std::move(idle_.back());
  idle_.pop_back();
  auto trip =
      std::make_unique<Trip>(context_, *workspace, workspace->launcher(request_), data, upload);
  const auto come_back = [](Workspace used, std::unique_ptr<Trip> sent) {
    sent->come_back();
    return used;
  };
  if (parts_at_once(context_) == 1) {
    idle_.push_back(come_back(std::move(workspace), std::move(trip)));
    return;
  }
  // Deferred is what happens where no thread can be started.
  under_way_.push_back(std::async(std::launch::async | std::launch::deferred, come_back,
                                  std::move(workspace), std::move(trip)));
}

void Reservation::finish_oldest() {
  idle_.push_back(under_way_.front().get());
  under_way_.pop_front();
}

void Reservation::finish() {
  while (!under_way_.empty()) finish_oldest();
}

}  // namespace clsort::run
