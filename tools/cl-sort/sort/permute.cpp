#include "sort/permute.hpp"

#include <algorithm>
#include <utility>

#include "io/progress.hpp"
#include "rounding.hpp"
#include "sort/batch.hpp"
#include "sort/sort.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

Key key_in_array(std::size_t array) {
  return {.field = {"", {.part = uint64, .size = sizeof(std::uint64_t)}}, .array = array};
}

// The indices come as the job's last source. Returns false if memory is too small.
bool gather_at_once(const Job& job, const Resources& resources) {
  const Items items(job);
  request asked = items.sort_request(resources.algorithm);
  asked.operation = operation::gather;
  asked.key = {};
  asked.payloads.pop_back();
  if (job.segment_size > 0 ||
      most_items(resources.device, items, asked, job.count, 2 * items.total_size(),
                 resources.workspace.memory()) < job.count) {
    return false;
  }
  const std::uint64_t size = job.count * stored_size(job.targets);
  Progress progress("permuting", size, size + job.count * items.total_size());
  Batch source(items, job.count);
  source.map(items, progress);
  Batch permuted(items, job.count);
  permuted.expect(source, items.targets());
  run_request(resources.device, asked, source, permuted);
  permuted.write(items.targets(), progress);
  return true;
}

}  // namespace

void check_permutation(const Job& job, const Column& indices, const Workspace& workspace,
                       const std::string& name) {
  const std::uint64_t length = job.segment_size > 0 ? job.segment_size : job.count;
  std::vector<std::uint64_t> chunk(std::min(job.count, workspace.chunk_items(indices.item_size)));
  // One bit an item. If half of the memory is too little for that, each pass checks a window.
  const std::uint64_t window = std::min(length, 4 * workspace.memory());
  Progress progress("checking the indices", job.count * indices.item_size,
                    length == 0 ? 0 : divide_up(length, window) * job.count * indices.item_size);
  std::vector<bool> seen;
  for (std::uint64_t low = 0; low < length; low += window) {
    std::uint64_t segment_end = 0;
    for (std::uint64_t first = 0; first < job.count; first += chunk.size()) {
      const std::uint64_t count = std::min<std::uint64_t>(chunk.size(), job.count - first);
      indices.read(first, count, reinterpret_cast<std::byte*>(chunk.data()), progress);
      for (std::uint64_t i = 0; i < count; ++i) {
        if (first + i == segment_end) {
          segment_end += length;
          seen.assign(window, false);
        }
        const std::uint64_t bit = chunk[i] - low;
        if (chunk[i] >= length || (bit < window && seen[bit])) {
          fail("{}: is no order of {} items: the index {} {}.", name, grouped(length),
               static_cast<std::int64_t>(chunk[i]),
               chunk[i] < length ? "comes twice" : "is out of range");
        }
        if (bit < window) seen[bit] = true;
      }
    }
  }
}

void permute(Job job, const Column& indices, const Resources& resources) {
  if (job.count == 0 || job.sources.empty()) return;
  job.sources.push_back(indices);
  if (gather_at_once(job, resources)) return;

  // The order of the indices is the place that each item goes to; sorting by that takes it there.
  const Column places = resources.workspace.spool(job.count, indices.item_size);
  sort({.count = job.count,
        .sources = {indices},
        .keys = {key_in_array(0)},
        .segment_size = job.segment_size,
        .indices = places},
       resources);
  resources.device.release_memory();
  job.sources.back() = places;
  job.keys = {key_in_array(job.sources.size() - 1)};
  sort(job, resources);
}

}  // namespace clsort::tool
