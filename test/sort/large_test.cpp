// Counts and sizes past 32 bits, and many repeats. These take minutes and about 10 GiB of memory.
#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include "mix.hpp"
#include "support/check.hpp"
#include "support/device_buffer.hpp"
#include "support/reference.hpp"

namespace clsort::test {
namespace {

constexpr std::uint64_t gibi = std::uint64_t{1} << 30;

bool fits_one_buffer(const context& ctx, std::uint64_t bytes) {
  cl_device_id device = nullptr;
  require_success(
      clGetCommandQueueInfo(ctx.queue(), CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr));
  cl_ulong largest = 0;
  require_success(
      clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, nullptr));
  return bytes + 4096 <= largest;
}

template <class Item, class Make>
std::vector<Item> sorted_items(request asked, std::uint64_t count, Make item_at) {
  const context& ctx = context_with();
  std::vector<Item> items(count);
  for (std::uint64_t i = 0; i < count; ++i) items[i] = item_at(i);
  asked.record_size = sizeof(Item);
  asked.max_count = count;
  if (!fits_one_buffer(ctx, std::max(count * sizeof(Item), scratch_size(ctx, asked)))) {
    MESSAGE("the device takes no buffer so large, so the array is sorted in parts");
  }
  run(ctx, asked, {.keys = static_cast<void*>(items.data()), .count = count});
  ctx.release_memory();
  return items;
}

// For keys below 256, a counting sort gives each item's one right place without a second array.
template <class Make, class KeyOf>
void check_by_counting(const request& asked, std::uint64_t count, Make item_at, KeyOf key_of) {
  const auto sorted = sorted_items<decltype(item_at(0))>(asked, count, item_at);
  std::array<std::uint64_t, 256> places{};
  for (std::uint64_t i = 0; i < count; ++i) ++places[key_of(item_at(i))];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), std::uint64_t{0});
  std::uint64_t misplaced = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    const auto item = item_at(i);
    misplaced += sorted[places[key_of(item)]++] == item ? 0U : 1U;
  }
  CHECK(misplaced == 0);
}

void check_bytes(std::uint64_t count) {
  check_by_counting(
      {.key = uint8, .bits = {{3, 8}}}, count,
      [](std::uint64_t i) { return static_cast<std::uint8_t>(bench::mix(i)); },
      [](std::uint8_t item) { return std::size_t{item} / 8; });
}

TEST_SUITE("large") {
  TEST_CASE("2^31 items which is the most that 32-bit positions serve") { check_bytes(2 * gibi); }
  TEST_CASE("just over 2^31 items") { check_bytes(2 * gibi + 1); }
  TEST_CASE("just over 2^32 items") { check_bytes(4 * gibi + 12'345); }

  TEST_CASE("keys in a buffer past 4 GiB") {
    const std::uint64_t count = gibi / 2 + 12'345;
    const auto sorted = sorted_items<std::uint64_t>({.key = uint64}, count, bench::mix);
    CHECK(std::ranges::is_sorted(sorted));
    std::uint64_t checksum = 0;
    for (std::uint64_t i = 0; i < count; ++i) {
      checksum += bench::mix(sorted[i]) - bench::mix(bench::mix(i));
    }
    CHECK(checksum == 0);
  }

  TEST_CASE("records in a buffer past 4 GiB") {
    using Record = std::array<std::uint64_t, 13>;
    const auto record_at = [](std::uint64_t i) {
      Record record{};
      std::ranges::iota(record, bench::mix(i));
      return record;
    };
    check_by_counting({.key = uint8}, 4 * gibi / sizeof(Record) + 12'345, record_at,
                      [](const Record& record) { return record[0] % 256; });
  }
}

TEST_SUITE("repeats") {
  TEST_CASE("a thousand repeats of a large stable sort give the same bytes") {
    const context& ctx = context_with();
    const Scenario scenario{.request = {.key = uint32, .payloads = {4}},
                            .count = ctx.device().is_gpu != 0 ? 4'000'037U : 1'000'003U,
                            .distributions = {"zipf"},
                            .apart = all_arrays};
    const Operands input = make_input(scenario);
    const Operands expected = reference_result(scenario, input);
    Operands operands = input;
    for (int repeat = 0; repeat < 1000; ++repeat) {
      operands = input;
      carry_out(ctx, scenario, operands);
      REQUIRE_MESSAGE(first_difference(operands, expected) == "", "repeat ", repeat);
    }
  }
}

}  // namespace
}  // namespace clsort::test
