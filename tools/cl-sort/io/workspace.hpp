// The memory and the temporary files that one command may use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "io/file.hpp"

namespace clsort::tool {

class Workspace {
 public:
  // output_folder is empty if the output is no file.
  Workspace(std::optional<std::uint64_t> memory, std::optional<std::string> temp_dir,
            std::string output_folder);

  // What is left of the limit.
  [[nodiscard]] std::uint64_t memory() const { return memory_; }
  // How many items of this size to hold at a time in a simple pass over a file.
  [[nodiscard]] std::uint64_t chunk_items(std::size_t item_size) const;

  [[nodiscard]] std::string temp_folder() const;
  // On disk, and nameless, so that it goes when it is closed however the program ends.
  [[nodiscard]] File temporary_file(File::Writes writes = File::Writes::cached) const;

  // Room for an intermediate result, until the command ends: in memory if it is small.
  const File& spool(std::uint64_t size);
  Column spool(std::uint64_t count, std::size_t item_size) {
    return {&spool(count * item_size), 0, item_size};
  }
  struct Drained {
    File file;
    std::uint64_t size;
  };
  // All that is left in a pipe, likewise, as a file with the pipe's name.
  Drained drain(const File& pipe);

 private:
  [[nodiscard]] std::uint64_t largest_in_memory() const { return memory_ / 4; }

  std::uint64_t memory_;
  std::optional<std::string> temp_dir_;
  std::string output_folder_;
  std::deque<File> spools_;
};

}  // namespace clsort::tool
