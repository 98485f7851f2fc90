#include "sort/batch.hpp"

#include <algorithm>
#include <future>
#include <utility>

namespace clsort::tool {
namespace {

// Any plan's tables take about this much, which counts as the driver's memory.
constexpr std::uint64_t fixed_scratch = 2 << 20;

}  // namespace

Batch::Batch(const Items& items, std::uint64_t capacity) {
  for (const std::size_t size : items.sizes()) {
    arrays_.push_back(pages_.emplace_back(capacity * size + File::block_size).data());
  }
}

void Batch::map(const Items& items, Progress& progress) {
  count = items.job().count;
  for (std::size_t i = 0; const Column& source : items.job().sources) {
    if (source.is_aligned()) {
      arrays_[i] = source.file->map(source.offset, count * source.item_size, pages_[i], progress);
    } else {
      source.read(0, count, arrays_[i], progress);
    }
    ++i;
  }
  items.encode(arrays_, count);
}

void Batch::expect(const Batch& source, std::span<const Column> targets) {
  first = source.first;
  count = source.count;
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    const std::uint64_t offset = targets[i].is_aligned() ? targets[i].offset_of(first) : 0;
    arrays_[i] = pages_[i].data() + offset % File::block_size;
  }
}

void Batch::write(std::span<const Column> targets, Progress& progress) const {
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    if (targets[i].file != nullptr) targets[i].write(first, count, arrays_[i], progress);
  }
}

void run_request(const context& device, const request& asked, const Batch& from, const Batch& to) {
  host_data data{.keys = {from.arrays()[0], to.arrays()[0]}, .count = from.count};
  for (std::size_t i = 1; i <= asked.payloads.size(); ++i) {
    data.payloads.emplace_back(from.arrays()[i], to.arrays()[i]);
  }
  if (asked.operation == operation::argsort) data.indices = to.indices().data();
  if (asked.operation == operation::gather) data.indices = from.indices().data();
  run(device, asked, data);
}

Pipeline::Pipeline(const Items& items, std::uint64_t capacity, const context& device)
    : device_(device),
      unsorted_(items, capacity),
      sorted_(items, capacity),
      in_transit_(items, capacity) {}

void Pipeline::run(const request& asked, std::span<const Column> targets,
                   const std::function<void(Batch&)>& load,
                   const std::function<void(Batch&)>& store) {
  in_transit_.count = 0;
  load(unsorted_);
  while (unsorted_.count > 0) {
    std::future<void> transit = std::async(std::launch::async, [&] {
      if (in_transit_.count > 0) store(in_transit_);
      load(in_transit_);
    });
    sorted_.expect(unsorted_, targets);
    run_request(device_, asked, unsorted_, sorted_);
    transit.get();
    std::swap(unsorted_, in_transit_);
    std::swap(in_transit_, sorted_);
  }
  store(in_transit_);
}

std::uint64_t most_items(const context& device, const Items& items, request asked,
                         std::uint64_t wanted, std::size_t bytes_each, std::uint64_t memory) {
  const auto fits = [&](std::uint64_t count) {
    asked.max_count = count;
    // Copies to a GPU pin as much as they move, up to a limit.
    const std::uint64_t copied = device.device().is_gpu != 0 ? count * items.total_size() : 0;
    const std::uint64_t pinned = std::min(copied, CLSORT_MAX_PINNED_BYTES);
    return count * bytes_each + pinned + std::max(scratch_size(device, asked), fixed_scratch) <=
           memory + fixed_scratch;
  };
  std::uint64_t fitting = 0;
  std::uint64_t too_many = std::min(wanted, memory / bytes_each);
  if (fits(too_many)) return too_many;
  while (too_many - fitting > 1) {
    const std::uint64_t middle = std::midpoint(fitting, too_many);
    (fits(middle) ? fitting : too_many) = middle;
  }
  return fitting;
}

}  // namespace clsort::tool
