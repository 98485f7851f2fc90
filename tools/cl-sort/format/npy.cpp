#include "format/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include "format/python_literal.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

constexpr std::size_t largest_header = 1 << 20;
constexpr std::size_t longest_field_name = 1024;
constexpr std::size_t most_dimensions = 64;
constexpr std::uint64_t largest_size = std::uint64_t{1} << 60;

[[noreturn]] void reject(const std::string& cause) { throw std::invalid_argument(cause); }

const Literal& expect(const Literal& value, Literal::Kind kind, std::string_view what) {
  if (value.kind != kind) reject(fmt::format("{} is malformed", what));
  return value;
}
const Literal& expect(Literal&&, Literal::Kind, std::string_view) = delete;  // it would dangle

std::uint64_t product(std::uint64_t a, std::uint64_t b) {
  if (b != 0 && a > largest_size / b) reject("its size is beyond any file's");
  return a * b;
}

// As NumPy does, this bounds the product of the other lengths even if one is 0.
std::uint64_t element_count(const Shape& shape) {
  std::uint64_t count = 1;
  for (const std::uint64_t length : shape) {
    count = product(count, std::max<std::uint64_t>(length, 1));
  }
  return std::ranges::contains(shape, 0) ? 0 : count;
}

Shape read_shape(const Literal& value) {
  if (value.kind == Literal::Kind::integer) return {value.integer};
  Shape shape;
  for (const Literal& length : expect(value, Literal::Kind::tuple, "a shape").items) {
    shape.push_back(expect(length, Literal::Kind::integer, "a shape").integer);
  }
  if (shape.size() > most_dimensions) {
    reject(fmt::format("it has more than {} dimensions", most_dimensions));
  }
  return shape;
}

// From a code such as "<f8", "|S10" or ">M8[ns]".
ValueType read_type(const std::string& whole_code) {
  using enum ValueType::Kind;
  struct Known {
    std::string_view code;
    ValueType::Kind kind;
    clsort::type part;
  };
  constexpr std::array<Known, 18> known{{
      {"b1", plain, uint8},
      {"u1", plain, uint8},
      {"u2", plain, uint16},
      {"u4", plain, uint32},
      {"u8", plain, uint64},
      {"i1", plain, int8},
      {"i2", plain, int16},
      {"i4", plain, int32},
      {"i8", plain, int64},
      {"f2", plain, float16},
      {"f4", plain, float32},
      {"f8", plain, float64},
      {"c8", complex, float32},
      {"c16", complex, float64},
      {"M8", time, int64},
      {"m8", time, int64},
      {"f16", long_double, {}},
      {"c32", long_complex, {}},
  }};
  std::string_view code = whole_code;
  const bool big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (code.starts_with('O')) reject("it holds Python objects, which only Python can compare");
  code = code.substr(0, code.find('['));

  std::uint32_t size = 0;
  const char* end = code.data() + code.size();
  if (code.size() > 1 &&
      std::from_chars(&code[1], end, size) == std::from_chars_result{end, std::errc()}) {
    if (code[0] == 'S' || code[0] == 'V') return {plain, bytes, size};
    if (code[0] == 'U') return {unicode, {}, size * sizeof(char32_t), big_endian};
    const auto* found = std::ranges::find(known, code, &Known::code);
    if (found != known.end()) return {found->kind, found->part, size, big_endian};
  }
  reject(fmt::format("its type \"{}\" is unknown", printable(whole_code)));
}

// Adds the fields of a type that starts at the end of header.element_size, and moves that end on.
void add_fields(const Literal& type, const std::string& name, NpyHeader& header);

void add_array_field(const Literal& type, const Literal& shape, const std::string& name,
                     NpyHeader& header) {
  NpyHeader element;
  add_fields(type, name, element);
  const Shape lengths = read_shape(shape);
  const bool of_values = type.kind == Literal::Kind::string && !element.fields.empty();
  header.fields.push_back(
      {name, of_values ? element.fields[0].type : ValueType{}, header.element_size, lengths});
  header.element_size += product(element.element_size, element_count(lengths));
}

void add_member(const Literal& member, const std::string& outer_name, NpyHeader& header) {
  const auto& parts = expect(member, Literal::Kind::tuple, "a field").items;
  if (parts.size() != 2 && parts.size() != 3) reject("a field is malformed");
  const bool titled = parts[0].kind == Literal::Kind::tuple && parts[0].items.size() == 2;
  const std::string& own_name =
      expect(titled ? parts[0].items[1] : parts[0], Literal::Kind::string, "a field's name").text;
  const std::string name = outer_name.empty() ? own_name : outer_name + '.' + own_name;
  if (name.size() > longest_field_name) {
    reject(fmt::format("a field's name is longer than {} bytes", longest_field_name));
  }
  const std::size_t known_fields = header.fields.size();
  if (parts.size() == 3) {
    add_array_field(parts[1], parts[2], name, header);
  } else {
    add_fields(parts[1], name, header);
  }
  const bool padding = own_name.empty() && parts[1].text.contains('V');
  if (padding) header.fields.resize(known_fields);
  if (header.element_size > largest_size) reject("its size is beyond any file's");
}

void add_fields(const Literal& type, const std::string& name, NpyHeader& header) {
  if (type.kind == Literal::Kind::list) {
    for (const Literal& member : type.items) add_member(member, name, header);
  } else if (type.kind == Literal::Kind::tuple && type.items.size() == 2) {
    add_array_field(type.items[0], type.items[1], name, header);
  } else {
    const ValueType value = read_type(expect(type, Literal::Kind::string, "a type").text);
    header.fields.push_back({name, value, header.element_size});
    header.element_size += value.size;
  }
}

const Literal& entry(const Literal& dictionary, std::string_view key) {
  for (std::size_t i = 0; i < dictionary.items.size(); i += 2) {
    if (dictionary.items[i].text == key) return dictionary.items[i + 1];
  }
  reject(fmt::format("its header lacks \"{}\"", key));
}

// The magic, two bytes of version, and the length of the rest of the header.
std::size_t text_start(std::string_view start) {
  if (start.size() < npy_preamble_size) reject("it is truncated within its header");
  const int version = static_cast<unsigned char>(start[npy_magic.size()]);
  if (version < 1 || version > 3) reject(fmt::format("its version, {}, is unknown", version));
  return version == 1 ? 10 : 12;
}

}  // namespace

std::size_t npy_header_size(std::string_view start) {
  std::size_t length = 0;
  for (std::size_t at = text_start(start); at-- > npy_magic.size() + 2;) {
    length = length << 8 | static_cast<unsigned char>(start[at]);
  }
  if (length > largest_header) reject("its header is larger than " + size_text(largest_header));
  return text_start(start) + length;
}

NpyHeader parse_npy_header(std::string_view start) {
  NpyHeader header;
  header.size = npy_header_size(start);
  if (start.size() < header.size) reject("it is truncated within its header");
  const Literal dictionary =
      parse_literal(start.substr(0, header.size).substr(text_start(start)),
                    start[npy_magic.size()] == 3 ? Encoding::utf8 : Encoding::latin1);
  expect(dictionary, Literal::Kind::dictionary, "its header");

  const Literal& order = entry(dictionary, "fortran_order");
  header.fortran_order = expect(order, Literal::Kind::word, "fortran_order").text == "True";
  header.shape = read_shape(entry(dictionary, "shape"));
  const Literal& type = entry(dictionary, "descr");
  header.structured = type.kind == Literal::Kind::list;
  if (!header.structured) expect(type, Literal::Kind::string, "its type");
  header.type_text = header.structured ? "record" : printable(type.text);
  add_fields(type, "", header);
  header.data_size = product(header.element_size, element_count(header.shape));
  return header;
}

std::string npy_header_of_indices(const Shape& shape, bool fortran_order) {
  constexpr std::size_t preamble = 10;
  constexpr std::size_t alignment = 64;
  std::string text = fmt::format("{{'descr': '<i8', 'fortran_order': {}, 'shape': {}, }}",
                                 fortran_order ? "True" : "False", shape_text(shape));
  text.append(alignment - 1 - (preamble + text.size()) % alignment, ' ') += '\n';
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(text.size() & 0xff) +
         static_cast<char>(text.size() >> 8) + text;
}

std::string shape_text(const Shape& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

}  // namespace clsort::tool
