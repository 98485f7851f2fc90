#include "run/outgrow_parts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "run/operands.hpp"
#include "runtime/context.hpp"
#include "runtime/error.hpp"

namespace clsort::run {

std::uint64_t longest_segment(const planning::Request& request, const clsort_host_data& data) {
  if (request.segment_size > 0) return std::min(request.segment_size, data.count);
  if (data.offsets == nullptr) return data.count;
  std::uint64_t longest = 0;
  for (std::uint64_t i = 0; i < data.segment_count; ++i) {
    longest = std::max(longest, number_at(data.offsets, request.offset_size, i + 1) -
                                    number_at(data.offsets, request.offset_size, i));
  }
  return longest;
}

Parts::Parts(runtime::Context& context, const planning::Request& request,
             const clsort_host_data& data, const HostWork& host)
    : whole_(request),
      data_(data),
      host_(host),
      part_{.keys = request.keys,
            .bits = request.bits,
            .segment_size = request.segment_size,
            .algorithm = request.algorithm,
            .max_segments = request.max_segments} {
  choose_columns();
  choose_size(context);
  std::vector<std::size_t> spare_sizes;
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    if (columns_[c].destination == nullptr) spare_sizes.push_back(part_.item_sizes[c]);
  }
  const std::uint64_t longest = longest_segment(request, data);
  spare_.reserve(spare_sizes, std::max(part_.max_count, longest));
  if (context.quirks().runs_in_host_memory && longest > part_.max_count) {
    slab_.reserve(part_.item_sizes, part_.max_count);
  }
  offsets_.resize(part_.max_segments + 1);
  device_.emplace(context, part_);
}

void Parts::add_keys_of(std::size_t array) {
  Range bytes{whole_.item_sizes[array], 0};
  for (const clsort_key& key : whole_.keys) {
    if (key.array != array) continue;
    bytes = {std::min<std::uint64_t>(bytes.begin, key.offset),
             std::max<std::uint64_t>(bytes.end, key.offset + key.length)};
  }
  if (bytes.end == 0) return;
  for (std::size_t k = 0; k < whole_.keys.size(); ++k) {
    if (whole_.keys[k].array != array) continue;
    part_.keys[k].array = columns_.size();
    part_.keys[k].offset -= bytes.begin;
  }
  columns_.push_back({static_cast<const std::byte*>(data_.arrays[array].source) + bytes.begin,
                      whole_.item_sizes[array]});
  part_.item_sizes.push_back(bytes.size());
}

void Parts::choose_columns() {
  for (std::size_t a = 0; a < whole_.item_sizes.size(); ++a) {
    if (!moves_arrays(whole_)) {
      add_keys_of(a);
      continue;
    }
    const auto& [source, destination] = data_.arrays[a];
    columns_.push_back({static_cast<const std::byte*>(source), whole_.item_sizes[a],
                        static_cast<std::byte*>(destination)});
    part_.item_sizes.push_back(whole_.item_sizes[a]);
    in_place_ = in_place_ || destination == source;
  }
  if (whole_.with_indices || whole_.with_inverse) {
    columns_.push_back({.destination = static_cast<std::byte*>(data_.indices)});
    part_.item_sizes.push_back(whole_.index_size);
  }
}

void Parts::choose_size(runtime::Context& context) {
  std::uint64_t most = Reservation::largest_part(context, part_);
  if (part_.segment_size > most) {
    part_.segment_size = 0;
    most = std::min(most, Reservation::largest_part(context, part_));
  }
  if (most == 0) {
    throw runtime::Error(
        CLSORT_OUT_OF_MEMORY,
        fmt::format("memory_limit: {} bytes of device memory are too few to sort even one item",
                    context.memory_limit()));
  }
  part_.max_count = std::min(most, data_.count);
  context.log()(CLSORT_LOG_INFO, "{} items do not fit the device, and go in parts of up to {}",
                data_.count, part_.max_count);
  part_.max_segments = std::min(part_.max_segments, part_.max_count);
}

Columns Parts::skip(Columns columns, std::uint64_t items) const {
  for (std::size_t c = 0; c < columns.size(); ++c) columns[c] += items * part_.item_sizes[c];
  return columns;
}

Columns Parts::output_at(std::uint64_t place) const {
  Columns output;
  auto spare = spare_.arrays().begin();
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    std::byte* destination = columns_[c].destination;
    output.push_back(destination != nullptr ? destination + place * part_.item_sizes[c] : *spare++);
  }
  return output;
}

clsort_host_data Parts::data_of(const std::vector<clsort_host_array>& arrays, Range items,
                                Range segments) {
  clsort_host_data part{};
  part.count = items.size();
  part.arrays = arrays.data();
  if (part_.max_segments > 0) {
    part.offsets = offsets_.data();
    part.segment_count = std::max<std::uint64_t>(1, segments.size());
    for (std::uint64_t i = 1; i < part.segment_count; ++i) {
      offsets_[i] = number_at(data_.offsets, whole_.offset_size, segments.begin + i) - items.begin;
    }
    offsets_[part.segment_count] = items.size();
  }
  return part;
}

void Parts::sort_input(Range items, Range segments, const Columns& sorted) {
  std::vector<clsort_host_array> arrays;
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    const Column& column = columns_[c];
    const std::byte* source = column.source + items.begin * column.source_item_size;
    arrays.push_back({sorted[c], sorted[c]});
    if (column.source == nullptr) {
      host_.number(whole_, items, sorted[c]);
    } else if (column.source_item_size > part_.item_sizes[c]) {
      host_.extract(source, column.source_item_size, items.size(), part_.item_sizes[c], sorted[c]);
    } else {
      arrays.back().source = source;
    }
  }
  device_->start(data_of(arrays, items, segments));
  changed_input_ = in_place_;
}

void Parts::evict(const split::Slab& slab, const Columns& runs) const {
  for (std::size_t c = 0; c < runs.size(); ++c) {
    host_.copy(slab.evictions, part_.item_sizes[c], runs[c], runs[c]);
  }
}

void Parts::sort_slab(const split::Slab& slab, const Columns& runs) {
  const Columns places = skip(runs, slab.places.begin);
  const auto arrays_from = [&](const auto& sources) {
    std::vector<clsort_host_array> arrays;
    for (std::size_t c = 0; c < runs.size(); ++c) arrays.push_back({sources[c], places[c]});
    return arrays;
  };
  if (slab_.arrays().empty()) {  // the pieces meet on the device, which writes them back later
    device_->start(data_of(arrays_from(runs), slab.places, {}), slab.pieces);
    evict(slab, runs);
  } else {
    for (std::size_t c = 0; c < runs.size(); ++c) {
      host_.copy(slab.pieces, part_.item_sizes[c], runs[c], slab_.arrays()[c]);
    }
    evict(slab, runs);
    device_->start(data_of(arrays_from(slab_.arrays()), slab.places, {}));
  }
}

}  // namespace clsort::run
