// Sorts one part after another of a large request, all with one plan and one set of buffers.
#pragma once

#include <clsort/clsort.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "plan/request.hpp"
#include "run/host.hpp"
#include "run/outgrow_host.hpp"
#include "split/host_arrays.hpp"
#include "split/order.hpp"

namespace clsort::run {

// Where a part starts in each array that is sorted: those of the caller's that must move or that
// hold keys, and then, for indices or an inverse, the items' input positions.
using Columns = std::vector<std::byte*>;

std::uint64_t longest_segment(const planning::Request& request, const clsort_host_data& data);

class Parts {
 public:
  // Builds the kernels and allocates for the largest part. Keeps references to its arguments.
  Parts(runtime::Context& context, const planning::Request& request, const clsort_host_data& data,
        const HostWork& host);

  // A plain sort of the columns; its max_count is the largest part.
  [[nodiscard]] const planning::Request& request() const { return part_; }
  // Whether writing the output changes the input.
  [[nodiscard]] bool in_place() const { return in_place_; }

  [[nodiscard]] Columns skip(Columns columns, std::uint64_t items) const;
  // The caller's outputs from a place on, and room for one part of the columns that have none.
  [[nodiscard]] Columns output_at(std::uint64_t place) const;

  // `segments` are those of the caller's offsets that the items span; with none, they are one.
  void sort_input(split::Range items, split::Range segments, const Columns& sorted);
  void sort(const Columns& columns, std::uint64_t count);

  // The inverse and the starts. Takes every sorted part, in order.
  void write_derived_outputs(const Columns& sorted, split::Range places);

 private:
  void choose_columns();
  void choose_size(runtime::Context& context);
  void run(const std::vector<clsort_host_array>& arrays, split::Range items, split::Range segments);

  const planning::Request& whole_;
  const clsort_host_data& data_;
  const HostWork& host_;
  planning::Request part_;
  std::vector<clsort_host_array> columns_;  // null where the caller has no such array
  bool in_place_ = false;
  split::HostArrays spare_;  // for the columns with no destination
  std::vector<std::uint64_t> offsets_;
  std::uint64_t starts_written_ = 0;
  std::optional<Reservation> device_;
};

}  // namespace clsort::run
