// Compares random requests with std::stable_sort, for as long as it is asked to.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include "support/carry_out.hpp"
#include "support/random_scenario.hpp"

namespace {

using namespace clsort::test;
using Clock = std::chrono::steady_clock;

struct Settings {
  std::uint64_t seed = 1;
  std::uint64_t families = 1;
  std::uint64_t requests = 1000;
  std::uint64_t first = 0;
  std::uint64_t most_items = 200'000;
  std::string shape;
  unsigned threads = 1;
  unsigned seconds = 0;
};

class Soak {
 public:
  explicit Soak(const Settings& settings) : settings_(settings) {}

  // Threads take whole families, and share the contexts.
  bool run() {
    std::vector<std::jthread> threads;
    while (threads.size() < settings_.threads) {
      threads.emplace_back([this] {
        for (std::uint64_t n = taken_++; n < settings_.families; n = taken_++) {
          soak_family(settings_.seed + n);
        }
      });
    }
    threads.clear();
    fmt::print("total: {} right, {} wrong, in {} s\n", right_.load(), wrong_.load(), seconds());
    return wrong_ == 0;
  }

 private:
  [[nodiscard]] std::int64_t seconds() const {
    return std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start_).count();
  }

  [[nodiscard]] bool has_time() const {
    return settings_.seconds == 0 || seconds() < settings_.seconds;
  }

  void soak_family(std::uint64_t family_seed) {
    const Family family = random_family(family_seed);
    std::uint64_t done = 0;
    while (done < settings_.requests && has_time() &&
           is_right(family, family_seed, settings_.first + done)) {
      ++done;
    }
    right_ += done;
    fmt::print("seed {}: {} right by {} s ({})\n", family_seed, done, seconds(), describe(family));
    std::fflush(stdout);
  }

  bool is_right(const Family& family, std::uint64_t family_seed, std::uint64_t number) {
    const std::uint64_t seed = (family_seed << 32) + number;
    const std::string tuning = random_tuning(family, seed);
    const std::string fault = fault_in(context_with(tuning, settings_.shape),
                                       random_scenario(family, seed, settings_.most_items));
    if (fault.empty()) return true;
    ++wrong_;
    fmt::print("{}\ntuning: {}\nrepeat it with --seed {} --first {} --requests 1 --most-items {}\n",
               fault, tuning, family_seed, number, settings_.most_items);
    return false;
  }

  const Settings& settings_;
  const Clock::time_point start_ = Clock::now();
  std::atomic<std::uint64_t> taken_ = 0, right_ = 0, wrong_ = 0;
};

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
  app.add_option("--threads", settings.threads, "Families at once")->check(CLI::Range(1, 1024));
  app.add_option("--seconds", settings.seconds, "Start no request after so many; 0 for no limit");
  CLI11_PARSE(app, argc, argv);
  fmt::print("on {}\n", context_with({}, settings.shape).device().name);
  return Soak(settings).run() ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
