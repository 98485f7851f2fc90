// A failure on the last rank alone must reach every rank, and lose nothing.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <string>
#include <utility>

#include "world.hpp"

namespace {
int local_sorts_until_failure = 0;
}

// Stands between clsort_mpi and the library, to fail the device at a chosen moment.
clsort_status clsort_run(clsort_context* context, const clsort_request* request,
                         const clsort_host_data* data) {
  static const auto real = reinterpret_cast<decltype(&clsort_run)>(dlsym(RTLD_NEXT, "clsort_run"));
  const bool fails = local_sorts_until_failure == 1;
  if (local_sorts_until_failure > 0) --local_sorts_until_failure;
  return fails ? CLSORT_DEVICE_ERROR : real(context, request, data);
}

namespace clsort::test {
namespace {

using Keys = std::vector<std::uint64_t>;

// Falling, and interleaved with every other rank's.
Keys input() {
  Keys keys;
  for (std::uint64_t i = 100; i > 0; --i) keys.push_back(i * world().size + world().rank);
  return keys;
}

std::string on_last_rank(const std::string& cause) {
  return "rank " + std::to_string(world().size - 1) + ": " + cause;
}

void check_fails(clsort_status status, const std::string& message,
                 const std::function<void()>& call) {
  try {
    call();
    FAIL_CHECK("no error, where one was due: ", message);
  } catch (const error& failure) {
    CHECK(failure.status() == status);
    CHECK(std::string(failure.what()).substr(0, message.size()) == message);
  }
}

mpi::context with_gather_limit(std::uint64_t bytes) {
  static constexpr const char* name = "CLSORT_MPI_GATHER_LIMIT";
  struct Restore {
    std::string before;
    ~Restore() { setenv(name, before.c_str(), 1); }
  };
  const char* before = std::getenv(name);
  const Restore restore{before != nullptr ? before : ""};
  setenv(name, std::to_string(bytes).c_str(), 1);
  return mpi::context(MPI_COMM_WORLD);
}

// spoil changes the last rank's arguments.
void check_refused(const std::string& message,
                   const std::function<void(request&, mpi::data&)>& spoil) {
  Keys keys = input();
  Keys payload = input();
  request asked{.key = uint64, .payloads = {8}};
  mpi::data given{keys.data(), {payload.data()}, keys.size()};
  if (world().is_last()) spoil(asked, given);
  check_fails(CLSORT_INVALID_ARGUMENT, message, [&] { mpi::run(world().ctx, asked, given); });
  CHECK(keys == input());
  CHECK(payload == input());
}

TEST_CASE("a wrong argument on one rank is the same error on all") {
  check_refused(on_last_rank("operation"),
                [](auto& asked, auto&) { asked.operation = operation::argsort; });
  check_refused(on_last_rank("segments"), [](auto& asked, auto&) { asked.segment_size = 4; });
  check_refused(on_last_rank("keys[0]"), [](auto& asked, auto&) { asked.record_size = 4; });
  check_refused(on_last_rank("payloads"), [](auto&, auto& given) { given.payloads.clear(); });
  check_refused(on_last_rank("arrays[0].destination: it is NULL"),
                [](auto&, auto& given) { given.keys.destination = nullptr; });
  check_refused(on_last_rank("arrays[0].destination: overlaps arrays[1]"),
                [](auto&, auto& given) { given.payloads[0] = given.keys; });
  check_refused("wanted: the ranks want", [](auto&, auto& given) { given.wanted = 99; });
}

TEST_CASE("requests that differ between ranks are refused, by name") {
  if (world().size == 1) return;
  // The other ranks then repeat a request that all have agreed on.
  Keys keys = input();
  Keys payload = input();
  mpi::sort_by_key(world().ctx, keys, payload);
  check_refused(on_last_rank("keys[0]: differs"),
                [](auto& asked, auto&) { asked.descending = true; });
  check_refused(on_last_rank("bit range: differs"), [](auto& asked, auto&) { asked.bits = 20; });
  check_refused(on_last_rank("item_sizes[1]: differs"),
                [](auto& asked, auto&) { asked.payloads = {4}; });
  check_refused(on_last_rank("array_count: differs"), [](auto& asked, auto& given) {
    asked.payloads.clear();
    given.payloads.clear();
  });
}

TEST_CASE("vectors keep their sizes when one rank's differ in length, or cannot grow") {
  Keys keys = input();
  Keys payload(world().is_last() ? 5 : 100);
  const Keys before = payload;
  check_fails(CLSORT_INVALID_ARGUMENT, on_last_rank("payload"),
              [&] { mpi::sort_by_key(world().ctx, mpi::want(200), keys, payload); });
  check_fails(CLSORT_OUT_OF_MEMORY, on_last_rank(""), [&] {
    mpi::sort_by_key(world().ctx, mpi::want(world().is_last() ? 1ULL << 62 : 0), keys);
  });
  CHECK(keys == input());
  CHECK(payload == before);
}

TEST_CASE("a device that one rank lacks is the same error on all") {
  context_options options;
  if (world().is_last()) options.device = "no such device";
  check_fails(CLSORT_NO_DEVICE, on_last_rank(""), [&] { mpi::context(MPI_COMM_WORLD, options); });
  check_fails(CLSORT_INVALID_ARGUMENT, "comm", [] { mpi::context{MPI_COMM_NULL}; });
}

TEST_CASE("a rank that cannot sort what it wants fails before any input is overwritten") {
  const mpi::context ctx(MPI_COMM_WORLD, {.memory_limit = world().is_last() ? 1U : 0U});
  const Keys given = world().is_last() && world().size > 1 ? Keys{} : input();
  Keys keys = given;
  Keys payload = given;
  const mpi::want all(world().is_last() ? 100 * std::max<std::size_t>(1, world().size - 1) : 0);
  check_fails(CLSORT_OUT_OF_MEMORY, on_last_rank(""),
              [&] { mpi::sort_by_key(ctx, all, keys, payload); });
  CHECK(keys == given);
}

TEST_CASE("few items take one local sort, and a failure in it leaves all input as it was") {
  if (world().size == 1) return;
  // Rank 0's limit counts.
  const mpi::context ctx = with_gather_limit(world().rank == 0 ? 800 * world().size : 0);
  Keys keys = input();
  local_sorts_until_failure = world().is_last() ? 1 : 0;
  check_fails(CLSORT_DEVICE_ERROR, on_last_rank(""), [&] { mpi::sort(ctx, keys); });
  CHECK(keys == input());

  for (const int expected : {1, 2}) {
    keys = input();
    if (expected == 2) keys.push_back(0);
    local_sorts_until_failure = 10;
    mpi::sort(ctx, keys);
    const int sorts = 10 - std::exchange(local_sorts_until_failure, 0);
    if (world().rank == 0) CHECK(sorts == expected);
  }
  check_fails(CLSORT_INVALID_ARGUMENT, "rank 0: CLSORT_MPI_GATHER_LIMIT",
              [] { with_gather_limit(1ULL << 31); });
}

TEST_CASE("a new count is rehearsed before the exchange, but only once") {
  if (world().size == 1) return;
  const mpi::context ctx(MPI_COMM_WORLD);
  const mpi::want more(world().is_last() ? 100 + world().size - 1 : 99);
  for (const int expected : {3, 2}) {
    Keys keys = input();
    Keys payload = input();
    local_sorts_until_failure = 10;
    mpi::sort_by_key(ctx, more, keys, payload);
    CHECK(10 - std::exchange(local_sorts_until_failure, 0) == expected);
  }
}

TEST_CASE("when a device fails after the exchange, ranks get their own items back and can retry") {
  if (world().size == 1) return;
  Keys keys = input();
  Keys payload = input();
  local_sorts_until_failure = world().is_last() ? 2 : 0;
  check_fails(CLSORT_DEVICE_ERROR, on_last_rank(""),
              [&] { mpi::sort_by_key(world().ctx, keys, payload); });
  Keys own = input();
  std::ranges::sort(own);
  CHECK(keys == own);
  CHECK(payload == own);

  mpi::sort_by_key(world().ctx, keys, payload);
  CHECK(keys.front() == world().size + 100 * world().rank);
  CHECK(keys.back() == keys.front() + 99);
}

}  // namespace
}  // namespace clsort::test
