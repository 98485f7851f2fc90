// An output in which some arrays are new, and all else is as in another file.
#pragma once

#include <cstdint>
#include <vector>

#include "format/layout.hpp"
#include "io/file.hpp"
#include "io/workspace.hpp"

namespace clsort::tool {

class Rewrite {
 public:
  // `frame` has the bytes around the arrays, which hold `count` items each.
  Rewrite(const File& frame, std::uint64_t size, std::vector<Array> arrays, std::uint64_t count,
          const File& output, Workspace& workspace);

  // Where to write each array's items, from first to last.
  [[nodiscard]] const std::vector<Column>& targets() const { return targets_; }
  // Call these before and after that.
  void begin() const;
  void finish() const;

 private:
  const File& frame_;
  std::uint64_t size_;
  std::vector<Array> arrays_;
  std::uint64_t count_;
  const File& output_;
  const Workspace& workspace_;
  // The output, or a stand-in for a stream that could not be written in order.
  const File* assembly_;
  std::vector<Column> targets_;
};

}  // namespace clsort::tool
