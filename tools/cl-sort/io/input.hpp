// A file to read at any offset, whatever it came as.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>

#include "io/file.hpp"
#include "io/workspace.hpp"

namespace clsort::tool {

class Input {
 public:
  // "-" is standard input.
  Input(const std::string& path, Workspace& workspace);

  [[nodiscard]] const File& file() const { return file_; }
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool is(const struct stat& other) const {
    return seekable_ && same_file(opened_, other);
  }

  // Fails if something has written to the file since it was opened.
  void check_unchanged() const;

 private:
  File file_;
  struct stat opened_;
  bool seekable_;
  bool drained_ = false;
  std::uint64_t size_ = 0;
};

}  // namespace clsort::tool
