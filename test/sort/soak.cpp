// Compares random requests with std::stable_sort, for as long as it is asked to.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdint>
#include <string>

#include "support/carry_out.hpp"
#include "support/random_scenario.hpp"

namespace {

using namespace clsort::test;

struct Settings {
  std::uint64_t seed = 1;
  std::uint64_t families = 1;
  std::uint64_t requests = 1000;
  std::uint64_t first = 0;
  std::uint64_t most_items = 200'000;
  std::string shape;
};

bool soak_family(const Settings& settings, std::uint64_t family_seed) {
  const Family family = random_family(family_seed);
  for (std::uint64_t n = settings.first; n < settings.first + settings.requests; ++n) {
    const std::uint64_t seed = (family_seed << 32) + n;
    const std::string tuning = random_tuning(family, seed);
    const std::string fault = fault_in(context_with(tuning, settings.shape),
                                       random_scenario(family, seed, settings.most_items));
    if (fault.empty()) continue;
    fmt::print("{}\ntuning: {}\nrepeat it with --seed {} --first {} --requests 1 --most-items {}\n",
               fault, tuning, family_seed, n, settings.most_items);
    return false;
  }
  fmt::print("seed {}: {} requests right (items of {} bytes, {} key of {}, payload of {}; {})\n",
             family_seed, settings.requests, family.item_size, family.floats ? "float" : "integer",
             family.key_size, family.payload_size, family.tuning);
  return true;
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  CLI::App app("Compares random requests with std::stable_sort.");
  app.option_defaults()->always_capture_default();
  app.add_option("--seed", settings.seed, "Of the first family: requests that share programs");
  app.add_option("--families", settings.families, "How many, with consecutive seeds");
  app.add_option("--requests", settings.requests, "In each family");
  app.add_option("--first", settings.first, "The number of each family's first request");
  app.add_option("--most-items", settings.most_items, "In one request");
  app.add_option("--shape", settings.shape, "gpu or cpu");
  CLI11_PARSE(app, argc, argv);
  bool right = true;
  for (std::uint64_t i = 0; i < settings.families; ++i) {
    right &= soak_family(settings, settings.seed + i);
    std::fflush(stdout);
  }
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
