#include "run/outgrow_host.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <vector>

#include "run/operands.hpp"
#include "split/host_arrays.hpp"
#include "split/with_size.hpp"

namespace clsort::run {
namespace {

constexpr std::size_t cache_line = 64;  // what one access at a random place moves

void store_number(void* numbers, std::size_t size, std::uint64_t i, std::uint64_t number) {
  const auto store = [&](auto sized) {
    std::memcpy(static_cast<std::byte*>(numbers) + i * sizeof sized, &sized, sizeof sized);
  };
  size == 4 ? store(static_cast<std::uint32_t>(number)) : store(number);
}

}  // namespace

split::Order order_of(const planning::Request& request) {
  std::optional<Range> bits;
  if (request.bits) bits = {request.bits->begin, request.bits->end};
  if (is_search(request)) return {request.keys, request.item_sizes, bits};
  return split::Order::of_sort(request.keys, request.item_sizes, bits);
}

void HostWork::copy(std::span<const split::Move> moves, std::size_t item_size,
                    const std::byte* from, std::byte* to) const {
  std::uint64_t count = 0;
  for (const split::Move& move : moves) count += move.count;
  crew_.share({0, count}, item_size, [&](Range share) {
    std::uint64_t before = 0;
    for (const split::Move& move : moves) {
      const auto in_move = [&](std::uint64_t i) {
        return std::clamp(i, before, before + move.count) - before;
      };
      const Range part{in_move(share.begin), in_move(share.end)};
      std::memcpy(to + (move.to + part.begin) * item_size,
                  from + (move.from + part.begin) * item_size, part.size() * item_size);
      before += move.count;
    }
  });
}

void HostWork::extract(const std::byte* items, std::size_t item_size, std::uint64_t count,
                       std::size_t size, std::byte* packed) const {
  crew_.share({0, count}, item_size, [=](Range share) {
    split::with_size(size, [=](auto bytes) {
      for (std::uint64_t i = share.begin; i < share.end; ++i) {
        std::memcpy(packed + i * bytes, items + i * item_size, bytes);
      }
    });
  });
}

void HostWork::number(const planning::Request& request, Range positions, std::byte* indices) const {
  const std::size_t index_size = request.index_size;
  const std::uint64_t first = request.first_index;
  crew_.share(positions, index_size, [=](Range share) {
    for (std::uint64_t p = share.begin; p < share.end; ++p) {
      store_number(indices, index_size, p - positions.begin, first + p);
    }
  });
}

void HostWork::invert(const planning::Request& request, Range places, const std::byte* indices,
                      void* inverse) const {
  const std::size_t index_size = request.index_size;
  const std::uint64_t first = request.first_index;
  crew_.share(places, cache_line, [=](Range share) {
    for (std::uint64_t place = share.begin; place < share.end; ++place) {
      const std::uint64_t index = number_at(indices, index_size, place - places.begin);
      store_number(inverse, index_size, index - first, first + place);
    }
  });
}

void HostWork::find_starts(const split::Order& order, split::Arrays sorted,
                           const planning::Request& request, const clsort_host_data& data) const {
  crew_.share({0, request.key_limit + 1}, cache_line, [&](Range share) {
    std::uint64_t start = 0;
    for (std::uint64_t key = share.begin; key < share.end; ++key) {
      const auto is_below = [&](std::uint64_t i) { return order.value(sorted, i) < key; };
      // Doubling steps cost little whether there are few items to a key or many.
      std::uint64_t end = start;
      for (std::uint64_t step = 1; end < data.count && is_below(end); step *= 2) {
        start = end + 1;
        end = std::min(data.count, end + step);
      }
      while (start < end) {
        const std::uint64_t middle = std::midpoint(start, end);
        if (is_below(middle)) {
          start = middle + 1;
        } else {
          end = middle;
        }
      }
      store_number(data.starts, request.index_size, key, start);
    }
  });
}

void HostWork::gather(const planning::Request& request, const clsort_host_data& data) const {
  const auto in_place = [&](std::size_t a) {
    return data.arrays[a].source == data.arrays[a].destination;
  };
  std::size_t largest_in_place = 0;
  for (std::size_t a = 0; a < request.item_sizes.size(); ++a) {
    if (in_place(a)) largest_in_place = std::max(largest_in_place, request.item_sizes[a]);
  }
  split::HostArrays spare;
  if (largest_in_place > 0) spare.reserve(std::array{largest_in_place}, data.count);

  const Range extent = extent_of(request, data);
  for (std::size_t a = 0; a < request.item_sizes.size(); ++a) {
    const auto* source = static_cast<const std::byte*>(data.arrays[a].source);
    auto* destination = static_cast<std::byte*>(data.arrays[a].destination);
    if (in_place(a)) {
      copy(std::array{split::Move{0, 0, data.count}}, request.item_sizes[a], source,
           spare.arrays()[0]);
      source = spare.arrays()[0];
    }
    crew_.share({extent.begin, extent.end}, cache_line, [&](Range share) {
      split::with_size(request.item_sizes[a], [&](auto size) {
        for (std::uint64_t i = share.begin; i < share.end; ++i) {
          const std::uint64_t from = number_at(data.indices, request.index_size, i);
          std::memcpy(destination + i * size, source + from * size, size);
        }
      });
    });
  }
}

void HostWork::search(const planning::Request& request, const clsort_host_data& data) const {
  const split::Order order = order_of(request);
  const std::array sorted{static_cast<const std::byte*>(data.arrays[0].source)};
  const std::array queries{static_cast<const std::byte*>(data.queries)};
  const auto side =
      request.operation == CLSORT_SEARCH_LEFT ? split::Side::before_ties : split::Side::after_ties;
  crew_.share({0, data.query_count}, 8 * cache_line, [&](Range share) {
    std::vector<std::uint64_t> code(order.code_words());
    for (std::uint64_t q = share.begin; q < share.end; ++q) {
      order.encode(queries, q, code);
      store_number(data.indices, request.index_size, q,
                   order.search(sorted, {0, data.count}, code, side));
    }
  });
}

}  // namespace clsort::run
