// From an input's layout to a job's sources.
#pragma once

#include <algorithm>
#include <vector>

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

// Leaves out the arrays that hold no key, and renumbers the keys' arrays.
inline void keep_only_keys(Layout& layout) {
  std::vector<Array> kept;
  for (Key& key : layout.keys) {
    const Array& array = layout.arrays[key.array];
    key.array = static_cast<std::size_t>(std::ranges::find(kept, array.offset, &Array::offset) -
                                         kept.begin());
    if (key.array == kept.size()) kept.push_back(array);
  }
  layout.arrays = kept;
}

}  // namespace clsort::tool
