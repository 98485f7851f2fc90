#include "sort/job.hpp"

#include <numeric>

namespace clsort::tool {
namespace {

std::vector<std::size_t> sizes_of(const std::vector<Column>& columns) {
  std::vector<std::size_t> sizes;
  sizes.reserve(columns.size());
  for (const Column& column : columns) sizes.push_back(column.item_size);
  return sizes;
}

}  // namespace

Items::Items(const Job& job)
    : job_(job), sizes_(sizes_of(job.sources)), code_(job.keys, sizes_), targets_(job.targets) {
  if (code_.size() > 0) sizes_.push_back(code_.size());
  targets_.resize(sizes_.size());
  if (job.indices) {
    sizes_.push_back(job.indices->item_size);
    targets_.push_back(*job.indices);
  }
}

std::size_t Items::total_size() const { return std::reduce(sizes_.begin(), sizes_.end()); }

request Items::sort_request(clsort::algorithm algorithm) const {
  return {.key = code_.keys(),
          .bits = job_.bits,
          .record_size = sizes_[0],
          .payloads = {sizes_.begin() + 1, sizes_.end()},
          .algorithm = algorithm};
}

split::Order Items::order(bool exact) const {
  const detail::c_request asked(sort_request({}));
  const std::span keys(asked.get()->keys, asked.get()->key_count);
  std::optional<Range> bits;
  if (job_.bits) bits = {job_.bits->begin, job_.bits->end};
  return exact ? split::Order::of_sort(keys, sizes_, bits) : split::Order(keys, sizes_, bits);
}

void Items::read(std::uint64_t first, std::uint64_t count, std::span<std::byte* const> arrays,
                 Progress& progress) const {
  for (std::size_t i = 0; i < job_.sources.size(); ++i) {
    job_.sources[i].read(first, count, arrays[i], progress);
  }
  encode(arrays, count);
}

void Items::encode(std::span<std::byte* const> arrays, std::uint64_t count) const {
  if (code_.size() > 0) code_.encode(arrays, count, arrays[job_.sources.size()]);
}

std::size_t stored_size(std::span<const Column> columns) {
  std::size_t size = 0;
  for (const Column& column : columns) size += column.file != nullptr ? column.item_size : 0;
  return size;
}

}  // namespace clsort::tool
