// The .npy header parser, on headers that NumPy never wrote.
#include "format/npy.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>
#include <stdexcept>
#include <string>

#include "text.hpp"

namespace {

using namespace clsort::tool;

std::string file_start(const std::string& text, char version = 3) {
  std::string start = std::string(npy_magic) + version + '\0';
  for (int byte = 0; byte < (version == 1 ? 2 : 4); ++byte) {
    start += static_cast<char>(text.size() >> 8 * byte);
  }
  return start + text;
}

std::string header_text(const std::string& type, const std::string& shape = "(3,)") {
  return "{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }\n";
}

std::string rejection(const std::string& start) {
  try {
    parse_npy_header(start);
  } catch (const std::invalid_argument& cause) {
    return cause.what();
  }
  return "accepted";
}

void mutate(std::string& text, std::mt19937& random) {
  static const std::array<std::string, 18> pieces{"(",        ")",           "[",
                                                  "]",        ",",           "'",
                                                  "\\",       "\\U0010ffff", "('', '|V7'),",
                                                  "0",        "4294967295",  "18446744073709551615",
                                                  ", (2, 3)", "\x1b",        "\xff",
                                                  "True",     "[]",          "()"};
  const std::size_t at = random() % (text.size() + 1);
  const std::size_t length = random() % 12;
  switch (random() % 4) {
    case 0:
      text.erase(at, length);
      break;
    case 1:
      text.insert(at, pieces[random() % pieces.size()]);
      break;
    case 2:
      text.replace(at, 1, 1, static_cast<char>(random()));
      break;
    default:
      text.insert(random() % (text.size() + 1), text.substr(at, 2 * length));
  }
}

__uint128_t size_of(__uint128_t size, const Shape& shape) {
  for (const std::uint64_t length : shape) size *= length;
  return size;
}

bool is_consistent(const NpyHeader& header) {
  return size_of(header.element_size, header.shape) == header.data_size &&
         (header.structured || header.fields.size() == 1) &&
         std::ranges::all_of(header.fields, [&](const Field& field) {
           return field.offset + size_of(field.type.size, field.shape.value_or(Shape{})) <=
                  header.element_size;
         });
}

bool is_harmless(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char byte) { return byte < ' ' || byte == 0xff; });
}

}  // namespace

TEST_CASE("a mutated header is refused in printable words, or describes fields inside its items") {
  const std::array seeds{
      header_text("'<f8'", "(3, 4, 5)"), header_text("'>U12'", "()"),
      header_text(
          "[('a', '<i2'), ('', '|V6'), (('t', 'b\\xe9'), '>M8[ns]'), ('v', '<f4', (2, 3))]"),
      header_text("[('n', [('x', '<c16'), ('y', [('z', '|S5')], (2,))]), (\"é\", '|b1')]")};
  std::array<int, 2> outcomes{};
  std::mt19937 random(1);
  for (unsigned round = 0; round < 100'000; ++round) {
    std::string text = seeds[round % seeds.size()];
    for (auto left = 1 + random() % 3; left > 0; --left) mutate(text, random);
    std::string start = file_start(text, static_cast<char>(1 + random() % 3));
    if (random() % 16 == 0) mutate(start, random);
    INFO("round ", round, ": ", printable(start));
    try {
      REQUIRE(is_consistent(parse_npy_header(start)));
      ++outcomes[0];
    } catch (const std::invalid_argument& cause) {
      REQUIRE(is_harmless(cause.what()));
      ++outcomes[1];
    }
  }
  CHECK(std::ranges::min(outcomes) > 2000);
}

TEST_CASE("size and nesting are bounded") {
  const auto nested = [](int depth) {
    std::string type = "'<f4'";
    while (depth-- > 0) type.insert(0, "[('n', ").append(")]");
    return file_start(header_text(type));
  };
  CHECK(rejection(nested(31)) == "accepted");
  CHECK(rejection(nested(32)).starts_with("it nests deeper"));
  CHECK(rejection(file_start(std::string(1 << 20, '('))).starts_with("it nests deeper"));
  CHECK(rejection(file_start(header_text("'<f4'") + std::string(1 << 20, ' '))) ==
        "its header is larger than 1.0 MiB");
  CHECK(rejection(file_start(header_text("'<f4'", "(4294967296, 4294967296)"))) ==
        "its size is beyond any file's");
}
