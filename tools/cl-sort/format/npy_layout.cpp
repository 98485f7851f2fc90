#include "format/npy_layout.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>

#include "format/typed_text.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

// A table stored column by column is transposed rather than moved as more arrays than this.
constexpr std::uint64_t most_separate_columns = 32;

std::uint64_t product(std::span<const std::uint64_t> lengths) {
  return std::reduce(lengths.begin(), lengths.end(), std::uint64_t{1}, std::multiplies());
}

std::uint64_t row_length(const Shape& shape) {
  return shape.empty() ? 1 : product(std::span(shape).subspan(1));
}

// Options for raw files may repeat what the header says.
void refuse_contradictions(const NpyHeader& header, const std::string& name, const Layout& layout,
                           const Options& options) {
  const auto refuse_if = [&](bool contradicts, const char* option) {
    if (!contradicts) return;
    fail("{}: {} contradicts its .npy header, which says shape {} and type {}.\nLeave {} out.",
         name, option, shape_text(header.shape), header.type_text, option);
  };
  const auto other_type = [&](const Field& field) {
    return field.type.kind != ValueType::Kind::plain || field.type.part != options.type->part ||
           field.type.size != options.type->size;
  };
  const auto other_order = [&](const Field& field) {
    return field.type.size > 1 && field.type.part != bytes &&
           field.type.big_endian != options.big_endian;
  };
  refuse_if(options.type && (header.structured || other_type(header.fields[0])), "--type");
  refuse_if(options.big_endian && std::ranges::any_of(header.fields, other_order), "--endian");
  refuse_if(options.header && options.header != header.size, "--header");
  refuse_if(options.count && options.count != layout.count, "--count");
  refuse_if(options.record_size && options.record_size != layout.arrays[0].item_size,
            "--record-size");
  refuse_if(!options.columns.empty(), "--column");
}

[[noreturn]] void refuse_field(const NpyHeader& header, const std::string& name,
                               std::string_view wanted) {
  constexpr std::size_t most_listed = 200;
  std::vector<std::string> names;
  for (const Field& field : header.fields) {
    names.push_back(printable(field.name) + (field.shape ? ' ' + shape_text(*field.shape) : ""));
  }
  if (names.size() > most_listed) {
    names.resize(most_listed);
    names.push_back(fmt::format("and {} more", header.fields.size() - most_listed));
  }
  fail(
      "{}: has no field \"{}\".\nIts fields are {}.\nGive one --key NAME or --key NAME:desc for "
      "each.",
      name, printable(wanted), fmt::join(names, ", "));
}

[[noreturn]] void refuse_array_field(const Field& field, const std::string& name) {
  const std::string element =
      fmt::format(", or with an element such as '{}[{}]'", printable(field.name),
                  fmt::join(Shape(field.shape->size()), ","));
  fail("{}: the field \"{}\" is an array, which is no key.\nGive --key with another field{}.", name,
       printable(field.name), field.type.size > 0 ? element : "");
}

// The field of that name, the fields nested in it, or one element of an array field: "pos[2]".
std::vector<Field> find_fields(const NpyHeader& header, std::string_view wanted) {
  const auto exact = std::ranges::find(header.fields, wanted, &Field::name);
  if (exact != header.fields.end()) return {*exact};
  std::vector<Field> found;
  const std::size_t bracket = wanted.ends_with(']') ? wanted.rfind('[') : std::string_view::npos;
  for (const Field& field : header.fields) {
    if (field.name.starts_with(std::string(wanted) + '.')) found.push_back(field);
    if (!field.shape || field.type.size == 0 || field.name != wanted.substr(0, bracket)) continue;
    const auto index =
        find_element(wanted.substr(bracket + 1, wanted.size() - bracket - 2), *field.shape);
    if (index) return {{std::string(wanted), field.type, field.offset + *index * field.type.size}};
  }
  return found;
}

void add_field_keys(Layout& layout, const std::vector<Field>& fields, bool descending,
                    const std::string& name) {
  for (const Field& field : fields) {
    if (field.shape) refuse_array_field(field, name);
    if (field.type.size > 0) layout.keys.push_back({field, descending});
  }
}

void add_named_key(Layout& layout, const std::string& name, std::string_view text) {
  // A field's own name may end like a direction, or have spaces around it.
  std::vector<Field> fields = find_fields(*layout.npy, text);
  const bool descending = fields.empty() && take_direction(text);
  if (fields.empty()) fields = find_fields(*layout.npy, text);
  if (fields.empty()) fields = find_fields(*layout.npy, trimmed(text));
  if (fields.empty()) refuse_field(*layout.npy, name, text);
  add_field_keys(layout, fields, descending, name);
}

// Columns are numbered as in a.reshape(len(a), -1), however they are stored.
std::uint64_t stored_column(const NpyHeader& header, std::uint64_t column) {
  if (!header.fortran_order) return column;
  std::uint64_t stored = 0;
  for (std::size_t axis = header.shape.size(); axis-- > 1; column /= header.shape[axis]) {
    stored = stored * header.shape[axis] + column % header.shape[axis];
  }
  return stored;
}

void add_column_key(Layout& layout, const std::string& name, std::string_view text) {
  const NpyHeader& header = *layout.npy;
  if (layout.axis) {
    fail(
        "--axis does not go with --key: the one sorts each line on its own, the other moves rows.");
  }
  const bool descending = take_direction(text);
  const auto column = find_index(text, row_length(header.shape));
  if (!column) {
    fail(
        "{}: has no column \"{}\".\nIts shape is {}, it has no named fields, and columns count "
        "from 0.",
        name, printable(text), shape_text(header.shape));
  }
  Key key{header.fields[0], descending};
  if (key.field.type.size == 0) return;
  const std::uint64_t offset = stored_column(header, *column) * header.element_size;
  key.field.name = fmt::format("column {}", *column);
  key.field.offset = offset % layout.arrays[0].item_size;
  key.array = offset / layout.arrays[0].item_size;
  layout.keys.push_back(key);
}

Layout items_of(const NpyHeader& header, const std::string& name, const Options& options) {
  const std::size_t dimensions = header.shape.size();
  const auto axis = options.axis ? find_index(*options.axis, dimensions) : std::nullopt;
  if (options.axis && !axis) {
    fail("{}: has no axis \"{}\".\nIts shape is {}, and axes count from 0.", name,
         printable(*options.axis), shape_text(header.shape));
  }
  if (dimensions < 2) return rows_of(header);
  if (axis) {
    if (options.segment_size || !options.companions.empty()) {
      fail("{} does not go with --axis, which sorts each line of {} on its own.",
           options.segment_size ? "--segment-size" : "--with", name);
    }
    return lines_of(header, *axis);
  }
  if (!options.permute && (options.keys.empty() || header.structured)) {
    fail(
        "{}: has the shape {}, and so more than one way to be sorted.\n"
        "Give {}--axis N to sort each line along an axis on its own.",
        name, shape_text(header.shape),
        header.structured ? "" : "--key COLUMN to move whole rows, or ");
  }
  return rows_of(header);
}

}  // namespace

Layout rows_of(const NpyHeader& header) {
  const std::uint64_t rows = header.shape.empty() ? 1 : header.shape[0];
  const std::uint64_t columns = row_length(header.shape);
  Layout layout{
      .count = rows, .arrays = {{header.size, columns * header.element_size}}, .npy = header};
  if (!header.fortran_order || columns < 2 || header.data_size == 0) return layout;
  if (columns > most_separate_columns) {
    layout.arrays[0].transposed = {1, columns, rows, header.element_size};
    return layout;
  }
  layout.arrays.clear();
  for (std::uint64_t column = 0; column < columns; ++column) {
    layout.arrays.push_back(
        {header.size + column * rows * header.element_size, header.element_size});
  }
  return layout;
}

Layout lines_of(const NpyHeader& header, std::size_t axis) {
  const std::span shape = header.shape;
  Matrices stored{product(shape.first(axis)), shape[axis], product(shape.subspan(axis + 1)),
                  header.element_size};
  if (header.fortran_order) std::swap(stored.count, stored.columns);
  Layout layout{.count = product(shape),
                .arrays = {{header.size, header.element_size}},
                .segment_size = shape[axis],
                .npy = header,
                .axis = axis};
  if (stored.columns > 1 && header.data_size > 0) layout.arrays[0].transposed = stored;
  return layout;
}

Layout npy_layout(const NpyHeader& header, const std::string& name, const Options& options) {
  Layout layout = items_of(header, name, options);
  refuse_contradictions(header, name, layout, options);
  if (options.permute) return layout;
  for (const std::string& key : options.keys) {
    (header.structured ? add_named_key : add_column_key)(layout, name, key);
  }
  if (options.keys.empty()) add_field_keys(layout, header.fields, false, name);
  if (layout.keys.empty()) fail("{}: its keys have no bytes to sort by.", name);
  return layout;
}

}  // namespace clsort::tool
