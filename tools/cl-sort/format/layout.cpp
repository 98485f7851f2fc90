#include "format/layout.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "format/npy_layout.hpp"
#include "format/raw_layout.hpp"
#include "format/recognise.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

void check_bits(const std::vector<Key>& keys, bit_range bits) {
  const ValueType& type = keys[0].field.type;
  if (keys.size() != 1 || type.kind != ValueType::Kind::plain || type.part > uint128) {
    fail("--bits needs exactly one key, of an unsigned type.");
  }
  if (bits.end > 8 * type.size) {
    fail("--bits {}:{} reaches past a key of {} bits.", bits.begin, bits.end, 8 * type.size);
  }
}

// Indices along an axis have the array's shape, and are stored in its order.
NpyHeader header_of_indices(const Layout& ordered) {
  return {.shape = ordered.axis ? ordered.npy->shape : Shape{ordered.count},
          .fortran_order = ordered.axis && ordered.npy->fortran_order,
          .element_size = sizeof(std::uint64_t),
          .data_size = ordered.count * sizeof(std::uint64_t)};
}

Array array_of_indices(const NpyHeader& header, const Layout& ordered) {
  return lines_of(header, ordered.axis.value_or(0)).arrays[0];
}

}  // namespace

void Layout::keep_only_keys() {
  std::vector<Array> kept;
  for (Key& key : keys) {
    Array array = arrays[key.array];
    if (array.transposed && !axis) {
      array = {array.offset + key.field.offset * count, npy->element_size};
      key.field.offset = 0;
    }
    const auto found = std::ranges::find(kept, array.offset, &Array::offset);
    key.array = static_cast<std::size_t>(found - kept.begin());
    if (found == kept.end()) kept.push_back(array);
  }
  arrays = kept;
}

std::string Layout::item_name(std::uint64_t item) const {
  if (!axis) return fmt::format("item {}", item);
  const Shape& shape = npy->shape;
  Shape index(shape.size());
  index[*axis] = item % segment_size;
  std::uint64_t line = item / segment_size;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const std::size_t fastest = npy->fortran_order ? i : shape.size() - 1 - i;
    if (fastest == *axis) continue;
    index[fastest] = line % shape[fastest];
    line /= shape[fastest];
  }
  return fmt::format("element [{}]", fmt::join(index, ", "));
}

Layout layout_of_input(const Input& input, const Options& options) {
  const auto header = options.header == 0U ? std::nullopt : read_npy_header(input);
  if (!header && !options.header) refuse_containers(input);
  Layout layout = header ? npy_layout(*header, input.name(), options) : raw_layout(input, options);
  if (options.segment_size && *options.segment_size < layout.count) {
    layout.segment_size = *options.segment_size;
  }
  if (options.bits) check_bits(layout.keys, *options.bits);
  for (Key& key : layout.keys) key.descending = key.descending != options.reverse;
  return layout;
}

Layout layout_of_companion(const Input& companion, std::uint64_t count, const Options& options) {
  if (const auto header = read_npy_header(companion)) {
    Layout layout = rows_of(*header);
    if (layout.count == count) return layout;
    fail("{}: has {} items, and {} has {}.\nA --with file needs one for each.", companion.name(),
         grouped(layout.count), printable(options.input), grouped(count));
  }
  if (options.header != 0U) refuse_containers(companion);
  const std::uint64_t item_size = count == 0 ? 0 : companion.size() / count;
  if (item_size * count != companion.size() || (item_size == 0 && count > 0)) {
    fail(
        "{}: its {} bytes are not {} equal items, as many as {} has.\n"
        "A raw --with file needs one for each, and no header.",
        companion.name(), grouped(companion.size()), grouped(count), printable(options.input));
  }
  return {count, {{0, item_size}}};
}

IndexLayout layout_of_new_indices(const Layout& ordered, bool as_npy) {
  NpyHeader header = header_of_indices(ordered);
  const std::string text = as_npy ? npy_header_of_indices(header.shape, header.fortran_order) : "";
  header.size = text.size();
  return {text, array_of_indices(header, ordered)};
}

Array layout_of_saved_indices(const Input& indices, const Layout& ordered) {
  const NpyHeader expected = header_of_indices(ordered);
  const auto header = read_npy_header(indices);
  if (!header) {
    if (indices.size() == expected.data_size) return array_of_indices(expected, ordered);
    refuse_containers(indices);
    fail("{}: has {} bytes, and {} 64-bit indices take {}.", indices.name(),
         grouped(indices.size()), grouped(ordered.count), grouped(expected.data_size));
  }
  if (header->type_text != "<i8" && header->type_text != "<u8") {
    fail("{}: holds {}, not indices as --argsort writes them.\nConvert them with astype('<i8').",
         indices.name(), header->type_text);
  }
  if (header->shape != expected.shape) {
    fail("{}: has the shape {}, where {} is needed.{}", indices.name(), shape_text(header->shape),
         shape_text(expected.shape),
         header->shape.size() > expected.shape.size() ? "\nGive the --axis that --argsort had."
                                                      : "");
  }
  // With more than two dimensions, the two orders run through the lines differently.
  if (header->shape.size() > 2 && header->fortran_order != expected.fortran_order) {
    fail("{}: one of the indices and the array is in Fortran order, and the other is not.",
         indices.name());
  }
  return array_of_indices(*header, ordered);
}

}  // namespace clsort::tool
