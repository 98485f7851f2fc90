#include "run/operands.hpp"

#include <fmt/core.h>

#include <array>

namespace clsort::run {

std::string Operand::name() const {
  constexpr std::array names{"source", "destination", "offsets",      "indices", "inverse",
                             "starts", "queries",     "device_count", "scratch"};
  const char* own = names.at(static_cast<std::size_t>(field));
  return field <= Field::destination ? fmt::format("arrays[{}].{}", array, own) : own;
}

std::vector<Operand> operands_of(const planning::Request& request, std::uint64_t count,
                                 std::uint64_t segment_count, std::uint64_t query_count) {
  std::vector<Operand> operands;
  operands.reserve(2 * request.item_sizes.size() + 4);
  for (std::size_t i = 0; i < request.item_sizes.size(); ++i) {
    operands.push_back({Field::source, i, request.item_sizes[i], count, false});
    if (moves_arrays(request)) {
      operands.push_back({Field::destination, i, request.item_sizes[i], count, true});
    }
  }
  if (request.max_segments > 0) {
    operands.push_back({Field::offsets, 0, request.offset_size, segment_count + 1, false});
  }
  if (request.with_indices) {
    operands.push_back({Field::indices, 0, request.index_size,
                        is_search(request) ? query_count : count,
                        request.operation != CLSORT_GATHER});
  }
  if (request.with_inverse) {
    operands.push_back({Field::inverse, 0, request.index_size, count, true});
  }
  if (request.with_starts) {
    operands.push_back({Field::starts, 0, request.index_size, request.key_limit + 1, true});
  }
  if (is_search(request)) {
    operands.push_back({Field::queries, 0, request.item_sizes[0], query_count, false});
  }
  return operands;
}

}  // namespace clsort::run
