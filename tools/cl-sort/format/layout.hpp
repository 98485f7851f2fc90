// Where a file's items lie, and what orders them: what the options mean for this file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "format/field.hpp"
#include "format/npy.hpp"
#include "io/input.hpp"
#include "io/transpose.hpp"
#include "options.hpp"

namespace clsort::tool {

// Equal items in one stretch of a file.
struct Array {
  std::uint64_t offset = 0;
  std::size_t item_size = 0;
  std::optional<Matrices> transposed{};  // set if the stretch holds its items only once transposed
};

struct Layout {
  std::uint64_t count = 0;
  std::vector<Array> arrays;  // apart from each other; all follow one order
  std::vector<Key> keys{};
  std::uint64_t segment_size = 0;
  std::optional<NpyHeader> npy{};
  std::optional<std::size_t> axis{};  // set if each line along it is a segment

  // Leaves out the arrays, and the columns of a table stored column by column, that hold no key.
  void keep_only_keys();
  // How a message names an item: "item 7", or "element [2, 7]" along an axis.
  [[nodiscard]] std::string item_name(std::uint64_t item) const;
};

Layout layout_of_input(const Input& input, const Options& options);
// Of a --with file, which must have `count` items.
Layout layout_of_companion(const Input& companion, std::uint64_t count, const Options& options);

// The indices that order an input, as --argsort writes them and --permute reads them.
struct IndexLayout {
  std::string header;  // empty if they are raw
  Array array;
};
IndexLayout layout_of_new_indices(const Layout& ordered, bool as_npy);
Array layout_of_saved_indices(const Input& indices, const Layout& ordered);

}  // namespace clsort::tool
