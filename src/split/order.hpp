// The order that the device sorts into, for host code that must cut or check sorted items.
#pragma once

#include <clsort/clsort.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "range.hpp"

namespace clsort::split {

// Where the first item lies in each of a request's arrays. Only those that hold keys are read.
using Arrays = std::span<const std::byte* const>;

// An item's keys as unsigned words, the most significant first.
using Code = std::span<const std::uint64_t>;

inline std::strong_ordering compare(Code a, Code b) {
  return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end());
}

// Which end of the items that tie with a code.
enum class Side { before_ties, after_ties };

// Keys, sizes and bits must be ones that the library accepts.
class Order {
 public:
  // The order in which -0 ties with +0, and all NaNs tie: that of any sort in which something
  // travels with the key, of a search, and of a check for sortedness.
  Order(std::span<const clsort_key> keys, std::span<const std::size_t> item_sizes,
        std::optional<Range> bits = {});

  // Exactly the order of CLSORT_SORT on these arrays, with no indices or inverse. A bare float key
  // has no ties there but between equal bits.
  static Order of_sort(std::span<const clsort_key> keys, std::span<const std::size_t> item_sizes,
                       std::optional<Range> bits = {});

  [[nodiscard]] std::size_t code_words() const { return words_.size(); }
  void encode(Arrays items, std::uint64_t position, std::span<std::uint64_t> code) const;
  [[nodiscard]] std::strong_ordering compare(Arrays items, std::uint64_t position, Code code) const;

  // Where the code would go among sorted items.
  [[nodiscard]] std::uint64_t search(Arrays sorted, Range among, Code code, Side side) const;

  // The first position in the range whose item sorts before the one ahead of it in the range.
  [[nodiscard]] std::optional<std::uint64_t> first_disorder(Arrays items, Range among) const;

  // The value of the one ascending unsigned key or bit range, or 2^64 - 1 if it is more.
  [[nodiscard]] std::uint64_t value(Arrays items, std::uint64_t position) const;

 private:
  // Up to 8 bytes of a key, and their order-preserving map to unsigned, as in kernels/keys.cl.
  struct Word {
    std::size_t array = 0, item_size = 0, offset = 0, bytes = 0;
    bool big_endian = false;
    unsigned shift = 0;
    std::uint64_t flip = 0, mask = 0;
    std::uint64_t float_sign = 0, rotation = 0;
    std::uint64_t last = ~std::uint64_t{0};     // larger words tie with it
    std::uint64_t low_zero = 0, high_zero = 0;  // these two tie

    [[nodiscard]] std::uint64_t map(std::uint64_t stored) const;
    [[nodiscard]] std::uint64_t of(Arrays items, std::uint64_t position) const;
    void of_each(Arrays items, std::uint64_t first, std::span<std::uint64_t> words) const;
  };

  void add_key(const clsort_key& key, std::size_t item_size, std::optional<Range> bits);

  std::vector<Word> words_;
};

}  // namespace clsort::split
