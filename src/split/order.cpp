#include "split/order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "split/with_size.hpp"

namespace clsort::split {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t low_bits(std::uint64_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

struct TypeFacts {
  std::size_t bytes = 0;
  bool is_signed = false;
  unsigned fraction_bits = 0;  // of floats
};

TypeFacts facts_of(const clsort_key& key) {
  switch (key.type) {
    case CLSORT_UINT8:
      return {1};
    case CLSORT_UINT16:
      return {2};
    case CLSORT_UINT32:
      return {4};
    case CLSORT_UINT64:
      return {8};
    case CLSORT_UINT128:
      return {16};
    case CLSORT_INT8:
      return {1, true};
    case CLSORT_INT16:
      return {2, true};
    case CLSORT_INT32:
      return {4, true};
    case CLSORT_INT64:
      return {8, true};
    case CLSORT_FLOAT16:
      return {2, true, 10};
    case CLSORT_BFLOAT16:
      return {2, true, 7};
    case CLSORT_FLOAT32:
      return {4, true, 23};
    case CLSORT_FLOAT64:
      return {8, true, 52};
    case CLSORT_BYTES:
      break;
  }
  return {key.length};
}

template <class Size>
std::uint64_t load(const std::byte* from, Size bytes, bool big_endian) {
  std::uint64_t stored = 0;
  std::memcpy(&stored, from, bytes);
  return big_endian ? std::byteswap(stored) >> (64 - 8 * bytes) : stored;
}

}  // namespace

inline std::uint64_t Order::Word::map(std::uint64_t stored) const {
  std::uint64_t word = stored >> shift;
  if (float_sign == 0) return (word ^ flip) & mask;
  word ^= (word & float_sign) != 0 ? float_sign - 1 : 0;
  word = ((word ^ flip) - rotation) & mask;
  return word == low_zero ? high_zero : std::min(word, last);
}

inline std::uint64_t Order::Word::of(Arrays items, std::uint64_t position) const {
  const std::byte* from = items[array] + position * item_size + offset;
  return map(with_size<8>(bytes, [&](auto size) { return load(from, size, big_endian); }));
}

void Order::Word::of_each(Arrays items, std::uint64_t first, std::span<std::uint64_t> words) const {
  const std::byte* from = items[array] + first * item_size + offset;
  // A copy cannot alias the output, and so stays in registers.
  with_size<8>(bytes, [&, self = *this](auto size) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i] = self.map(load(from + i * self.item_size, size, self.big_endian));
    }
  });
}

Order::Order(std::span<const clsort_key> keys, std::span<const std::size_t> item_sizes,
             std::optional<Range> bits) {
  for (const clsort_key& key : keys) add_key(key, item_sizes[key.array], bits);
}

Order Order::of_sort(std::span<const clsort_key> keys, std::span<const std::size_t> item_sizes,
                     std::optional<Range> bits) {
  Order order(keys, item_sizes, bits);
  if (keys.size() == 1 && item_sizes.size() == 1 && item_sizes[0] == facts_of(keys[0]).bytes) {
    Word& bare = order.words_[0];
    bare.last = bare.mask;
    bare.high_zero = bare.low_zero;
  }
  return order;
}

void Order::add_key(const clsort_key& key, std::size_t item_size, std::optional<Range> bits) {
  const TypeFacts type = facts_of(key);
  const bool big_endian = key.type == CLSORT_BYTES || (key.flags & CLSORT_BIG_ENDIAN) != 0;
  const Range used = bits.value_or(Range{0, 8 * type.bytes});
  for (std::size_t done = 0; done < type.bytes; done += 8) {
    const std::size_t bytes = std::min<std::size_t>(8, type.bytes - done);
    const std::size_t below = type.bytes - done - bytes;  // the key's less significant bytes
    const auto in_word = [&](std::uint64_t bit) {
      return std::clamp<std::uint64_t>(bit, 8 * below, 8 * (below + bytes)) - 8 * below;
    };
    Word word{key.array, item_size, key.offset + (big_endian ? done : below), bytes, big_endian};
    word.shift = static_cast<unsigned>(in_word(used.begin) % 64);
    word.mask = low_bits(in_word(used.end) - in_word(used.begin));
    const std::uint64_t sign = type.is_signed ? std::uint64_t{1} << (8 * bytes - 1) : 0;
    word.flip = (key.flags & CLSORT_DESCENDING) != 0 ? ~sign : sign;
    if (type.fraction_bits != 0) word.float_sign = sign;
    if (type.fraction_bits != 0 && (key.flags & CLSORT_TOTAL_ORDER) == 0) {
      word.rotation = low_bits(type.fraction_bits);  // the number of NaNs of one sign
      word.last = word.mask - 2 * word.rotation + 1;
      word.high_zero = sign - word.rotation;
      word.low_zero = word.high_zero - 1;
    }
    words_.push_back(word);
  }
}

void Order::encode(Arrays items, std::uint64_t position, std::span<std::uint64_t> code) const {
  for (std::size_t w = 0; w < words_.size(); ++w) code[w] = words_[w].of(items, position);
}

std::strong_ordering Order::compare(Arrays items, std::uint64_t position, Code code) const {
  for (std::size_t w = 0; w < words_.size(); ++w) {
    if (const std::uint64_t word = words_[w].of(items, position); word != code[w]) {
      return word <=> code[w];
    }
  }
  return std::strong_ordering::equal;
}

std::uint64_t Order::search(Arrays sorted, Range among, Code code, Side side) const {
  while (among.begin < among.end) {
    const std::uint64_t middle = among.begin + among.size() / 2;
    const auto relation = compare(sorted, middle, code);
    if (side == Side::before_ties ? std::is_lt(relation) : std::is_lteq(relation)) {
      among.begin = middle + 1;
    } else {
      among.end = middle;
    }
  }
  return among.begin;
}

std::optional<std::uint64_t> Order::first_disorder(Arrays items, Range among) const {
  // A word at a time over a block of neighbours, for as long as any of them tie.
  constexpr std::size_t block = 512;
  std::array<std::uint64_t, block + 1> words;
  std::array<std::uint32_t, block> tied;
  for (std::uint64_t first = among.begin; first + 1 < among.end; first += block) {
    const std::size_t pairs = std::min<std::uint64_t>(block, among.end - first - 1);
    std::size_t fault = pairs;
    std::fill_n(tied.begin(), pairs, 1);
    for (const Word& word : words_) {
      word.of_each(items, first, std::span(words).first(pairs + 1));
      std::uint32_t any_tied = 0;
      for (std::size_t i = 0; i < fault; ++i) {
        if ((tied[i] & (words[i] > words[i + 1] ? 1U : 0U)) != 0) fault = i;
        tied[i] &= words[i] == words[i + 1] ? 1U : 0U;
        any_tied |= tied[i];
      }
      if (any_tied == 0) break;
    }
    if (fault < pairs) return first + fault + 1;
  }
  return std::nullopt;
}

std::uint64_t Order::value(Arrays items, std::uint64_t position) const {
  const std::uint64_t low = words_.back().of(items, position);
  const std::uint64_t high = words_.size() > 1 ? words_.front().of(items, position) : 0;
  if (high == 0) return low;
  const int low_width = std::popcount(words_.back().mask);
  return std::countl_zero(high) < low_width ? low_bits(64) : high << low_width | low;
}

}  // namespace clsort::split
