// --check and --preview, which only read the keys and need no device.
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>

#include "commands/commands.hpp"
#include "commands/sources.hpp"
#include "format/values.hpp"
#include "io/progress.hpp"
#include "sort/batch.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

struct KeysOfFile {
  explicit KeysOfFile(const Options& options)
      : workspace(options.memory, options.temp_dir, ""),
        input(options.input, workspace),
        layout(layout_of_input(input, options)) {
    layout.keep_only_keys();
    job = job_of(layout, options);
    for (const Array& array : layout.arrays) {
      job.sources.push_back(source_of(array, job.count, input, workspace));
    }
  }

  [[nodiscard]] std::string text_of(std::uint64_t item, std::string_view separator) const {
    std::vector<std::string> values;
    for (const auto& [field, descending, array] : job.keys) {
      const Column& source = job.sources[array];
      std::vector<std::byte> stored(field.type.size);
      source.file->read(source.offset_of(item) + field.offset, stored);
      values.push_back(value_text(field.type, stored.data()));
    }
    return fmt::format("{}", fmt::join(values, separator));
  }

  Workspace workspace;
  Input input;
  Layout layout;
  Job job;
};

std::optional<std::uint64_t> first_disorder(const Job& job, const Workspace& workspace) {
  const Items items(job);
  const split::Order order = items.order(false);
  // Small enough to stay in the cache. Each batch starts with the last item of the one before.
  const std::uint64_t step =
      std::min(workspace.chunk_items(items.total_size()), (256 << 10) / items.total_size() + 1);
  const std::uint64_t length = job.segment_size > 0 ? job.segment_size : job.count;
  const Batch batch(items, step + 1);
  const std::uint64_t size = job.count * stored_size(job.sources);
  Progress progress("checking", size, size);
  for (std::uint64_t first = 0; first + 1 < job.count; first += step) {
    const std::uint64_t count = std::min(step + 1, job.count - first);
    items.read(first, count, batch.arrays(), progress);
    for (Range part; part.end < count;) {
      part = {part.end, std::min(count, part.end + length - (first + part.end) % length)};
      if (const auto found = order.first_disorder(batch.arrays(), part)) return first + *found;
    }
  }
  return std::nullopt;
}

}  // namespace

int check(const Options& options) {
  const KeysOfFile keys(options);
  const auto item = first_disorder(keys.job, keys.workspace);
  if (!item) return 0;
  fmt::print(stderr, "cl-sort: {}: {} is out of order: ({}) follows ({}).\n", keys.input.name(),
             keys.layout.item_name(*item), keys.text_of(*item, ", "),
             keys.text_of(*item - 1, ", "));
  return 1;
}

int preview(const Options& options) {
  const KeysOfFile keys(options);
  for (std::uint64_t item = 0; item < std::min(options.preview_count, keys.job.count); ++item) {
    print(keys.text_of(item, "\t") + '\n');
  }
  return 0;
}

}  // namespace clsort::tool
