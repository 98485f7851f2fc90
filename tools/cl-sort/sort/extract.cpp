#include "sort/extract.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "io/pages.hpp"
#include "io/progress.hpp"
#include "split/with_size.hpp"

namespace clsort::tool {
namespace {

std::size_t size_of_keys(const Job& job) {
  std::size_t size = 0;
  for (const Key& key : job.keys) size += key.field.type.size;
  return size;
}

}  // namespace

bool is_worth_extracting(const Job& job) {
  return job.indices && job.sources.size() == 1 && 2 * size_of_keys(job) < job.sources[0].item_size;
}

Job with_keys_extracted(const Job& job, Workspace& workspace) {
  Job narrow = job;
  narrow.sources = {workspace.spool(job.count, size_of_keys(job))};
  const Column& extracted = narrow.sources[0];
  for (std::size_t offset = 0; Key& key : narrow.keys) {
    key.array = 0;
    key.field.offset = std::exchange(offset, offset + key.field.type.size);
  }
  const Column& records = job.sources[0];
  const std::uint64_t step = workspace.chunk_items(16 * records.item_size);
  const Pages from(step * records.item_size);
  const Pages to(step * extracted.item_size);
  Progress progress("extracting the keys", job.count * records.item_size,
                    job.count * (records.item_size + extracted.item_size));
  for (std::uint64_t first = 0; first < job.count; first += step) {
    const std::uint64_t count = std::min(step, job.count - first);
    records.read(first, count, from.data(), progress);
    for (std::size_t k = 0; k < job.keys.size(); ++k) {
      const std::byte* source = from.data() + job.keys[k].field.offset;
      std::byte* target = to.data() + narrow.keys[k].field.offset;
      split::with_size(job.keys[k].field.type.size, [&](auto size) {
        for (std::uint64_t i = 0; i < count; ++i) {
          std::memcpy(target + i * extracted.item_size, source + i * records.item_size, size);
        }
      });
    }
    extracted.write(first, count, to.data(), progress);
  }
  return narrow;
}

}  // namespace clsort::tool
