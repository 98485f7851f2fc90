#include "format/key_code.hpp"

#include <cfloat>
#include <cmath>
#include <cstring>
#include <utility>

#include "format/values.hpp"
#include "text.hpp"

namespace clsort::tool {
namespace {

// Numbers without a NaN come first, then R+NaNj, NaN+Rj and NaN+NaNj.
template <class Half>
void encode_nan_rank(const Key& key, const std::byte* value, std::byte* code) {
  const auto is_nan = [&](std::size_t offset) {
    return std::isnan(load<Half>(value + offset, key.field.type.big_endian)) ? 1 : 0;
  };
  *code = static_cast<std::byte>(2 * is_nan(0) + is_nan(sizeof(Half)));
}

// NaT, the least int64, wraps around to the greatest.
void encode_time(const Key& key, const std::byte* value, std::byte* code) {
  const std::uint64_t earlier = load<std::uint64_t>(value, key.field.type.big_endian) - 1;
  std::memcpy(code, &earlier, sizeof earlier);
}

// UTF-8 orders as code points do, and brings more characters into a key's first word.
void encode_unicode(const Key& key, const std::byte* value, std::byte* code) {
  const ValueType& type = key.field.type;
  std::memset(code, 0, type.size);
  char* end = reinterpret_cast<char*>(code);
  for (std::size_t at = 0; at < type.size; at += sizeof(char32_t)) {
    const auto character = load<char32_t>(value + at, type.big_endian);
    if (character > last_code_point) fail("a string holds a number that is no Unicode character.");
    end = put_utf8(character, end);
  }
}

// Both x86's extended format and IEEE's quadruple one are a sign and a magnitude. The code has the
// direction in it, so that NaNs can be last in both.
void encode_long_double(const Key& key, const std::byte* value, std::byte* code) {
  constexpr __uint128_t sign = __uint128_t{1} << (LDBL_MANT_DIG == 64 ? 79 : 127);
  constexpr __uint128_t zero = __uint128_t{1} << 127;
  const bool big_endian = key.field.type.big_endian;
  const auto bits = load<__uint128_t>(value, big_endian);
  const __uint128_t magnitude = bits & (sign - 1);
  __uint128_t ordered =
      ((bits & sign) != 0) == key.descending ? zero + magnitude : zero - magnitude;
  if (std::isnan(load<long double>(value, big_endian))) ordered = ~__uint128_t{0};
  std::memcpy(code, &ordered, sizeof ordered);
}

}  // namespace

KeyCode::KeyCode(const std::vector<Key>& keys, std::vector<std::size_t> item_sizes)
    : item_sizes_(std::move(item_sizes)) {
  for (const Key& key : keys) add(key);
}

void KeyCode::add(const Key& key) {
  using enum ValueType::Kind;
  const ValueType& type = key.field.type;
  const auto add_halves = [&](Encoder rank, ValueType::Kind kind) {
    add_encoded(key, rank, {uint8});
    const ValueType half{kind, type.part, type.size / 2, type.big_endian};
    add({{"", half, key.field.offset}, key.descending, key.array});
    add({{"", half, key.field.offset + half.size}, key.descending, key.array});
  };
  switch (type.kind) {
    case plain:
      return add_stored(key);
    case time:
      return key.descending ? add_stored(key) : add_encoded(key, encode_time, {int64});
    case unicode:
      return add_encoded(key, encode_unicode, {bytes, 0, type.size, key.descending});
    case complex:
      return add_halves(type.part == float32 ? encode_nan_rank<float> : encode_nan_rank<double>,
                        plain);
    case long_complex:
      return add_halves(encode_nan_rank<long double>, long_double);
    case long_double:
      if (LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113) fail("this machine has no float128.");
      return add_encoded(key, encode_long_double, {uint128});
  }
}

void KeyCode::add_stored(const Key& key) {
  const ValueType& type = key.field.type;
  const bool string = type.part == bytes;
  keys_.push_back({.type = type.part,
                   .offset = key.field.offset,
                   .length = string ? type.size : 0,
                   .descending = key.descending,
                   .big_endian = type.big_endian && !string,
                   .array = key.array});
}

void KeyCode::add_encoded(const Key& key, Encoder encoder, clsort::key as) {
  as.array = item_sizes_.size();
  as.offset = size_;
  keys_.push_back(as);
  parts_.push_back({key, encoder, size_});
  size_ += size_of(as);
}

void KeyCode::encode(std::span<std::byte* const> arrays, std::uint64_t count,
                     std::byte* codes) const {
  for (std::uint64_t i = 0; i < count; ++i) {
    for (const auto& [key, encoder, offset] : parts_) {
      encoder(key, arrays[key.array] + i * item_sizes_[key.array] + key.field.offset,
              codes + i * size_ + offset);
    }
  }
}

}  // namespace clsort::tool
