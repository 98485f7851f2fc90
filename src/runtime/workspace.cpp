#include "runtime/workspace.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/memory.hpp"

namespace clsort::runtime {
namespace {

constexpr std::size_t most_launchers = 64;

auto fields_of(const clsort_key& key) {
  return std::tie(key.type, key.flags, key.offset, key.length, key.array);
}

// Binding every member means that a new one cannot be forgotten here.
bool same_request(const planning::Request& a, const planning::Request& b) {
  const auto plain_fields = [](const planning::Request& request) {
    const auto& [operation, keys, item_sizes, bits, segment_size, offset_size, index_size,
                 first_index, with_indices, with_inverse, with_starts, key_limit, algorithm,
                 max_count, max_segments] = request;
    const planning::BitRange range = bits.value_or(planning::BitRange{});
    return std::tuple(max_count, operation, bits.has_value(), range.begin, range.end, segment_size,
                      offset_size, index_size, first_index, with_indices, with_inverse, with_starts,
                      key_limit, algorithm, max_segments);
  };
  return plain_fields(a) == plain_fields(b) && a.item_sizes == b.item_sizes &&
         std::ranges::equal(a.keys, b.keys, {}, fields_of, fields_of);
}

}  // namespace

Workspace::Workspace(Context& context)
    : context_(context),
      queue_(context.opencl(), context.device()),
      status_(context),
      staging_(context, queue_) {}

Workspace::~Workspace() { clFinish(queue_()); }

Launcher& Workspace::launcher(const planning::Request& request) {
  const auto found = std::ranges::find_if(
      launchers_, [&](const Launcher& known) { return same_request(known.request(), request); });
  if (found != launchers_.end()) {
    launchers_.splice(launchers_.begin(), launchers_, found);
    return launchers_.front();
  }
  if (launchers_.size() == most_launchers) launchers_.pop_back();
  return launchers_.emplace_front(context_, status_, request, context_.target());
}

std::uint64_t Workspace::kept_bytes() const {
  std::uint64_t total = 0;
  for (const Kept& kept : kept_) total += kept.size;
  return total;
}

std::vector<cl_mem> Workspace::buffers(std::span<const std::uint64_t> sizes, std::uint64_t limit) {
  // A buffer that must grow a second time gets room to spare, since counts often creep upwards.
  const auto grown = [&](std::size_t i) {
    if (i >= sizes.size() || kept_[i].size >= sizes[i]) return kept_[i].size;
    const std::uint64_t roomy = kept_[i].size + kept_[i].size / 16;
    return std::max(sizes[i], std::min(roomy, context_.largest_allocation()));
  };
  const auto grown_bytes = [&] {
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < kept_.size(); ++i) total += grown(i);
    return total;
  };
  kept_.resize(std::max(kept_.size(), sizes.size()));
  if (grown_bytes() > limit) {
    kept_.resize(sizes.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      if (kept_[i].size != sizes[i]) kept_[i] = {};
    }
  }

  if (grown_bytes() > kept_bytes()) context_.make_room_for(grown_bytes());

  std::vector<cl_mem> handles(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (const std::uint64_t size = grown(i); size != kept_[i].size) {
      kept_[i] = {};
      kept_[i] = {allocate(context_, size), size};
    }
    handles[i] = kept_[i].buffer();
  }
  return handles;
}

}  // namespace clsort::runtime
