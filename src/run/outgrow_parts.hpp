// Sorts one part after another of a large request, all with one plan and one set of buffers.
#pragma once

#include <clsort/clsort.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "plan/request.hpp"
#include "run/outgrow_host.hpp"
#include "run/reservation.hpp"
#include "split/host_arrays.hpp"
#include "split/order.hpp"
#include "split/slabs_in_place.hpp"

namespace clsort::run {

// Where a part starts in each array that is sorted: the caller's, or for an argsort the stretch of
// their items that holds keys, and then, for indices or an inverse, the items' input positions.
using Columns = std::vector<std::byte*>;

std::uint64_t longest_segment(const planning::Request& request, const clsort_host_data& data);

class Parts {
 public:
  // Builds the kernels and allocates for the largest part. Keeps references to its arguments.
  Parts(runtime::Context& context, const planning::Request& request, const clsort_host_data& data,
        const HostWork& host);

  // A plain sort of the columns; its max_count is the largest part.
  [[nodiscard]] const planning::Request& request() const { return part_; }
  [[nodiscard]] bool changed_input() const { return changed_input_; }

  [[nodiscard]] Columns skip(Columns columns, std::uint64_t items) const;
  // The caller's outputs from a place on, and, for the columns that have none, room for a
  // part or a whole segment.
  [[nodiscard]] Columns output_at(std::uint64_t place) const;

  // `segments` are those of the caller's offsets that the items span; with none, they are one.
  void sort_input(Range items, Range segments, const Columns& sorted);
  void sort_slab(const split::Slab& slab, const Columns& runs);
  // Those two return once they have read their items, and this once the results are written.
  void finish() { device_->finish(); }

 private:
  // Null where the caller has no such array.
  struct Column {
    const std::byte* source = nullptr;
    std::size_t source_item_size = 0;
    std::byte* destination = nullptr;
  };

  void add_keys_of(std::size_t array);
  void choose_columns();
  void choose_size(runtime::Context& context);
  clsort_host_data data_of(const std::vector<clsort_host_array>& arrays, Range items,
                           Range segments);
  void evict(const split::Slab& slab, const Columns& runs) const;

  const planning::Request& whole_;
  const clsort_host_data& data_;
  const HostWork& host_;
  planning::Request part_;
  std::vector<Column> columns_;
  bool in_place_ = false;
  bool changed_input_ = false;
  split::HostArrays spare_;  // for the columns with no destination
  split::HostArrays slab_;   // none for a device that has memory of its own
  std::vector<std::uint64_t> offsets_;
  std::optional<Reservation> device_;
};

}  // namespace clsort::run
