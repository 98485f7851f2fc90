#include "support/scenario.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>

namespace clsort::test {

std::vector<std::size_t> Scenario::item_sizes() const {
  std::vector<std::size_t> sizes{request.record_size};
  for (const key& field : request.key) {
    if (field.array == 0) sizes[0] = std::max(sizes[0], field.offset + size_of(field));
  }
  sizes.append_range(request.payloads);
  return sizes;
}

request Scenario::full_request() const {
  clsort::request full = request;
  full.max_count = std::max(full.max_count, count);
  if (!offsets.empty()) {
    full.max_segments = std::max<std::uint64_t>({full.max_segments, offsets.size() - 1, 1});
  }
  return full;
}

bool Scenario::moves_arrays() const {
  return request.operation == operation::sort || request.operation == operation::gather;
}

bool Scenario::searches() const {
  return request.operation == operation::search_left ||
         request.operation == operation::search_right;
}

std::string describe(const Scenario& scenario) {
  const request& asked = scenario.request;
  return fmt::format(
      "seed {}, {} items ({}), {} offsets of {} bytes, {} queries, on the {}, apart {:#x}, "
      "margin {}, device count of {} bytes, indices of {} bytes{}{}{}{}{}",
      scenario.seed, scenario.count, fmt::join(scenario.distributions, ", "),
      scenario.offsets.size(), asked.offset_size, scenario.query_count,
      scenario.home == Home::host ? "host" : "device", scenario.apart, scenario.margin,
      scenario.device_count_size, asked.index_size, asked.one_based ? ", one-based" : "",
      asked.with_indices ? ", with indices" : "", asked.with_inverse ? ", with inverse" : "",
      asked.with_starts ? fmt::format(", with starts to {}", asked.key_limit) : "",
      asked.caller_scratch ? ", caller's scratch" : "");
}

std::vector<std::uint64_t> ragged_offsets(std::uint64_t begin, std::uint64_t end,
                                          std::uint64_t longest, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<std::uint64_t> offsets{begin};
  do {
    offsets.push_back(std::min(offsets.back() + random() % (longest + 1), end));
  } while (offsets.back() < end);
  return offsets;
}

}  // namespace clsort::test
