// What one row of the benchmark sorts. C++20, since nvcc reads it too.
#pragma once

#include <clsort/clsort.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace clsort::bench {

struct Distribution;

// Every item that is more than a key carries its input position, by which stability is checked: as
// its first payload, or in the last four bytes of its record.
struct Layout {
  std::string name;
  clsort_type key;
  std::size_t key_size;
  std::vector<std::size_t> item_sizes;  // the keys or records, then each payload
  bool descending = false;
  bool argsort = false;           // only the positions are wanted
  std::size_t common_prefix = 0;  // bytes that all byte-string keys start with

  [[nodiscard]] bool is_float() const { return key == CLSORT_FLOAT32 || key == CLSORT_FLOAT64; }
  [[nodiscard]] bool has_payloads() const { return item_sizes.size() > 1; }
  [[nodiscard]] bool needs_gather() const { return item_sizes.size() > 2; }
};

struct Cell {
  std::string suite;
  const Layout* layout = nullptr;
  const Distribution* distribution = nullptr;
  std::size_t count = 0;
  std::size_t mean_segment = 0;  // 0: the whole array is one segment
  unsigned bits = 0;             // the bit-range hint; 0: none
  bool on_host = false;          // where the data starts and ends
  bool in_place = false;
  std::size_t max_count = 0;  // above count, clsort reads the count from the device
  std::uint64_t memory_limit = 0;

  [[nodiscard]] std::size_t array_count() const { return layout->item_sizes.size(); }
  [[nodiscard]] std::size_t bytes(std::size_t array) const {
    return count * layout->item_sizes[array];
  }
  [[nodiscard]] std::size_t total_bytes() const;
};

// A cell's arrays in ordinary host memory, which is kept from cell to cell to spare page faults.
class HostArrays {
 public:
  void make_room(const Cell& cell);
  void copy(const Cell& cell, const HostArrays& from);

  template <class Item = std::byte>
  [[nodiscard]] Item* data(std::size_t array) const {
    return static_cast<Item*>(blocks_[array].memory.get());
  }

 private:
  struct Block {
    std::shared_ptr<void> memory;
    std::size_t size = 0;
  };
  std::vector<Block> blocks_;
};

struct Input {
  HostArrays arrays;
  std::vector<std::uint32_t> offsets;  // of the segments; {0, count} without any
  std::uint64_t checksum = 0;

  void generate(const Cell& cell, std::uint64_t seed);
  [[nodiscard]] std::size_t segment_count() const { return offsets.size() - 1; }
};

// Maps a key's bits to a number that orders as the key does, and back. No input has a NaN or -0.
template <class Bits>
Bits to_ordered(Bits key, bool is_float, bool descending) {
  constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  if (is_float) key = (key & sign) != 0 ? static_cast<Bits>(~key) : static_cast<Bits>(key | sign);
  return descending ? static_cast<Bits>(~key) : key;
}

template <class Bits>
Bits from_ordered(Bits key, bool is_float, bool descending) {
  constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  if (descending) key = ~key;
  if (!is_float) return key;
  return (key & sign) != 0 ? key ^ sign : ~key;
}

}  // namespace clsort::bench
