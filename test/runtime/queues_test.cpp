// When a plan's launches run: wait lists, out-of-order queues, several queues and threads.
#include <chrono>
#include <future>
#include <optional>
#include <thread>

#include "fixtures.hpp"
#include "opencl_objects.hpp"

namespace clsort::test {
namespace {

constexpr std::size_t count = 200'000;  // several launches, which share scratch

void give_time_to_run(const Owned<cl_command_queue>& queue) {
  require_success(clFlush(queue.get()));
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

struct Planned {
  const context& ctx = shared_context();
  plan step{ctx, pairs_request(count)};
  Pairs input = Pairs::random(count);
  DevicePairs pairs{ctx, input};
};

TEST_CASE_FIXTURE(Planned, "an enqueue returns at once and runs after its wait list") {
  bool in_order = true;
  std::size_t items = count;
  SUBCASE("in order") {}
  SUBCASE("out of order") { in_order = false; }
  SUBCASE("no items") { items = 0; }
  const auto queue = new_queue(ctx, in_order);
  const auto gate = user_event(ctx);
  device_data data = pairs.in_place();
  data.count = items;
  const auto done = owned(step.enqueue(queue.get(), data, {gate.get()}));
  give_time_to_run(queue);
  CHECK_FALSE(is_complete(done));
  open(gate);
  wait(done);
  CHECK(pairs.read() == input.sorted(items));
}

TEST_CASE_FIXTURE(Planned, "a plan's enqueues run in turn, whatever their queues") {
  const DevicePairs later(ctx, Pairs::random(count, 2));
  auto first = new_queue(ctx);
  auto second = new_queue(ctx);
  SUBCASE("two queues") {}
  SUBCASE("one queue that is out of order") {
    first = new_queue(ctx, false);
    require_success(clRetainCommandQueue(first.get()));
    second = owned(first.get());
  }
  const auto gate = user_event(ctx);
  owned(step.enqueue(first.get(), pairs.in_place(), {gate.get()}));
  step.enqueue(first.get(), pairs.in_place());  // leaves the caller no event
  const auto done = owned(step.enqueue(second.get(), later.in_place(), {}));
  give_time_to_run(second);
  CHECK_FALSE(is_complete(done));
  open(gate);
  wait(done);
  CHECK(pairs.read() == input.sorted());
  CHECK(later.read() == Pairs::random(count, 2).sorted());
}

TEST_CASE_FIXTURE(Planned, "threads share one plan, each with its own queue") {
  const auto sort_some = [&](unsigned seed) {
    const auto queue = new_queue(ctx, seed % 2 == 0);
    bool right = true;
    for (unsigned round = 0; round < 4; ++round) {
      const Pairs own = Pairs::random(count >> round, 10 * seed + round);
      const DevicePairs on_device(ctx, own);
      wait(owned(step.enqueue(queue.get(), on_device.in_place(), {})));
      step.check();
      right &= on_device.read() == own.sorted();
    }
    return right;
  };
  std::vector<std::future<bool>> threads;
  for (unsigned seed = 0; seed < 4; ++seed) {
    threads.push_back(std::async(std::launch::async, sort_some, seed));
  }
  for (std::future<bool>& right : threads) CHECK(right.get());
}

TEST_CASE_FIXTURE(Planned, "a clamped count is reported once, from any queue") {
  std::uint64_t too_many = (std::uint64_t{1} << 32) + 5;
  const DeviceBuffer number(ctx, sizeof too_many, &too_many);
  device_data data = pairs.in_place();
  data.count = {number.get(), sizeof too_many};
  const auto queue = new_queue(ctx, false);
  step.enqueue(queue.get(), data);
  step.enqueue(ctx.queue(), pairs.in_place());
  const Outcome outcome = outcome_of([&] { step.check(); });
  CHECK(outcome.status == CLSORT_OUT_OF_RANGE);
  CHECK(outcome.message.starts_with("device_count:"));
  CHECK(pairs.read() == input.sorted());
  CHECK_NOTHROW(step.check());
}

TEST_CASE_FIXTURE(Planned, "the caller's scratch is checked, and then used") {
  request asked = pairs_request(count);
  asked.caller_scratch = true;
  const plan borrowing(ctx, asked);
  CHECK(borrowing.scratch_size() == scratch_size(ctx, asked));
  const DeviceBuffer scratch(ctx, 256 + borrowing.scratch_size());
  const auto enqueue_with = [&](buffer given) {
    device_data data = pairs.in_place();
    data.scratch = given;
    borrowing.enqueue(ctx.queue(), data);
  };
  check_refused("scratch: no buffer", [&] { enqueue_with({}); });
  check_refused("scratch: its offset", [&] { enqueue_with({scratch.get(), 128}); });
  check_refused("scratch: the buffer is too short", [&] { enqueue_with({scratch.get(), 512}); });
  enqueue_with({scratch.get(), 256});
  CHECK(pairs.read() == input.sorted());
}

TEST_CASE_FIXTURE(Planned, "work outlives its plan, and a plan its context") {
  const auto queue = new_queue(ctx);
  const auto gate = user_event(ctx);
  std::optional<plan> brief(std::in_place, context(queue.get()), pairs_request(count));
  const auto done = owned(brief->enqueue(nullptr, pairs.in_place(), {gate.get()}));
  brief.reset();
  open(gate);
  wait(done);
  CHECK(pairs.read() == input.sorted());
}

TEST_CASE("host arrays are sorted while the caller's queue is held up") {
  const auto queue = new_queue(shared_context());
  const auto gate = user_event(shared_context());
  cl_event closed = gate.get();
  require_success(clEnqueueBarrierWithWaitList(queue.get(), 1, &closed, nullptr));
  const context wrapping(queue.get());
  CHECK(wrapping.queue() == queue.get());
  CHECK(sorts_right(wrapping));
  open(gate);
}

}  // namespace
}  // namespace clsort::test
