// Choosing a device, options, the log, threads, and arrays that have to be copied.
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <future>
#include <optional>
#include <sstream>

#include "fixtures.hpp"
#include "spy.hpp"

namespace clsort::test {
namespace {

TEST_CASE("a device is chosen by its index, its kind or part of its name") {
  const device_info best = shared_context().device();
  CHECK(std::string(devices().at(best.index).name) == best.name);
  std::string part = std::string(best.name).substr(1);
  for (char& letter : part) letter = static_cast<char>(std::toupper(letter));
  for (const std::string& selector :
       {std::to_string(best.index), part, std::string(best.is_gpu != 0 ? "gpu" : "CPU")}) {
    CAPTURE(selector);
    CHECK(context({.device = selector}).device().is_gpu == best.is_gpu);
  }
}

TEST_CASE("a selector that matches no device lists the devices") {
  for (const char* selector : {"no such device", "999", "99999999999999999999999"}) {
    const Outcome outcome = outcome_of([&] { context({.device = selector}); });
    CHECK(outcome.status == CLSORT_NO_DEVICE);
    CHECK(outcome.message.contains(shared_context().device().name));
  }
}

TEST_CASE("a wrong option is named") {
  check_refused("shape:", [] { context({.shape = "fpga"}); });
  check_refused("device:", [] { context({.device = "0", .queue = shared_context().queue()}); });
  check_refused("log_level:", [] { context({.log_level = static_cast<clsort_log_level>(7)}); });
}

TEST_CASE("the log goes to the caller, at the level asked for") {
  std::string warnings;
  CHECK(sorts_right(context(logging_to(warnings, CLSORT_LOG_WARNING))));
  CHECK(warnings == "");
  std::string trace;
  CHECK(sorts_right(context(logging_to(trace, CLSORT_LOG_TRACE))));
  CHECK(trace.contains(" us\n"));
}

TEST_CASE("a plan prints itself as explain does, which compiles nothing") {
  const context ctx;
  std::optional<Spy> spy(std::in_place);
  const std::string text = explain(ctx, pairs_request(1000));
  CHECK(spy->calls.empty());
  spy.reset();
  CHECK(text.starts_with("1,000 uint32 keys + 4-byte payload"));
  std::ostringstream printed;
  printed << plan(ctx, pairs_request(1000));
  CHECK(printed.str() == text);
}

TEST_CASE("a CPU device can be held to one core") {
  if (shared_context().device().is_gpu != 0) return;
  const context ctx({.max_cores = 1});
  CHECK(ctx.device().compute_units == 1);
  CHECK(ctx.device().index == shared_context().device().index);
  CHECK(sorts_right(ctx, 200'000));
}

TEST_CASE("eight threads share one context that has built nothing yet") {
  const context ctx;
  const auto sort_some = [&](unsigned seed) {
    bool right = true;
    for (std::size_t count = 200'000 + seed; count > 100; count /= 3) {
      right &= sorts_right(ctx, count, seed);
      // Each thread has its own message.
      const std::string number = std::to_string(100 + seed);
      const request wrong{.key = uint32, .index_size = 100 + seed};
      right &= outcome_of([&] { explain(ctx, wrong); }).message.contains(number);
      if (seed == 0) ctx.release_memory();
    }
    return right;
  };
  std::vector<std::future<bool>> threads;
  for (unsigned seed = 0; seed < 8; ++seed) {
    threads.push_back(std::async(std::launch::async, sort_some, seed));
  }
  for (std::future<bool>& right : threads) CHECK(right.get());
}

TEST_CASE("copies to and from the device are right at every edge of a chunk") {
  for (const std::string threads : {"0", "1", "3"}) {
    const context ctx(
        {.tuning = "copy_host_arrays=1,staging_chunk=4096,staging_threads=" + threads});
    const Spy spy;
    for (const std::size_t count :
         {128U, 129U, 511U, 512U, 513U, 2047U, 2048U, 2049U, 3073U, 200'001U}) {
      INFO(threads, " threads, ", count, " items");
      CHECK(sorts_right(ctx, count));
    }
    const int pinned = spy.count("clEnqueueMapBuffer") - spy.count("clEnqueueUnmapMemObject");
    CHECK(pinned == (threads == "0" ? 0 : 1));
  }
}

TEST_CASE("a copy pins no more than it moves") {
  for (const std::size_t count : {129U, 513U, 2000U, 9000U}) {
    const context ctx({.tuning = "copy_host_arrays=1,staging_chunk=4096,staging_threads=8"});
    const Spy spy;
    CHECK(sorts_right(ctx, count));
    CHECK(spy.mapped_bytes > 0);
    CHECK(spy.mapped_bytes <= 8 * count);
  }
}

TEST_CASE("no tuning pins more than the stated limit") {
  const context ctx({.tuning = "copy_host_arrays=1,staging_chunk=1000000000,staging_threads=64"});
  std::vector<std::uint8_t> keys(3 * CLSORT_MAX_PINNED_BYTES, 1);
  keys.back() = 0;
  const Spy spy;
  sort(ctx, keys);
  CHECK(keys.front() == 0);
  CHECK(spy.mapped_bytes > 0);
  CHECK(spy.mapped_bytes <= CLSORT_MAX_PINNED_BYTES);
}

TEST_CASE("host arrays may start at any address, and their neighbours are untouched") {
  const Pairs input = Pairs::random(1000);
  const Pairs sorted = input.sorted();
  const auto laid_out = [](const Pairs& pairs, std::size_t offset) {
    std::vector<char> bytes(8200, 'x');
    std::memcpy(&bytes[offset], pairs.keys.data(), 4000);
    std::memcpy(&bytes[offset + 4000], pairs.values.data(), 4000);
    return bytes;
  };
  for (const std::size_t offset : {1U, 2U, 4U, 60U, 127U}) {
    std::vector<char> bytes = laid_out(input, offset);
    run(shared_context(), pairs_request(0), {&bytes[offset], {&bytes[offset + 4000]}, 1000});
    CHECK(bytes == laid_out(sorted, offset));
  }
}

TEST_CASE("a forked child gets an error rather than a hang") {
  std::optional<context> ctx(std::in_place);
  REQUIRE(sorts_right(*ctx));
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    const auto told = [](const std::function<void()>& call) {
      return outcome_of(call).message.contains("forked");
    };
    const bool refused = told([&] { sorts_right(*ctx); }) && told([] { context(); });
    ctx.reset();
    _exit(refused ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
  CHECK(sorts_right(*ctx));
}

}  // namespace
}  // namespace clsort::test
