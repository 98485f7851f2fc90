// Plans the CPU shape of radix sort; docs/cpu.md says how it works.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "cpu/layout.h"
#include "plan/cpu_shape.hpp"
#include "plan/primitive.hpp"

namespace clsort::planning {
namespace {

namespace cpu = abi::cpu;
using abi::u32;
using abi::u64;

constexpr u64 block = u64{cpu::MOST_LANES} * cpu::MOST_LANES;

// The lengths of the arrays in a worker's local memory: Workspace in kernels/cpu/worker.cl. They
// depend on the device and the layout alone, so that all sizes of sort share their programs.
struct Rooms {
  u64 lanes, words, line_entries, buckets;
};

bool word_is_key(const Layout& layout) { return !layout.stable && layout.item_bits <= 32; }

Rooms rooms_for(const Layout& layout, const Target& target) {
  const u64 local_bytes = std::clamp(target.device.local_memory, 16 * kib, 2048 * kib);
  const u64 lanes = cpu_lanes(target);
  const u64 entry = layout.payload_bits == 0
                        ? layout.item_bits / 8
                        : std::max({layout.item_bits, layout.payload_bits}) / 4;
  const u64 line_entries = std::bit_floor(local_bytes / 2 / std::max<u64>(entry, 4));
  const u64 buckets = std::min(line_entries / cpu::MOST_LANES, u64{1} << cpu::MOST_DIGIT_BITS);
  // A padded word takes 5 bytes, and so does its place in the table, which an entry later reuses.
  // The list of unsettled spans takes under 2.
  const u64 bytes_per_word = word_is_key(layout) ? 10 : std::max<u64>(entry, 5) + 7;
  const u64 words =
      (local_bytes - buckets * layout.index_bits / 8 - lanes * 16 * entry - kib) / bytes_per_word;
  return {lanes, std::min(words / block * block, 64 * kib), line_entries, buckets};
}

class CpuRadixPlanner {
 public:
  CpuRadixPlanner(const Primitive& sort, const Target& target)
      : sort_(sort), target_(target), rooms_(rooms_for(sort.layout, target)) {
    constants_.sort = sort.constants();
  }

  Plan plan() && {
    size_cache();
    share_work();
    size_buckets();
    lay_out_scratch();
    if (constants_.in_fragments != 0) {
      add("cpu/partition.cl", "partition", workers_, note_on_digit());
    } else {
      for (; constants_.level < constants_.level_count; ++constants_.level) add_level();
    }
    add("cpu/finish.cl", "finish",
        constants_.level_count > 0 ? workers_ : std::min(workers_, sort_.max_segments),
        fmt::format("buckets of up to {} items in cache", fmt::group_digits(constants_.capacity)));
    plan_.steps.back().program.parameters["SPLITS"] = splits() ? 1 : 0;
    plan_.steps.back().program.parameters["IN_HALVES"] = in_halves() ? 1 : 0;
    return std::move(plan_);
  }

 private:
  [[nodiscard]] u32 tuned(const char* name, u64 otherwise, u64 least, u64 most) const {
    return static_cast<u32>(std::clamp(target_.tuning.get(name, otherwise), least, most));
  }

  [[nodiscard]] u64 item_bytes() const {
    return (sort_.layout.item_bits + sort_.layout.payload_bits) / 8;
  }

  [[nodiscard]] bool splits() const {
    return constants_.level_count > 0 || sort_.longest_segment() > constants_.capacity;
  }

  // See kernels/cpu/halves.cl. A batch of segments needs whole words for its labels.
  [[nodiscard]] bool in_halves() const {
    return word_is_key(sort_.layout) && sort_.layout.item_bits <= 16 &&
           sort_.segment_kind == abi::SEGMENTS_WHOLE;
  }

  [[nodiscard]] u64 most_tiles() const {
    return constants_.tiles_per_level + constants_.most_shared;
  }

  [[nodiscard]] u64 least_bucket() const {
    return std::min<u64>(constants_.bucket_size, cpu::LEAST_BUCKET);
  }

  [[nodiscard]] u64 counts_size() const {
    return (most_tiles() << constants_.most_digit_bits) * sort_.layout.index_bits / 8;
  }

  void size_cache() {
    const bool whole = word_is_key(sort_.layout);
    // With few keys to a vector, a pass overtakes the network sooner.
    const u64 whole_keys = rooms_.lanes == cpu::MOST_LANES || in_halves() ? 64 * kib : 48 * kib;
    // A position takes bits of a word from the key, so more items tie in larger buckets.
    constants_.capacity =
        tuned("cpu.capacity", whole ? whole_keys : 24 * kib, 2 * cpu::MOST_LANES,
              std::min(rooms_.words * (in_halves() ? 2 : 1), 64 * kib - (whole ? 0 : 1)));
    const u64 least_for_network = u64{cpu::MOST_LANES} * (in_halves() ? 2 : 1);
    constants_.rank_limit = tuned("cpu.rank_limit", 32, least_for_network, cpu::MOST_RANKED);
  }

  void size_buckets() {
    // The most that bucket_count in kernels/cpu/digit.cl aims at. Many tiles need larger buckets.
    const u64 bucket_size = constants_.tiles_per_level < 32 ? 4 * kib : 8 * kib;
    constants_.bucket_size = tuned("cpu.bucket_size", bucket_size, 1, constants_.capacity / 2);
    const auto needed_bits =
        static_cast<u64>(std::bit_width(sort_.longest_segment() / least_bucket())) + 1;
    const auto fitting_bits = static_cast<u64>(std::countr_zero(rooms_.buckets));
    constants_.most_digit_bits = tuned("cpu.digit_bits", 11, cpu::PIECE_BITS,
                                       std::clamp<u64>(needed_bits, cpu::PIECE_BITS, fitting_bits));
    const u64 allowance = sort_.max_count * item_bytes() / 20 + 256 * kib;
    while (constants_.most_digit_bits > cpu::PIECE_BITS && counts_size() > allowance) {
      --constants_.most_digit_bits;
    }
    const u64 line_items = target_.device.has_intel_cores ? 32 : 128;
    constants_.longest_line =
        std::bit_floor(tuned("cpu.line_items", line_items, cpu::MOST_LANES, 1024));
    constants_.least_streamed =
        tuned("cpu.least_streamed", 4096 * kib / item_bytes(), 1, UINT32_MAX);
  }

  void share_work() {
    const u64 per_worker = cpu_items_per_worker(target_);
    // One network on one core is quicker than a pass on several.
    const bool alone =
        is_for_one_core(sort_.max_count, target_) || sort_.max_count <= constants_.capacity;
    // Once the work is worth the launches that share it, far less is worth a further core.
    const u64 useful = alone ? 1 : 4 * sort_.max_count / per_worker;
    workers_ = std::min<u64>(useful, tuned("cpu.workers", target_.device.compute_units, 1, 1024));
    constants_.tiles_per_level =
        static_cast<u32>(std::clamp(sort_.max_count / per_worker, workers_,
                                    workers_ * tuned("cpu.tiles_per_worker", 2, 1, 16)));
    constants_.most_shared =
        static_cast<u32>(std::min(2 * workers_, 32 + sort_.max_count / (128 * kib)));
    constants_.most_large = static_cast<u32>(16 * workers_);
    // Every tile must be longer than a vector, and no shared segment may fit in a batch.
    constants_.least_shared =
        std::max({per_worker, block, u64{cpu::MOST_RANKED} * constants_.tiles_per_level});
    const u64 longest = sort_.longest_segment();
    if (workers_ == 1 || longest <= std::max(constants_.least_shared,
                                             sort_.max_count / constants_.most_shared / 4)) {
      return;
    }
    // One level leaves no bucket much above one piece's share, which is enough for a few workers.
    const bool one_will_do = workers_ <= cpu::PIECES / 2 || longest < 4096 * kib;
    constants_.level_count = tuned("cpu.levels", one_will_do ? 1 : 2, 0, 8);
    // Fragments take a second copy of the data, which the scratch has room for only while it is
    // small.
    constants_.in_fragments =
        constants_.level_count == 1 && sort_.segment_kind == abi::SEGMENTS_WHOLE &&
        sort_.max_count * item_bytes() <= tuned("cpu.partition_limit", 1024 * kib, 0, UINT32_MAX);
    if (constants_.in_fragments != 0) constants_.tiles_per_level = static_cast<u32>(workers_);
  }

  void take_arrays(ScratchLayout& scratch, u64& items, u64& payloads) const {
    items = scratch.take(sort_.max_count * sort_.layout.item_bits / 8);
    // Arrays a power of two apart would compete for the same sets of the cache.
    scratch.take(sort_.layout.payload_bits > 0 ? 2 * kib + 256 : 0);
    payloads = scratch.take(sort_.max_count * sort_.layout.payload_bits / 8);
  }

  void take_lists(ScratchLayout& scratch) {
    cpu::Regions& regions = constants_.regions;
    const u64 shared = constants_.most_shared;
    const u64 buckets = u64{1} << constants_.most_digit_bits;
    // A digit aims a little below the size, and its number of buckets is rounded up to a power of
    // two.
    const u64 new_buckets =
        std::min(shared * buckets, 3 * sort_.max_count / least_bucket() + shared * cpu::PIECES);
    regions.shared = scratch.take(shared * sizeof(cpu::Shared));
    regions.next_shared = scratch.take(shared * sizeof(cpu::Shared));
    regions.tiles = scratch.take(most_tiles() * sizeof(cpu::Tile));
    regions.large = scratch.take(constants_.most_large * sizeof(cpu::Bucket));
    regions.small = scratch.take(constants_.level_count * new_buckets * sizeof(cpu::Bucket));
  }

  void lay_out_scratch() {
    ScratchLayout scratch;
    cpu::Regions& regions = constants_.regions;
    const u64 count = sort_.max_count;
    if (constants_.level_count > 0) {
      scratch.take(sizeof(cpu::Progress));
      regions.counts = scratch.take(counts_size());
      if (constants_.in_fragments == 0) take_lists(scratch);
    }
    if (splits()) {
      regions.stack = scratch.take((count / constants_.capacity + 1) * sizeof(cpu::Waiting));
      take_arrays(scratch, regions.spare_items, regions.spare_payloads);
    }
    if (constants_.in_fragments != 0)
      take_arrays(scratch, regions.fragment_items, regions.fragment_payloads);
    plan_.scratch_size = scratch.size();
  }

  [[nodiscard]] std::string note_on_digit() const {
    return fmt::format("a digit of up to {} bits, in {} tiles", constants_.most_digit_bits,
                       constants_.tiles_per_level);
  }

  void add_level() {
    const char* file = "cpu/level.cl";
    add(file, "sample", 1,
        constants_.level > 0 ? "again, for buckets too large for one core" : note_on_digit());
    add(file, "count", workers_);
    add(file, "global_count", 1);
    add(file, "shuffle_tiles", workers_);
    std::swap(constants_.regions.shared, constants_.regions.next_shared);
  }

  void add(const char* file, const char* kernel, u64 groups, std::string note = {}) {
    Program program = sort_.program(file);
    program.parameters.insert(
        {{"GROUP_SIZE", 1},
         {"LANES", rooms_.lanes},
         {"INTEL_CORE", tuned("cpu.intel_core", target_.device.has_intel_cores, 0, 1)},
         {"WORD_ROOM", rooms_.words},
         {"LINE_ROOM", rooms_.line_entries},
         {"BUCKET_ROOM", rooms_.buckets}});
    plan_.steps.push_back({std::move(program), kernel, 1, Grid::fixed(groups), sort_.buffers(),
                           bytes_of(constants_), std::move(note)});
  }

  const Primitive& sort_;
  const Target& target_;
  Rooms rooms_;
  u64 workers_ = 1;
  cpu::Constants constants_{};
  Plan plan_;
};

}  // namespace

Plan plan_cpu_radix(const Primitive& sort, const Target& target) {
  return CpuRadixPlanner(sort, target).plan();
}

}  // namespace clsort::planning
