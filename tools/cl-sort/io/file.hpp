// An open file, and equal items that lie side by side in one.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>

#include "io/pages.hpp"

namespace clsort::tool {

class Progress;

class File {
 public:
  enum class Writes {
    cached,
    in_order,  // a pipe or a device: each write follows the last, whatever its offset
    to_disk    // it must reach the disk anyway, so large writes may as well skip the page cache
  };
  // A write skips the page cache only if its address and its offset agree modulo this.
  static constexpr std::size_t block_size = 4096;

  // Takes the descriptor over. The name is for messages.
  File(int descriptor, std::string name, Writes writes = Writes::cached);
  // Memory in place of a file. Its huge pages fill several times faster than a tmpfs file's would.
  explicit File(Pages memory, std::string name = {});
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_stream() const { return writes_ == Writes::in_order; }
  [[nodiscard]] struct stat status() const;
  // Finds a full disk before the work rather than after it, where the file system can.
  void reserve(std::uint64_t size) const;
  // If it is a pipe, gives it a buffer that needs fewer turns between reader and writer.
  void widen_pipe() const;

  void read(std::uint64_t offset, std::span<std::byte> into) const;
  [[nodiscard]] std::string read_text(std::uint64_t offset, std::size_t size) const;
  // Reads on from the current position, and returns less than asked only at the end.
  [[nodiscard]] std::size_t read_next(std::span<std::byte> into) const;
  // The bytes, for reading only and not copied, for as long as `holder` and the file last.
  [[nodiscard]] std::byte* map(std::uint64_t offset, std::size_t size, Pages& holder,
                               Progress& progress) const;
  // Lets the page cache reuse the memory of bytes that will not be read again.
  void uncache(std::uint64_t offset, std::uint64_t size) const;
  // For one thread at a time.
  void write(std::uint64_t offset, std::span<const std::byte> data) const;

 private:
  void write_all(std::uint64_t offset, std::span<const std::byte> data) const;
  [[nodiscard]] std::size_t write_blocks(std::uint64_t offset,
                                         std::span<const std::byte> blocks) const;

  int descriptor_ = -1;
  std::string name_;
  Writes writes_ = Writes::cached;
  Pages memory_;
};

inline bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

// Copies bytes [begin, end) to the same place in another file.
void copy_range(const File& from, const File& to, std::uint64_t begin, std::uint64_t end);

struct Column {
  const File* file = nullptr;
  std::uint64_t offset = 0;
  std::size_t item_size = 0;

  [[nodiscard]] std::uint64_t offset_of(std::uint64_t item) const {
    return offset + item * item_size;
  }
  // The library copies items that lie askew, and so would need more memory.
  [[nodiscard]] bool is_aligned() const { return offset % std::gcd(item_size, 8U) == 0; }
  void uncache(std::uint64_t first, std::uint64_t count) const {
    file->uncache(offset_of(first), count * item_size);
  }
  // Both count their bytes as progress.
  void read(std::uint64_t first, std::uint64_t count, std::byte* into, Progress& progress) const;
  void write(std::uint64_t first, std::uint64_t count, const std::byte* items,
             Progress& progress) const;
};

}  // namespace clsort::tool
