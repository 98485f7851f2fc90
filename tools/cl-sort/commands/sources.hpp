// From an input's layout to a job's sources.
#pragma once

#include "format/layout.hpp"
#include "sort/job.hpp"

namespace clsort::tool {

// The array's items side by side: where they are, or transposed into the workspace.
inline Column source_of(const Array& array, std::uint64_t count, const Input& input,
                        Workspace& workspace) {
  const Column stored{&input.file(), array.offset, array.item_size};
  if (!array.transposed) return stored;
  const Column items = workspace.spool(count, array.item_size);
  transpose(*array.transposed, stored, items, workspace);
  return items;
}

// With no sources yet.
inline Job job_of(const Layout& layout, const Options& options) {
  return {.count = layout.count,
          .keys = layout.keys,
          .bits = options.bits,
          .segment_size = layout.segment_size,
          .indices_within_segments = layout.axis.has_value()};
}

}  // namespace clsort::tool
