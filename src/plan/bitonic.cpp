// Plans kernels/bitonic.cl: one launch while a segment fits in a tile, and merges above that.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "ops_abi.h"
#include "plan/primitive.hpp"

namespace clsort::planning {
namespace {

constexpr std::uint64_t least_slots = abi::BITONIC_LEAST_SLOTS;

// Of Entry in the kernel.
std::uint64_t entry_size(const Layout& layout, bool labelled) {
  return std::uint64_t{std::max(layout.key_bits, layout.index_bits) / 8} * (labelled ? 3 : 2);
}

class BitonicPlanner {
 public:
  BitonicPlanner(const Primitive& sort, const Target& target)
      : sort_(sort),
        target_(target),
        labelled_(sort.segment_kind == abi::SEGMENTS_OFFSETS ||
                  sort.segment_kind == abi::SEGMENTS_LISTED) {
    const std::uint64_t fitting =
        target.device.local_memory / 2 / entry_size(sort.layout, labelled_);
    const std::uint64_t wanted = target.tuning.get("bitonic.tile_size", 1024);
    tile_size_ = std::bit_floor(std::max<std::uint64_t>(std::min(wanted, fitting), least_slots));
    if (target.shape == Shape::gpu) {
      group_size_ = std::bit_floor(
          std::min({target.device.max_group_size, tile_size_ / least_slots, std::uint64_t{512}}));
    }
    constants_.sort = sort.constants();
  }

  Plan plan() && {
    const std::uint64_t padded = std::bit_ceil(std::max<std::uint64_t>(sort_.longest_segment(), 1));
    lay_out_scratch(padded > tile_size_);
    if (labelled_) label();
    constants_.first = 1;
    constants_.last = padded <= tile_size_;
    add("bitonic_local", fmt::format("tiles of {} x {}", group_size_, tile_size_ / group_size_));
    constants_.first = 0;
    for (constants_.block = 2 * tile_size_; constants_.block <= padded; constants_.block *= 2) {
      merge(padded);
    }
    return std::move(plan_);
  }

 private:
  void lay_out_scratch(bool merges) {
    const std::uint64_t saved = merges ? sort_.max_count : 0;
    ScratchLayout scratch;
    scratch.take(saved * entry_size(sort_.layout, labelled_));
    constants_.copy_offset = scratch.take(saved * sort_.layout.item_bits / 8);
    constants_.copy_payloads_offset = scratch.take(saved * sort_.layout.payload_bits / 8);
    constants_.labels_offset =
        scratch.take(labelled_ ? sort_.max_count * sort_.layout.index_bits / 8 : 0);
    plan_.scratch_size = scratch.size();
  }

  void label() {
    // Labels depend on no item, so one program serves every layout.
    const Primitive any{.layout = {.index_bits = sort_.layout.index_bits}};
    const Program labels = tiled(any.program("bitonic_labels.cl"));
    const std::uint64_t groups =
        std::min(sort_.max_segments, std::uint64_t{16} * target_.device.compute_units);
    plan_.steps.push_back({labels,
                           "label_items",
                           group_size_,
                           {.per_group = tile_size_},
                           sort_.buffers(),
                           bytes_of(constants_),
                           "one sort for all segments"});
    plan_.steps.push_back({labels, "label_segments", group_size_,
                           Grid::fixed(std::max<std::uint64_t>(groups, 1)), sort_.buffers(),
                           bytes_of(constants_)});
  }

  void merge(std::uint64_t padded) {
    for (constants_.stride = constants_.block / 2; constants_.stride >= tile_size_;
         constants_.stride /= 2) {
      const bool first = constants_.block == 2 * tile_size_;
      add("bitonic_global",
          first ? fmt::format("merges up to {} items", fmt::group_digits(padded)) : "");
    }
    constants_.last = constants_.block == padded;
    add("bitonic_local", "");
  }

  void add(std::string kernel, std::string note) {
    Program program = tiled(sort_.program("bitonic.cl"));
    program.parameters["LABELLED"] = labelled_;
    plan_.steps.push_back({std::move(program),
                           std::move(kernel),
                           group_size_,
                           {.per_group = items_per_tile()},
                           sort_.buffers(),
                           bytes_of(constants_),
                           std::move(note)});
  }

  [[nodiscard]] Program tiled(Program program) const {
    program.parameters.insert({{"GROUP_SIZE", group_size_}, {"TILE_SIZE", tile_size_}});
    return program;
  }

  [[nodiscard]] std::uint64_t items_per_tile() const {
    const std::uint64_t row = sort_.segment_size;
    if (sort_.segment_kind != abi::SEGMENTS_EQUAL || row > tile_size_) return tile_size_;
    return tile_size_ / std::bit_ceil(std::max(row, least_slots)) * row;
  }

  const Primitive& sort_;
  const Target& target_;
  bool labelled_;
  std::uint64_t tile_size_ = 0;
  std::uint64_t group_size_ = 1;
  abi::BitonicConstants constants_{};
  Plan plan_;
};

}  // namespace

Plan plan_bitonic(const Primitive& sort, const Target& target) {
  return BitonicPlanner(sort, target).plan();
}

}  // namespace clsort::planning
