#include "plan/fields.hpp"

#include <algorithm>
#include <bit>

namespace clsort::planning {
namespace {

abi::u8 fraction_bits(clsort_type type) {
  switch (type) {
    case CLSORT_BFLOAT16:
      return 7;
    case CLSORT_FLOAT16:
      return 10;
    case CLSORT_FLOAT32:
      return 23;
    case CLSORT_FLOAT64:
      return 52;
    default:
      return 0;
  }
}

// Nothing travels with bare keys, so nobody can tell in which order their ties were.
bool has_bare_keys(const Request& request) {
  return request.operation == CLSORT_SORT && !request.with_indices && !request.with_inverse &&
         request.keys.size() == 1 && request.item_sizes.size() == 1 &&
         request.item_sizes[0] == request.keys[0].length;
}

abi::KeyOrder order_of(const clsort_key& key, bool bare) {
  abi::KeyOrder order{
      .low_bit = 0, .bits = 8, .fraction_bits = fraction_bits(key.type), .flags = 0};
  const bool is_float = order.fraction_bits != 0;
  if (is_float || (key.type >= CLSORT_INT8 && key.type <= CLSORT_INT64)) {
    order.flags |= abi::ORDER_SIGNED;
  }
  if ((key.flags & CLSORT_DESCENDING) != 0) order.flags |= abi::ORDER_DESCENDING;
  if (is_float && (key.flags & CLSORT_TOTAL_ORDER) == 0) {
    order.flags |= abi::ORDER_NANS_LAST;
    if (!bare) order.flags |= abi::ORDER_TIES;
  }
  return order;
}

// Appends a field for each 64-bit word of a number that has bits in the range.
void append_number(std::vector<Field>& fields, const Field& number, BitRange range) {
  const std::size_t words = (number.size + 7) / 8;
  for (std::size_t word = words; word-- > 0;) {
    const std::size_t begin = std::max<std::size_t>(range.begin, 64 * word);
    const std::size_t end = std::min<std::size_t>(range.end, 64 * word + 64);
    if (begin >= end) continue;
    Field& field = fields.emplace_back(number);
    field.offset += 8 * (number.big_endian ? words - 1 - word : word);
    field.size /= words;
    field.order.low_bit = static_cast<abi::u8>(begin % 64);
    field.order.bits = static_cast<abi::u8>(end - begin);
  }
}

}  // namespace

std::vector<Field> fields_of(const Request& request) {
  std::vector<Field> fields;
  for (const clsort_key& key : request.keys) {
    const Field field{.array = key.array,
                      .offset = key.offset,
                      .size = key.length,
                      .is_string = key.type == CLSORT_BYTES && key.length > 1,
                      .big_endian = (key.flags & CLSORT_BIG_ENDIAN) != 0 && key.length > 1,
                      .order = order_of(key, has_bare_keys(request))};
    if (field.is_string) {
      fields.push_back(field);
    } else {
      const BitRange all{0, static_cast<std::uint32_t>(8 * key.length)};
      append_number(fields, field, request.bits.value_or(all));
    }
  }
  return fields;
}

std::vector<Field> cut_into_words(std::span<const Field> fields) {
  std::vector<Field> words;
  for (const Field& field : fields) {
    for (std::size_t skipped = 0; skipped < field.size; skipped += 8) {
      Field& word = words.emplace_back(field);
      word.offset += skipped;
      word.size = std::min<std::size_t>(field.size - skipped, 8);
    }
  }
  return words;
}

std::vector<JoinedKey> join(std::span<const Field> fields, const Request& request,
                            std::size_t most_bytes) {
  std::vector<JoinedKey> keys(1);
  for (const Field& field : fields) {
    const BufferRef source{Role::source, field.array};
    const auto slot_in = [&](const JoinedKey& key) {
      return static_cast<abi::u8>(std::ranges::find(key.arrays, source) - key.arrays.begin());
    };
    if (keys.back().fields.count == abi::MAX_FIELDS ||
        slot_in(keys.back()) == abi::MAX_FIELD_ARRAYS ||
        keys.back().fields.length + field.length() > most_bytes) {
      keys.emplace_back();
    }
    JoinedKey& key = keys.back();
    if (slot_in(key) == key.arrays.size()) key.arrays.push_back(source);
    key.fields.at[key.fields.count++] = {
        .item_size = static_cast<abi::u32>(request.item_sizes[field.array]),
        .offset = static_cast<abi::u32>(field.offset),
        .size = static_cast<abi::u32>(field.size),
        .begin = key.fields.length,
        .order = field.order,
        .array = slot_in(key),
        .is_string = field.is_string,
        .big_endian = field.big_endian,
        .unused = 0};
    key.fields.length += static_cast<abi::u32>(field.length());
  }
  return keys;
}

std::optional<Primitive> sort_of_whole_items(const Field& key, std::size_t item_size) {
  if (key.is_string || key.big_endian || item_size > 8 || !std::has_single_bit(item_size)) {
    return std::nullopt;
  }
  const auto item_bits = static_cast<unsigned>(8 * item_size);
  const Layout layout{
      .item_bits = item_bits,
      .key_bits = key.order.bits > 32 ? 64U : 32U,
      .float_key = key.order.fraction_bits != 0,
      .stable = key.order.bits < item_bits || (key.order.flags & abi::ORDER_TIES) != 0};
  // A key narrower than its item is shifted down; any other is masked where it lies.
  const auto low_bit = static_cast<abi::u8>(8 * key.offset + key.order.low_bit);
  const bool shifted = item_bits > layout.key_bits;
  abi::KeyOrder order = key.order;
  order.low_bit = shifted ? 0 : low_bit;
  Primitive sort{.layout = layout, .map = abi::key_map(order)};
  sort.map.shift = shifted ? low_bit : 0;
  return sort;
}

}  // namespace clsort::planning
