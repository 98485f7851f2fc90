#include "run/reservation.hpp"

#include <algorithm>
#include <exception>
#include <utility>
#include <vector>

#include "run/placement.hpp"
#include "runtime/context.hpp"
#include "runtime/workspace.hpp"

namespace clsort::run {
namespace {

using runtime::Context;

std::uint64_t memory_of_a_part(const Context& context) {
  return context.memory_limit() / (context.quirks().runs_in_host_memory ? 1 : 2);
}

// The first of the uploads are one for each array.
std::vector<runtime::Transfer> in_pieces(std::span<const runtime::Transfer> uploads,
                                         std::span<const std::size_t> item_sizes,
                                         std::span<const split::Move> pieces) {
  std::vector<runtime::Transfer> transfers(uploads.begin() + std::ssize(item_sizes), uploads.end());
  for (std::size_t a = 0; a < item_sizes.size(); ++a) {
    const runtime::Transfer& whole = uploads[a];
    const std::size_t size = item_sizes[a];
    for (const split::Move& piece : pieces) {
      transfers.push_back({whole.device, whole.offset + piece.to * size,
                           whole.host + piece.from * size, piece.count * size});
    }
  }
  return transfers;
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
    : context_(context), request_(std::move(request)), first_(context.take_workspace()) {
  if (context.quirks().runs_in_host_memory) {
    secure(*first_, {});
    return;
  }
  second_ = context.take_workspace();
  const std::vector<Operand> copied =
      operands_of(request_, request_.max_count, request_.max_segments, request_.max_count);
  std::uint64_t uploaded_bytes = 0;
  for (const Operand& operand : copied) uploaded_bytes += operand.written ? 0 : operand.bytes();
  first_->staging().reserve(uploaded_bytes);
  secure(*first_, copied);
  secure(*second_, copied);
}

// A workspace in which something failed is not used again.
Reservation::~Reservation() {
  if (std::uncaught_exceptions() > 0) return;
  if (second_) context_.give_back(std::move(second_));
  context_.give_back(std::move(first_));
}

void Reservation::secure(runtime::Workspace& workspace, const std::vector<Operand>& copied) const {
  runtime::Launcher& launcher = workspace.launcher(request_);
  launcher.build();
  const std::vector<std::uint64_t> sizes = buffer_sizes(launcher.plan().scratch_size, copied);
  // A driver may put an allocation off until its first use.
  const cl_uchar zero = 0;
  for (cl_mem buffer : workspace.buffers(sizes, memory_of_a_part(context_))) {
    if (buffer == nullptr) continue;
    workspace.queue().enqueueFillBuffer(cl::Buffer(buffer, true), zero, 0, sizeof zero);
  }
  workspace.queue().finish();
}

void Reservation::start(const clsort_host_data& data, std::span<const split::Move> pieces) {
  runtime::Workspace& workspace = second_ && started_++ % 2 == 1 ? *second_ : *first_;
  auto trip = std::make_unique<Trip>(context_, workspace, workspace.launcher(request_), data);
  runtime::Copies uploads = trip->uploads();
  std::vector<runtime::Transfer> collected;
  if (!pieces.empty()) {
    collected = in_pieces(uploads.transfers, request_.item_sizes, pieces);
    uploads.transfers = collected;
  }
  if (under_way_) {
    under_way_->come_back(first_->staging(), uploads);
  } else {
    first_->staging().copy(uploads, {});
  }
  if (!uploads.transfers.empty()) workspace.queue().finish();
  trip->launch();
  under_way_ = std::move(trip);
  if (!second_) finish();
}

void Reservation::finish() {
  if (under_way_) std::exchange(under_way_, nullptr)->come_back(first_->staging());
}

}  // namespace clsort::run
