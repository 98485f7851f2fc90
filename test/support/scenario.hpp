// One request with its input and its place in memory: all that is needed to repeat a check.
#pragma once

#include <clsort/clsort.hpp>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clsort::test {

enum class Home { host, device };

inline constexpr std::uint32_t all_arrays = ~std::uint32_t{0};

struct Scenario {
  clsort::request request;  // its largest count and segments are at least the scenario's own
  std::uint64_t count = 0;
  // Of the keys' 64-bit words in turn, the most significant first, and then round again.
  std::vector<std::string_view> distributions{"uniform"};
  std::vector<std::uint64_t> offsets{};
  std::uint64_t query_count = 0;
  Home home = Home::host;
  std::uint32_t apart = 0;            // bit i % 32: array i has a destination of its own
  std::size_t device_count_size = 0;  // above 0, the device reads the count from a buffer
  std::size_t margin = 24;            // aligned units before and after every array
  std::uint64_t seed = 1;

  // Of the array of keys, then of each payload.
  [[nodiscard]] std::vector<std::size_t> item_sizes() const;
  [[nodiscard]] clsort::request full_request() const;
  [[nodiscard]] bool moves_arrays() const;
  [[nodiscard]] bool searches() const;
};

std::string describe(const Scenario& scenario);

// Offsets from `begin` to `end`, of segments whose lengths are uniform up to `longest`.
std::vector<std::uint64_t> ragged_offsets(std::uint64_t begin, std::uint64_t end,
                                          std::uint64_t longest, std::uint64_t seed = 1);

}  // namespace clsort::test
