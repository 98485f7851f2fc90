#include "format/raw_layout.hpp"

#include <string_view>

#include "format/typed_text.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

std::size_t item_size_of(const Input& input, const Options& options) {
  if (options.record_size) return *options.record_size;
  if (!options.keys.empty()) {
    fail("{}: --key needs --record-size, since this is no .npy file.{}", input.name(),
         options.type ? "\nGive that in place of --type." : "");
  }
  if (options.type) return options.type->size;
  fail("{}: is no .npy file, so its layout is unknown.\nGive --type, or --record-size and --key.",
       input.name());
}

std::uint64_t count_items(const Input& input, const Options& options, std::size_t item_size) {
  const std::uint64_t header = options.header.value_or(0);
  if (header > input.size()) {
    fail("{}: --header {} is past its end, at {} bytes.", input.name(), header,
         grouped(input.size()));
  }
  const std::uint64_t size = input.size() - header;
  const std::string bytes_text =
      grouped(size) + (header > 0 ? " bytes after the header" : " bytes");
  const std::string items_text =
      fmt::format("{}-byte {}", item_size, options.record_size ? "records" : "items");
  if (options.count > size / item_size) {
    fail("{}: --count {} is too many: {} hold {} {}.", input.name(), *options.count, bytes_text,
         grouped(size / item_size), items_text);
  }
  if (!options.count && size % item_size != 0) {
    fail(
        "{}: {} is not a whole number of {} ({} left over).\n"
        "If the file has a header or a trailer, give --header or --count.",
        input.name(), bytes_text, items_text, size % item_size);
  }
  return options.count.value_or(size / item_size);
}

std::vector<Key> keys_of(const Options& options, std::size_t item_size) {
  std::vector<Key> keys;
  if (options.type) keys.push_back({{"", *options.type}});
  for (std::string_view text : options.keys) {
    const bool descending = take_direction(text);
    const Field field = parse_place("--key", text);
    if (field.offset + field.type.size > item_size) {
      fail("--key {}: bytes {} to {} lie outside a record of {} bytes.\nOffsets count from 0.",
           printable(field.name), field.offset, field.offset + field.type.size - 1, item_size);
    }
    keys.push_back({field, descending});
  }
  if (keys.empty() && !options.permute) {
    fail("--record-size needs a --key.\nFor example, --key f32@4 is a float32 at byte 4.");
  }
  for (Key& key : keys) key.field.type.big_endian = options.big_endian.value_or(false);
  return keys;
}

void add_column(Layout& layout, const Field& column, const Input& input) {
  const std::uint64_t count = layout.count;
  if (column.offset > input.size() || count > (input.size() - column.offset) / column.type.size) {
    fail("--column {}: its {} items run past the end of {}, at {} bytes.", printable(column.name),
         grouped(count), input.name(), grouped(input.size()));
  }
  for (const Array& other : layout.arrays) {
    const std::uint64_t end = other.offset + count * other.item_size;
    if (column.offset >= end || other.offset >= column.offset + count * column.type.size) continue;
    fail("--column {}: overlaps the {} items in bytes {} to {}.\nCheck the offsets and --count.",
         printable(column.name), grouped(count), other.offset, end - 1);
  }
  layout.arrays.push_back({column.offset, column.type.size});
}

}  // namespace

Layout raw_layout(const Input& input, const Options& options) {
  if (options.axis) {
    fail("{}: --axis needs a .npy file.\nFor a raw one, see --segment-size.", input.name());
  }
  const std::size_t item_size = item_size_of(input, options);
  Layout layout{.arrays = {{options.header.value_or(0), item_size}},
                .keys = keys_of(options, item_size)};
  layout.count = count_items(input, options, item_size);
  for (const Field& column : options.columns) add_column(layout, column, input);
  return layout;
}

}  // namespace clsort::tool
