// A plan is a list of kernel launches, as plain data. Nothing in src/plan calls OpenCL.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "rounding.hpp"

namespace clsort::planning {

// Which of an enqueue's buffers a kernel is given.
enum class Role { none, source, destination, indices, inverse, starts, queries, scratch };

struct BufferRef {
  Role role = Role::none;
  std::size_t array = 0;     // of sources and destinations
  std::uint64_t offset = 0;  // bytes, on top of the caller's offset
  bool operator==(const BufferRef&) const = default;
};

struct Program {
  std::string file;                                 // under kernels/
  std::map<std::string, std::uint64_t> parameters;  // become -D options
  std::string options{};                            // other compiler options
  // NOLINTNEXTLINE(modernize-use-nullptr): it sees the 0 that the default compares with
  auto operator<=>(const Program&) const = default;
};

// For NVIDIA's compiler: the most registers that a work-item may have.
inline std::string register_cap(std::uint64_t registers) {
  return "-cl-nv-maxrregcount=" + std::to_string(registers);
}

// How many work-groups a step launches. It follows each enqueue's numbers, so that a count below
// the plan's largest launches no more groups than it needs.
struct Grid {
  enum class Over { items, segments, queries };
  Over over = Over::items;
  std::uint64_t per_group = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t extra = 0;
  std::uint64_t most = std::uint64_t{1} << 21;
  // A count on the device may be far below the largest, and idle groups cost time.
  std::uint64_t most_for_device_count = std::uint64_t{1} << 21;

  static Grid fixed(std::uint64_t groups) { return {.extra = groups, .most = groups}; }

  [[nodiscard]] std::uint64_t groups(std::uint64_t things) const {
    const std::uint64_t needed = things == 0 ? 0 : (things - 1) / per_group + 1;
    return std::clamp<std::uint64_t>(needed + extra, 1, most);
  }
  bool operator==(const Grid&) const = default;
};

// One launch; kernels/abi.h gives the order of its arguments. With a count of 0 it must touch
// nothing but scratch and starts, which is how a plan warms its kernels.
struct Step {
  Program program;
  std::string kernel;
  std::size_t group_size = 1;
  Grid grid{};
  std::vector<BufferRef> buffers{};
  std::vector<std::byte> constants{};
  std::string note{};  // for the printed plan; a step with none shares the line of the one before
  // If there are any, the step has work only when one of these arrays is in place.
  std::vector<std::size_t> only_in_place{};
  bool operator==(const Step&) const = default;
};

template <class Constants>
std::vector<std::byte> bytes_of(const Constants& constants) {
  const auto bytes = std::as_bytes(std::span(&constants, 1));
  return {bytes.begin(), bytes.end()};
}

struct Plan {
  std::vector<Step> steps;
  std::uint64_t scratch_size = 0;  // one allocation, which holds anything when an enqueue starts
  std::string reason;              // which algorithm, and why
};

// Lays regions out one after another, each aligned for any access. Work that runs later can reuse
// the same bytes by starting from a copy.
class ScratchLayout {
 public:
  static constexpr std::uint64_t alignment = 256;

  std::uint64_t take(std::uint64_t bytes) {
    const std::uint64_t offset = size_;
    size_ += round_up(bytes, alignment);
    return offset;
  }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::uint64_t size_ = 0;
};

}  // namespace clsort::planning
