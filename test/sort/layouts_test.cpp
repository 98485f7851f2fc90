// Each layout of key and payload that the kernels are compiled for, on every distribution.
#include <cstdint>

#include "support/check.hpp"

namespace clsort::test {
namespace {

// Within one tile, past one, and at a size that takes several levels once scaled down.
void check_distributions(const request& asked) {
  Scenario scenario{.request = asked};
  for (const std::string_view name : distribution_names()) {
    scenario.distributions = {name};
    scenario.request.descending = ++scenario.seed % 3 == 0;
    scenario.apart = static_cast<std::uint32_t>(scenario.seed);
    scenario.margin = scenario.seed % 7;
    for (const std::uint64_t count : {201U, 7001U}) {
      scenario.count = count;
      check_both(scenario);
    }
    scenario.count = 50'021;
    scenario.request.algorithm = algorithm::radix;
    check(scenario, scaled_down);
  }
}

void check_large(const request& asked) {
  // A GPU needs some millions of items before it makes more than one pass.
  const std::uint64_t count = context_with().device().is_gpu != 0 ? 2'500'003 : 300'007;
  for (const std::string_view name : {"uniform", "plummer", "zipf", "half-equal", "nested"}) {
    check({.request = asked, .count = count, .distributions = {name}});
  }
}

TEST_SUITE("32-bit") {
  TEST_CASE("bare 32-bit keys") {
    check_distributions({.key = uint32});
    check_distributions({.key = int32});
    check_large({.key = uint32});
  }

  TEST_CASE("32-bit keys with a 4-byte payload") {
    check_distributions({.key = uint32, .payloads = {4}});
    check_distributions({.key = int32, .payloads = {4}});
    check_large({.key = uint32, .payloads = {4}});
  }

  TEST_CASE("keys that rise or fall already keep their ties in input order") {
    for (const bool descending : {false, true}) {
      for (const std::string_view name : {"falling-ties", "reversed", "sorted"}) {
        check({.request = {.key = uint32, .descending = descending, .payloads = {4}},
               .count = 50'021,
               .distributions = {name}},
              scaled_down);
      }
    }
  }

  TEST_CASE("frequent bare keys go back to their places among the others") {
    for (const std::string_view name : {"dwindling", "half-equal", "equal", "terraces"}) {
      for (std::uint64_t count = 510; count < 200'000; count += count < 550 ? 1 : count) {
        check({.request = {.key = int32, .descending = count % 3 == 0},
               .count = count,
               .distributions = {name},
               .apart = count % 2 == 0 ? 1U : 0U,
               .seed = count});
      }
    }
  }

  TEST_CASE("keys in a narrow range are counted, and those beyond the sample are not lost") {
    for (std::uint64_t seed = 1; seed <= 200; ++seed) {
      Scenario scenario{
          .request = {.key = seed % 2 == 0 ? int32 : uint32, .descending = seed % 3 == 0},
          .count = 9000 + seed,
          .distributions = {"neighbours"},
          .apart = seed % 5 == 0 ? 1U : 0U,
          .seed = seed};
      if (seed % 7 == 0) scenario.offsets = {3, 4001, 4010, 8999};
      check(scenario, scaled_down);
      scenario.request.payloads = {4};
      check(scenario, scaled_down);
    }
  }

  TEST_CASE("ties neither drop nor repeat items") {
    for (const std::uint64_t count : {5'000U, 100'003U}) {
      check_both({.request = {.key = uint32, .payloads = {4}},
                  .count = count,
                  .distributions = {"three"}});
    }
  }
}

TEST_SUITE("64-bit") {
  TEST_CASE("bare 64-bit keys") {
    check_distributions({.key = uint64});
    check_large({.key = int64});
  }

  TEST_CASE("64-bit keys with a 4-byte payload") {
    check_distributions({.key = int64, .payloads = {4}});
    check_large({.key = uint64, .payloads = {4}});
  }

  TEST_CASE("a bit range orders by its bits alone and moves the whole key") {
    for (const bit_range bits : {bit_range{5, 5}, {1, 64}, {32, 64}, {63, 64}, {0, 33}, {7, 23}}) {
      for (const bool descending : {false, true}) {
        check_both({.request = {.key = uint64, .bits = bits, .descending = descending},
                    .count = 7001,
                    .apart = descending ? all_arrays : 0});
      }
    }
  }

  TEST_CASE("interleaved pairs move whole with the key in either half") {
    check_distributions({.key = key{int32, 0}, .record_size = 8});
    check_distributions({.key = key{uint32, 4}, .record_size = 8});
    check_both({.request = {.key = key{int16, 3}, .record_size = 8}, .count = 7001});
    check_both({.request = {.key = uint32, .bits = 21, .record_size = 8}, .count = 7001});
  }
}

TEST_SUITE("floats") {
  TEST_CASE("bare float32 keys") {
    check_distributions({.key = float32});
    check_distributions({.key = key{.type = float32, .total_order = true}});
  }

  TEST_CASE("float32 keys with a 4-byte payload") {
    check_distributions({.key = float32, .payloads = {4}});
  }

  TEST_CASE("floats whose leading bits tie in crowds") {
    for (std::uint64_t count = 257; count < 25'000; count += count / 3) {
      for (const std::string_view name : {"normal", "lognormal"}) {
        for (const request& asked :
             {request{.key = float32, .payloads = {4}}, request{.key = float64, .payloads = {8}}}) {
          check({.request = asked, .count = count, .distributions = {name}, .seed = count});
        }
      }
    }
  }

  TEST_CASE("floats that are even by value, at every scale and in every order") {
    for (std::uint64_t seed = 1; seed <= 48; ++seed) {
      for (request asked : {request{.key = float32}, request{.key = float32, .payloads = {4}},
                            request{.key = float64, .payloads = {8}}}) {
        asked.key = key{
            .type = asked.key[0].type, .descending = seed % 2 == 0, .total_order = seed % 3 == 0};
        Scenario scenario{
            .request = asked, .count = 4001, .distributions = {"scaled-floats"}, .seed = seed};
        check(scenario);
        check(scenario, scaled_down);
      }
    }
  }

  TEST_CASE("float64 keys with an 8-byte payload") {
    check_distributions({.key = float64, .payloads = {8}});
  }
}

TEST_SUITE("narrow") {
  TEST_CASE("bare 8-bit keys") {
    check_distributions({.key = uint8});
    check_distributions({.key = int8});
  }

  TEST_CASE("bare keys of few values are tallied in any order and up to a count on the device") {
    // As on a GPU, 16-bit keys are counted in slices.
    const std::string sliced = "tally.least_count=0,local_memory=200000";
    for (const type narrow : {int8, uint16, float16, bfloat16}) {
      // The CPU shape on a GPU leaves them to radix, which other cases test.
      Scenario scenario{.request = {.key = narrow, .max_count = 600'011}, .home = Home::device};
      if (!explain(context_with(sliced), scenario.request).contains("tally")) continue;
      scenario.device_count_size = 4;
      for (const std::uint64_t count : {0U, 1U, 257U, 65'536U, 600'011U}) {
        scenario.count = count;
        scenario.distributions = {count % 2 == 0 ? "every" : "zipf"};
        scenario.request.descending = ++scenario.seed % 2 == 0;
        scenario.apart = scenario.seed % 3 == 0 ? 1 : 0;
        check(scenario, sliced);
      }
    }
  }

  TEST_CASE("bare 16-bit keys of odd and even counts") {
    Scenario scenario{.request = {.key = float16, .algorithm = algorithm::radix}};
    for (const std::string_view name : distribution_names()) {
      scenario.distributions = {name};
      for (const std::uint64_t count : {32U, 33U, 34U, 63U, 511U, 512U, 513U, 3000U, 10'007U}) {
        scenario.count = count;
        scenario.request.descending = ++scenario.seed % 2 == 0;
        scenario.apart = scenario.seed % 3 == 0 ? 1 : 0;
        check(scenario);
      }
    }
  }

  TEST_CASE("16-bit keys with an 8-byte payload") {
    check_distributions({.key = int16, .payloads = {8}});
    check_both({.request = {.key = uint16, .bits = {{3, 12}}, .payloads = {8}}, .count = 7001});
  }

  TEST_CASE("all 65536 half floats take NumPy's order and none is lost") {
    for (const type half : {float16, bfloat16}) {
      for (const bool descending : {false, true}) {
        Scenario scenario{.request = {.key = half, .descending = descending},
                          .count = 65'536,
                          .distributions = {"every"}};
        check_both(scenario);
        // In a record, the zeros tie and so do the NaNs.
        scenario.request.record_size = 3;
        check_both(scenario);
      }
    }
  }
}

}  // namespace
}  // namespace clsort::test
