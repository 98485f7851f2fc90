#include "cell.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <numeric>

#include "check.hpp"
#include "distributions.hpp"
#include "parallel.hpp"

namespace clsort::bench {
namespace {

// Fills bytes with noise that follows from one word.
void fill(std::byte* to, std::size_t size, std::uint64_t word) {
  for (std::size_t at = 0; at < size; at += sizeof word, word = mix(word)) {
    std::memcpy(to + at, &word, std::min(sizeof word, size - at));
  }
}

template <class Number>
void make_numbers(const Cell& cell, std::uint64_t seed, Number* keys) {
  in_parallel(cell.count, [&cell, seed, keys](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      Draw draw(seed, i, cell.count, 8 * sizeof(Number));
      keys[i] = static_cast<Number>(cell.distribution->key(draw));
    }
  });
}

void make_records(const Cell& cell, std::uint64_t seed, std::byte* records) {
  const Layout& layout = *cell.layout;
  const std::size_t size = layout.item_sizes[0];
  in_parallel(cell.count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      Draw draw(seed, i, cell.count, 64);
      std::byte* record = records + i * size;
      fill(record, layout.common_prefix, seed);
      fill(record + layout.common_prefix, size - layout.common_prefix,
           std::byteswap(cell.distribution->key(draw)));
      if (size > layout.key_size) fill(record + size - 4, 4, i);
    }
  });
}

void make_keys(const Cell& cell, std::uint64_t seed, const HostArrays& arrays) {
  if (cell.layout->key == CLSORT_BYTES) return make_records(cell, seed, arrays.data(0));
  with_unsigned(cell.layout->key_size,
                [&]<class Number>(Number) { make_numbers(cell, seed, arrays.data<Number>(0)); });
}

void make_payloads(const Cell& cell, const HostArrays& arrays) {
  if (!cell.layout->has_payloads()) return;
  in_parallel(cell.count, [&](std::size_t begin, std::size_t end) {
    auto* positions = arrays.data<std::uint32_t>(1);
    std::iota(positions + begin, positions + end, static_cast<std::uint32_t>(begin));
    for (std::size_t array = 2; array < cell.array_count(); ++array) {
      const std::size_t size = cell.layout->item_sizes[array];
      fill(arrays.data(array) + begin * size, (end - begin) * size, mix(array));
    }
  });
}

// Lengths are uniform between 0 and twice the mean.
std::vector<std::uint32_t> make_offsets(const Cell& cell, std::uint64_t seed) {
  std::vector<std::uint32_t> offsets{0};
  Draw draw(~seed, 0, 1, 64);
  while (offsets.back() < cell.count) {
    const std::size_t length =
        cell.mean_segment == 0 ? cell.count : draw.word() % (2 * cell.mean_segment + 1);
    offsets.push_back(static_cast<std::uint32_t>(std::min(cell.count, offsets.back() + length)));
  }
  return offsets;
}

}  // namespace

std::size_t Cell::total_bytes() const {
  return count * std::reduce(layout->item_sizes.begin(), layout->item_sizes.end());
}

void HostArrays::make_room(const Cell& cell) {
  blocks_.resize(std::max(blocks_.size(), cell.array_count()));
  for (std::size_t array = 0; array < cell.array_count(); ++array) {
    const std::size_t size = cell.bytes(array);
    if (blocks_[array].size >= size) continue;
    blocks_[array] = {};
    blocks_[array] = {{::operator new(size), [](void* block) { ::operator delete(block); }}, size};
    // A download would take these page faults on one thread.
    in_parallel(size, [to = data(array)](std::size_t begin, std::size_t end) {
      std::memset(to + begin, 0, end - begin);
    });
  }
}

void HostArrays::copy(const Cell& cell, const HostArrays& from) {
  constexpr std::size_t least_per_thread = 8 << 20;
  for (std::size_t array = 0; array < cell.array_count(); ++array) {
    const auto copy_part = [&](std::size_t begin, std::size_t end) {
      std::memcpy(data(array) + begin, from.data(array) + begin, end - begin);
    };
    in_parallel(cell.bytes(array), copy_part, least_per_thread);
  }
}

void Input::generate(const Cell& cell, std::uint64_t seed) {
  arrays.make_room(cell);
  make_keys(cell, seed, arrays);
  make_payloads(cell, arrays);
  offsets = make_offsets(cell, seed);
  checksum = checksum_of(cell, arrays, offsets);
}

}  // namespace clsort::bench
