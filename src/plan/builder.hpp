// Collects a plan's steps, for the parts of the planner that compose a request from the primitive.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "plan/plan.hpp"
#include "plan/primitive.hpp"
#include "plan/request.hpp"

namespace clsort::planning {

class Builder {
 public:
  Builder(const Request& request, const Target& target);

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] unsigned index_size() const { return index_bits_ / 8; }

  // Scratch is a stack: what was taken after a mark is free again once it is rewound to.
  BufferRef take(std::uint64_t bytes);
  [[nodiscard]] ScratchLayout mark() const { return scratch_; }
  void rewind(ScratchLayout mark) { scratch_ = mark; }

  // For the kernels that spread a loop over tiles (kernels/spread.cl).
  [[nodiscard]] std::uint64_t group_size() const;
  [[nodiscard]] std::uint64_t tile_size() const;
  // Appends a step with a group for each tile of items. The result is valid until the next one.
  Step& add(std::string file, std::string kernel, std::string note = {});

  // Enough groups to fill the device, for kernels whose work only the device knows.
  [[nodiscard]] std::uint64_t resident_groups() const;
  // The most that are worth launching for a pass over the items.
  [[nodiscard]] std::uint64_t most_groups() const;

  // Appends the primitive, over the request's segments unless it has listed ones.
  void sort(Primitive primitive);

  Plan finish() && { return std::move(plan_); }

  // 0 if the items are not in equal segments.
  [[nodiscard]] std::uint64_t segment_size() const;

 private:
  void set_segments(Primitive& primitive) const;
  [[nodiscard]] Plan plan_primitive(const Primitive& primitive) const;
  [[nodiscard]] std::pair<bool, std::string> choose_bitonic(const Primitive& primitive) const;

  const Request& request_;
  const Target& target_;
  unsigned index_bits_;
  ScratchLayout scratch_;
  Plan plan_;
};

}  // namespace clsort::planning
