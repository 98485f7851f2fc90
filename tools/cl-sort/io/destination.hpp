// Where an output's name leads. Looking changes nothing.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>

namespace clsort::tool {

struct Destination {
  std::string name;  // for messages
  std::string path;  // with links followed; empty for standard output
  // Of the file to be replaced; empty for a pipe, a device or an open descriptor, all written to.
  std::string folder;
  std::optional<struct stat> existing;

  [[nodiscard]] bool is_stream() const { return folder.empty(); }
  [[nodiscard]] bool has_npy_name() const;
  [[nodiscard]] bool is_same_as(const Destination& other) const;
};

// "-" is standard output. Fails if the place is a folder or write-protected.
Destination find_destination(const std::string& given);

}  // namespace clsort::tool
