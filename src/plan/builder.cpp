#include "plan/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

#include "plan/cpu_shape.hpp"

namespace clsort::planning {
namespace {

unsigned index_bits_for(const Request& request, const Target& target) {
  const bool fits = std::max(request.max_count, request.max_segments) <= std::uint64_t{1} << 31;
  return fits && target.tuning.get("index_bits", 32) != 64 ? 32 : 64;
}

// The longest array, or the longest of equal segments, that bitonic sorts faster than radix.
std::uint64_t bitonic_limit(const Target& target, bool segmented) {
  if (target.shape == Shape::gpu) {
    return segmented ? target.tuning.get("gpu.bitonic_segment_limit", 16)
                     : target.tuning.get("gpu.bitonic_limit", 4);
  }
  return segmented ? target.tuning.get("cpu.bitonic_segment_limit", 0)
                   : target.tuning.get("cpu.bitonic_limit", 64);
}

}  // namespace

Builder::Builder(const Request& request, const Target& target)
    : request_(request), target_(target), index_bits_(index_bits_for(request, target)) {}

BufferRef Builder::take(std::uint64_t bytes) {
  const BufferRef region{Role::scratch, 0, scratch_.take(bytes)};
  plan_.scratch_size = std::max(plan_.scratch_size, scratch_.size());
  return region;
}

std::uint64_t Builder::group_size() const {
  if (target_.shape == Shape::cpu) return 1;
  return std::bit_floor(std::min<std::uint64_t>(target_.device.max_group_size, 256));
}

std::uint64_t Builder::tile_size() const {
  return target_.shape == Shape::cpu ? 4096 : 4 * group_size();
}

Step& Builder::add(std::string file, std::string kernel, std::string note) {
  return plan_.steps.emplace_back(Step{.program = {std::move(file),
                                                   {{"INDEX_BITS", index_bits_},
                                                    {"GROUP_SIZE", group_size()},
                                                    {"TILE_SIZE", tile_size()}}},
                                       .kernel = std::move(kernel),
                                       .group_size = group_size(),
                                       .grid = {.per_group = tile_size(), .most = most_groups()},
                                       .note = std::move(note)});
}

std::uint64_t Builder::resident_groups() const {
  return std::uint64_t{16} * target_.device.compute_units;
}

// A CPU sorts a short array on one core, and waking the others takes longer than a pass over it.
std::uint64_t Builder::most_groups() const {
  const std::uint64_t count = std::max(request_.max_count, request_.max_segments);
  const std::uint64_t item_size =
      std::reduce(request_.item_sizes.begin(), request_.item_sizes.end());
  const bool is_short = is_for_one_core(count, target_) && count * item_size <= 512 * kib;
  return target_.shape == Shape::cpu && is_short ? 1 : Grid{}.most;
}

std::uint64_t Builder::segment_size() const {
  return request_.segment_size < request_.max_count ? request_.segment_size : 0;
}

void Builder::sort(Primitive primitive) {
  primitive.layout.index_bits = index_bits_;
  primitive.layout.stable |= primitive.layout.payload_bits != 0;
  primitive.max_count = request_.max_count;
  primitive.scratch = scratch_.size();
  if (primitive.segment_kind != abi::SEGMENTS_LISTED) set_segments(primitive);

  Plan part = plan_primitive(primitive);
  if (plan_.reason.empty()) plan_.reason = part.reason;
  plan_.scratch_size = std::max(plan_.scratch_size, primitive.scratch + part.scratch_size);
  plan_.steps.append_range(std::views::as_rvalue(part.steps));
}

void Builder::set_segments(Primitive& primitive) const {
  if (request_.max_segments > 0) {
    primitive.segment_kind = abi::SEGMENTS_OFFSETS;
    primitive.max_segments = request_.max_segments;
  } else if (segment_size() > 0) {
    primitive.segment_kind = abi::SEGMENTS_EQUAL;
    primitive.segment_size = request_.segment_size;
    primitive.max_segments = (request_.max_count - 1) / request_.segment_size + 1;
  }
}

Plan Builder::plan_primitive(const Primitive& primitive) const {
  if (request_.algorithm == CLSORT_AUTO && suits_tally(primitive, target_)) {
    Plan plan = plan_tally(primitive, target_, group_size());
    plan.reason = "tally: the keys are bare, and have few values";
    return plan;
  }
  const auto [bitonic, reason] = choose_bitonic(primitive);
  const auto radix = target_.shape == Shape::gpu ? plan_gpu_radix : plan_cpu_radix;
  Plan plan = (bitonic ? plan_bitonic : radix)(primitive, target_);
  plan.reason = (bitonic ? "bitonic: " : "radix: ") + reason;
  return plan;
}

std::pair<bool, std::string> Builder::choose_bitonic(const Primitive& primitive) const {
  if (request_.algorithm != CLSORT_AUTO) return {request_.algorithm == CLSORT_BITONIC, "as asked"};
  if (primitive.segment_kind == abi::SEGMENTS_OFFSETS ||
      primitive.segment_kind == abi::SEGMENTS_LISTED) {
    return {false, "it takes segments of all lengths at once"};
  }
  const std::uint64_t limit = bitonic_limit(target_, primitive.segment_kind == abi::SEGMENTS_EQUAL);
  const bool small = primitive.longest_segment() <= limit;
  return {small, fmt::format("{} the bitonic limit of {}", small ? "within" : "larger than",
                             fmt::group_digits(limit))};
}

}  // namespace clsort::planning
