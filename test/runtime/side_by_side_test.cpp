// Contexts in several threads at once. The case has a process to itself, so they start the driver.
#include <atomic>
#include <future>

#include "fixtures.hpp"

namespace clsort::test {
namespace {

// Items of 128 KiB or more take a work-group each.
bool gathers_last(const context& ctx, std::vector<char>& items, std::uint32_t count) {
  const std::size_t size = items.size() / count;
  Words order(count, count - 1);
  const char mark = ++items.back();
  run(ctx, {.operation = operation::gather, .record_size = size, .index_size = 4},
      {.keys = items.data(), .count = count, .indices = order.data()});
  return items[size - 1] == mark;
}

// Each of the three can crash PoCL; see usable_devices and kernels/grid_in_depth.cl.
TEST_CASE("contexts open at once, and some run a kernel while others widen its grid and save it") {
  std::atomic<bool> done = false;
  std::vector<std::future<bool>> others(4);
  for (std::future<bool>& right : others) {
    right = std::async(std::launch::async, [&] {
      const context own({.cache_dir = ""});
      std::vector<char> item(8 << 20);
      while (gathers_last(own, item, 1)) {
        if (done) return true;
      }
      return false;
    });
  }
  const Outcome outcome = outcome_of([] {
    const TemporaryFolder empty;
    const context saving({.cache_dir = empty.path()});
    for (std::uint32_t count = 2; count < 64; ++count) {
      std::vector<char> items(std::size_t{count} << 17);
      CHECK(gathers_last(saving, items, count));
    }
  });
  done = true;
  CHECK(outcome.message == "");
  for (std::future<bool>& right : others) CHECK(right.get());
}

}  // namespace
}  // namespace clsort::test
