// Wrong requests, host data and options, through the C interface.
#include <array>
#include <cstring>
#include <format>
#include <vector>

#include "fixtures.hpp"

namespace clsort::test {
namespace {

using detail::check;

// C lets an enum hold any number.
template <class Enum>
void set_number(Enum& field, unsigned number) {
  std::memcpy(&field, &number, sizeof field);
}

// A valid sort of pairs, for a test to spoil.
struct Call {
  static constexpr std::size_t count = 16;

  Call() {
    asked.keys = keys.data();
    asked.key_count = 1;
    asked.item_sizes = item_sizes.data();
    asked.array_count = 2;
    data.count = count;
    data.arrays = arrays.data();
  }
  void run() const { check(clsort_run(shared_context().get(), &asked, &data)); }
  void use_offsets(std::array<std::uint64_t, 3> given) {
    std::ranges::copy(given, numbers.begin());
    data.offsets = numbers.data();
    data.segment_count = 2;
  }
  void use_bits(std::uint32_t begin, std::uint32_t end) {
    asked.flags = CLSORT_BIT_RANGE;
    asked.bits_begin = begin;
    asked.bits_end = end;
  }
  void gather() {
    asked.operation = CLSORT_GATHER;
    asked.key_count = 0;
    data.indices = numbers.data();
  }

  Pairs pairs = Pairs::random(count);
  std::array<std::uint64_t, count> numbers{};
  std::array<clsort_key, 2> keys{{{CLSORT_UINT32, 0, 0, 0, 0}, {CLSORT_UINT32, 0, 0, 0, 1}}};
  std::array<std::size_t, 2> item_sizes{4, 4};
  std::array<clsort_host_array, 2> arrays{
      {{pairs.keys.data(), pairs.keys.data()}, {pairs.values.data(), pairs.values.data()}}};
  clsort_request asked = detail::descriptor<clsort_request>();
  clsort_host_data data = detail::descriptor<clsort_host_data>();
};

void refused(const char* start, void (*spoil)(Call&)) {
  Call call;
  spoil(call);
  const auto numbers = call.numbers;
  check_refused(start, [&] { call.run(); });
  CHECK(call.pairs == Pairs::random(Call::count));
  CHECK(call.numbers == numbers);
}

TEST_CASE("the call that the other tests spoil is valid") {
  const Call call;
  call.run();
  CHECK(call.pairs == Pairs::random(Call::count).sorted());
}

TEST_CASE("a wrong field of a request is named, and nothing is written") {
  refused("request.size:", [](Call& c) { c.asked.size = 0; });
  refused("operation:", [](Call& c) { set_number(c.asked.operation, 99); });
  refused("flags: only", [](Call& c) { c.gather(), c.asked.flags = CLSORT_ONE_BASED; });
  refused("algorithm:", [](Call& c) { set_number(c.asked.algorithm, 99); });
  refused("flags:", [](Call& c) { c.asked.flags = 1 << 20; });
  refused("array_count:", [](Call& c) { c.asked.array_count = 0; });
  refused("array_count:", [](Call& c) { c.asked.array_count = CLSORT_MAX_ARRAYS + 1; });
  refused("array_count:", [](Call& c) { c.asked.operation = CLSORT_SEARCH_LEFT; });
  refused("item_sizes:", [](Call& c) { c.asked.item_sizes = nullptr; });
  refused("item_sizes[1]:", [](Call& c) { c.item_sizes[1] = 0; });
  refused("item_sizes[1]:", [](Call& c) { c.item_sizes[1] = SIZE_MAX; });
  refused("offset_size:", [](Call& c) { c.asked.offset_size = 2; });
  refused("index_size:", [](Call& c) { c.asked.index_size = 16; });
}

TEST_CASE("a wrong key is named, and nothing is written") {
  refused("keys:", [](Call& c) { c.asked.keys = nullptr; });
  refused("keys:", [](Call& c) { c.asked.key_count = 0; });
  refused("keys:", [](Call& c) { c.asked.operation = CLSORT_GATHER; });
  refused("keys:", [](Call& c) { c.keys[0] = {CLSORT_BYTES, 0, 0, CLSORT_MAX_KEY_BYTES + 1, 0}; });
  refused("key_count:", [](Call& c) { c.asked.key_count = CLSORT_MAX_KEYS + 1; });
  refused("keys[0].type:", [](Call& c) { set_number(c.keys[0].type, 0); });
  refused("keys[0].type:", [](Call& c) { set_number(c.keys[0].type, 99); });
  refused("keys[0].flags:", [](Call& c) { c.keys[0].flags = 64; });
  refused("keys[0].length:", [](Call& c) { c.keys[0].length = 3; });
  refused("keys[0].length:", [](Call& c) { c.keys[0].type = CLSORT_BYTES; });
  refused("keys[0].offset:", [](Call& c) { c.keys[0].offset = 1; });
  refused("keys[0].offset:", [](Call& c) { c.keys[0].offset = SIZE_MAX; });
  refused("keys[0].array:", [](Call& c) { c.keys[0].array = 2; });
  refused("bits_end:", [](Call& c) { c.asked.bits_end = 8; });
  refused("bits:", [](Call& c) { c.use_bits(0, 33); });
  refused("bits:", [](Call& c) { c.use_bits(9, 8); });
  refused("bits:", [](Call& c) { c.use_bits(0, 8), c.keys[0].type = CLSORT_INT32; });
  refused("bits:", [](Call& c) { c.use_bits(0, 8), c.asked.key_count = 2; });
}

TEST_CASE("wrong host data is named, and nothing is written") {
  refused("data.size:", [](Call& c) { c.data.size = 1; });
  refused("count:", [](Call& c) { c.data.count = UINT64_MAX; });
  refused("arrays:", [](Call& c) { c.data.arrays = nullptr; });
  refused("arrays[1].source:", [](Call& c) { c.arrays[1].source = nullptr; });
  refused("arrays[1].destination:", [](Call& c) { c.arrays[1].destination = nullptr; });
  refused("indices:", [](Call& c) { c.asked.operation = CLSORT_ARGSORT; });
  refused("indices[3]:", [](Call& c) { c.gather(), c.numbers[3] = Call::count; });
  refused("inverse:", [](Call& c) { c.gather(), c.data.inverse = c.numbers.data(); });
  refused("queries:", [](Call& c) { c.data.query_count = 1; });
  refused("offsets:", [](Call& c) { c.data.segment_count = 1; });
  refused("offsets[2]:", [](Call& c) { c.use_offsets({0, 9, 8}); });
  refused("offsets[2]:", [](Call& c) { c.use_offsets({0, 9, Call::count + 1}); });
  refused("segment_size:", [](Call& c) { c.use_offsets({0, 1, 2}), c.asked.segment_size = 2; });
  refused("starts:", [](Call& c) { c.data.starts = &c.numbers, c.asked.segment_size = 2; });
  refused("starts:",
          [](Call& c) { c.data.starts = &c.numbers, c.keys[0].flags = CLSORT_DESCENDING; });
  refused("key_limit:",
          [](Call& c) { c.data.starts = &c.numbers, c.asked.key_limit = UINT64_MAX; });
  refused("index_size:", [](Call& c) {
    c.data.indices = &c.numbers;
    c.asked.index_size = 4;
    c.data.count = std::uint64_t{1} << 32;
  });
}

TEST_CASE("the first fault is named in a list so long that threads share it") {
  constexpr std::size_t count = (1 << 20) - 1;
  std::vector<std::uint32_t> keys(count);
  // Each place but the last begins a thread's share, on some number of cores.
  for (const std::size_t place : {1UZ << 17, 1UZ << 18, 1UZ << 19, count - 1}) {
    std::vector<std::uint64_t> numbers(count + 1, 5);
    numbers[place] = 4;
    numbers[count] = count + 1;
    check_refused(std::format("offsets[{}]: 4 goes backwards", place),
                  [&] { sort(shared_context(), keys, {.segments = numbers}); });
    numbers[place] = numbers[count - 1] = count;
    check_refused(std::format("indices[{}]:", place), [&] {
      run(shared_context(), {.operation = operation::gather, .record_size = 4},
          {.keys = keys.data(), .count = count, .indices = numbers.data()});
    });
  }
}

TEST_CASE("host arrays that overlap are refused") {
  refused("arrays[1].destination: it overlaps arrays[0]", [](Call& c) {
    c.data.count = 8;
    c.arrays[1] = {&c.pairs.keys[7], &c.pairs.keys[7]};
  });
  refused("arrays[0].destination: it overlaps arrays[0].source", [](Call& c) {
    c.data.count = 8;
    c.arrays[0].destination = &c.pairs.keys[1];
  });
  refused("inverse: it overlaps indices", [](Call& c) {
    c.data.count = 8;
    c.data.indices = c.numbers.data();
    c.data.inverse = &c.numbers[7];
  });
}

TEST_CASE("a descriptor of another version works while the fields that differ are zero") {
  Call call;
  call.data.size = offsetof(clsort_host_data, offsets);
  call.data.segment_count = 7;  // lies past the size
  struct {
    clsort_request known;
    std::uint64_t newer;
  } grown{call.asked, 1};
  grown.known.size = sizeof grown;
  const auto run = [&] { check(clsort_run(shared_context().get(), &grown.known, &call.data)); };
  check_refused("request: it sets fields", run);
  grown.newer = 0;
  run();
  CHECK(call.pairs == Pairs::random(Call::count).sorted());
}

TEST_CASE("a null pointer is named") {
  const Call call;
  clsort_context* ctx = shared_context().get();
  check_refused("context:", [&] { check(clsort_run(nullptr, &call.asked, &call.data)); });
  check_refused("request:", [&] { check(clsort_run(ctx, nullptr, &call.data)); });
  check_refused("data:", [&] { check(clsort_run(ctx, &call.asked, nullptr)); });
  check_refused("text:", [&] { check(clsort_explain(ctx, &call.asked, nullptr)); });
  check_refused("bytes:", [&] { check(clsort_scratch_size(ctx, &call.asked, nullptr)); });
  check_refused("plan:", [&] { check(clsort_plan_create(ctx, &call.asked, nullptr)); });
  check_refused("plan:", [&] { check(clsort_plan_check(nullptr)); });
  check_refused("context:", [&] { check(clsort_context_create(nullptr, nullptr)); });
  check_refused("count:", [&] { check(clsort_device_count(nullptr)); });
  check_refused("info:", [&] { check(clsort_device_describe(0, nullptr)); });
  CHECK(clsort_sort(ctx, CLSORT_FLOAT32, nullptr, 0) == CLSORT_OK);
}

TEST_CASE("ranges of different lengths are refused") {
  Words keys{2, 1};
  Words values{0};
  check_refused("payload: 1 items", [&] { sort_by_key(shared_context(), keys, values); });
  check_refused("array: 2 items", [&] { gather(shared_context(), values, keys); });
  CHECK(keys == Words{2, 1});
}

}  // namespace
}  // namespace clsort::test
