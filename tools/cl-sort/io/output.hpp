// Outputs that appear whole or not at all.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "io/destination.hpp"
#include "io/file.hpp"
#include "io/signals.hpp"

namespace clsort::tool {

class Output {
 public:
  // Opens a stream, or reserves size bytes for a file that only commit puts in place.
  Output(Destination destination, std::uint64_t size);

  [[nodiscard]] const File& file() const { return file_; }

  // Flushes all the outputs, then replaces their files. If that fails, none stays replaced.
  static void commit(std::deque<Output>& outputs);

 private:
  File open_file();
  void take_permissions(const struct stat& original) const;
  void flush() const;
  [[nodiscard]] bool link_as(const std::string& path) const;
  void give_temporary_name();
  void keep_original();
  void put_in_place();
  [[nodiscard]] bool take_back();
  [[nodiscard]] std::string original_path() const;

  Destination destination_;
  std::optional<TemporaryName> temporary_name_;
  File file_;
  bool original_kept_ = false;
  bool in_place_ = false;
};

}  // namespace clsort::tool
