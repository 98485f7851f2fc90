#include "commands/rewrite.hpp"

#include <algorithm>
#include <utility>

namespace clsort::tool {

Rewrite::Rewrite(const File& frame, std::uint64_t size, std::vector<Array> arrays,
                 std::uint64_t count, const File& output, Workspace& workspace)
    : frame_(frame),
      size_(size),
      arrays_(std::move(arrays)),
      count_(count),
      output_(output),
      workspace_(workspace),
      assembly_(&output) {
  const bool in_order = arrays_.empty() || (arrays_.size() == 1 && !arrays_[0].transposed);
  if (output.is_stream() && !in_order) assembly_ = &workspace.spool(size);
  for (const Array& array : arrays_) {
    targets_.push_back(array.transposed ? workspace.spool(count, array.item_size)
                                        : Column{assembly_, array.offset, array.item_size});
  }
}

void Rewrite::begin() const {
  copy_range(frame_, *assembly_, 0,
             arrays_.empty() ? size_ : std::ranges::min(arrays_, {}, &Array::offset).offset);
}

void Rewrite::finish() const {
  for (std::size_t i = 0; const Array& array : arrays_) {
    if (array.transposed) {
      transpose(array.transposed->transposed(), targets_[i], {assembly_, array.offset}, workspace_);
    }
    ++i;
  }
  std::vector<Array> in_file = arrays_;
  std::ranges::sort(in_file, {}, &Array::offset);
  for (std::size_t i = 0; i < in_file.size(); ++i) {
    copy_range(frame_, *assembly_, in_file[i].offset + count_ * in_file[i].item_size,
               i + 1 < in_file.size() ? in_file[i + 1].offset : size_);
  }
  if (assembly_ != &output_) copy_range(*assembly_, output_, 0, size_);
}

}  // namespace clsort::tool
