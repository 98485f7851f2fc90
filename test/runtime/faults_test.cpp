// Fails each OpenCL call in turn, and builds and allocations for real.
#include <optional>
#include <set>

#include "fixtures.hpp"
#include "opencl_objects.hpp"
#include "spy.hpp"

namespace clsort::test {
namespace {

// Sharing an OpenCL context saves a GPU most of a second each time.
context_options on_shared_device(const char* tuning = nullptr) {
  context_options options{.queue = shared_context().queue()};
  if (tuning != nullptr) options.tuning = tuning;
  return options;
}

// `Trial` is made with no fault. Its attempt() meets the fault, now() reads the pairs, and a second
// attempt must then work. A call that can do without the function that failed may succeed.
template <class Trial>
std::set<std::string> fail_each_call(const context_options& options, std::size_t count) {
  const Pairs input = Pairs::random(count);
  const Pairs sorted = input.sorted();
  Trial(options, input).attempt();  // fills the cache folder
  std::set<std::string> fatal;
  for (int call = 0;; ++call) {
    const long references = live_references();
    std::optional<Trial> trial(std::in_place, options, input);
    std::optional<Spy> spy(std::in_place);
    spy->call_to_fail = call;
    const Outcome outcome = outcome_of([&] { trial->attempt(); });
    const std::string function = spy->failed_function;
    spy.reset();
    if (function.empty()) return fatal;

    INFO("call ", call, ", ", function, ": ", outcome.message);
    if (outcome.status == CLSORT_OK) {
      CHECK(trial->now() == sorted);
    } else {
      fatal.insert(function);
      const bool promises_input =
          outcome.status == CLSORT_OUT_OF_MEMORY || outcome.status == CLSORT_BUILD_FAILED;
      CHECK((promises_input || outcome.status == CLSORT_DEVICE_ERROR));
      if (function.starts_with("clCreate") || function == "clBuildProgram") CHECK(promises_input);
      if (promises_input) CHECK(trial->now() == input);
      trial->restore(input);
      trial->attempt();
      CHECK(trial->now() == sorted);
    }
    trial.reset();
    CHECK(live_references() == references);
  }
}

struct HostSort {
  HostSort(const context_options& options, Pairs input) : ctx(options), pairs(std::move(input)) {}
  void attempt() { pairs.sort_with(ctx); }
  void restore(const Pairs& input) { pairs = input; }
  [[nodiscard]] const Pairs& now() const { return pairs; }

  context ctx;
  Pairs pairs;
};

// Makes a plan, and takes it from one queue to another that is out of order.
struct DeviceSort {
  DeviceSort(const context_options& options, const Pairs& input) : ctx(options) { restore(input); }
  // Intel's CPU runtime can hang if a queue that is out of order is released with work in it.
  ~DeviceSort() { clFinish(queue.get()); }
  void attempt() {
    if (!step) step.emplace(ctx, pairs_request(pairs->count));
    device_data nothing = pairs->in_place();
    nothing.count = 0;
    step->enqueue(ctx.queue(), nothing);
    step->check();
    owned(step->enqueue(queue.get(), pairs->in_place(), {}));
  }
  void restore(const Pairs& input) { pairs.emplace(ctx, input); }
  [[nodiscard]] Pairs now() const {
    require_success(clFinish(queue.get()));
    return pairs->read();
  }

  context ctx;
  Owned<cl_command_queue> queue = new_queue(ctx, false);
  std::optional<DevicePairs> pairs;
  std::optional<plan> step;
};

TEST_CASE("each OpenCL call of a host sort may fail") {
  const auto fatal = fail_each_call<HostSort>(on_shared_device(), 70'000);
  for (const std::string function :
       {"clCreateBuffer", "clCreateKernel", "clEnqueueNDRangeKernel", "clFinish"}) {
    CHECK_MESSAGE(fatal.contains(function), function);
  }
}

TEST_CASE("each OpenCL call of a host sort through pinned memory may fail") {
  const auto fatal = fail_each_call<HostSort>(
      on_shared_device("copy_host_arrays=1,staging_chunk=2048,staging_threads=2"), 1000);
  for (const std::string function :
       {"clEnqueueMapBuffer", "clEnqueueWriteBuffer", "clEnqueueReadBuffer"}) {
    CHECK_MESSAGE(fatal.contains(function), function);
  }
}

TEST_CASE("each OpenCL call of a host sort in parts may fail") {
  context_options options = on_shared_device("copy_host_arrays=1,staging_chunk=2048");
  options.max_cores = 2;
  options.memory_limit = 15'000;
  CHECK(fail_each_call<HostSort>(options, 2000).contains("clEnqueueReadBuffer"));
}

TEST_CASE("each OpenCL call of a plan may fail") {
  const auto fatal = fail_each_call<DeviceSort>(on_shared_device(), 1000);
  for (const std::string function :
       {"clEnqueueFillBuffer", "clGetMemObjectInfo", "clEnqueueNDRangeKernel"}) {
    CHECK_MESSAGE(fatal.contains(function), function);
  }
}

TEST_CASE("each OpenCL call that opens a device may fail") {
  const long references = live_references();
  for (int call = 0;; ++call) {
    Spy spy;
    spy.call_to_fail = call;
    const Outcome outcome = outcome_of([] { static_cast<void>(context().device()); });
    if (spy.failed_function.empty()) break;
    INFO(spy.failed_function, ": ", outcome.message);
    CHECK(outcome.status != CLSORT_INTERNAL_ERROR);
    if (spy.failed_function.starts_with("clCreate")) CHECK(outcome.status == CLSORT_OUT_OF_MEMORY);
    CHECK(live_references() == references);
  }
}

TEST_CASE("a failed build reports the compiler's log, and the next one works") {
  context_options options = on_shared_device();
  options.cache_dir = "";
  const context ctx(options);
  Pairs pairs = Pairs::random(1000);
  {
    Spy spy;
    spy.extra_source = "kernel void spoilt(void) { no_such_name = 1; }";
    const Outcome outcome = outcome_of([&] { pairs.sort_with(ctx); });
    INFO(outcome.message);
    CHECK(outcome.status == CLSORT_BUILD_FAILED);
    CHECK(outcome.message.contains("no_such_name"));
    CHECK(pairs == Pairs::random(1000));
  }
  CHECK(sorts_right(ctx));
}

TEST_CASE("scratch that does not fit is an error, and the next plan works") {
  const context& ctx = shared_context();
  const Outcome outcome = outcome_of([&] { plan(ctx, pairs_request(ctx.device().memory)); });
  INFO(outcome.message);
  CHECK(outcome.status == CLSORT_OUT_OF_MEMORY);
  const DevicePairs pairs(ctx, Pairs::random(1000));
  plan(ctx, pairs_request(1000)).enqueue(ctx.queue(), pairs.in_place());
  CHECK(pairs.read() == Pairs::random(1000).sorted());
}

TEST_CASE("a kernel that allows smaller groups than its device is planned again") {
  std::string log;
  context_options options = logging_to(log, CLSORT_LOG_INFO);
  options.shape = "gpu";
  const context ctx(options);
  if (ctx.device().is_gpu != 0) return;  // NVIDIA's limits are not heeded
  Spy spy;
  spy.kernel_group_size = 8;
  CHECK(sorts_right(ctx, 100));
  CHECK(log.contains("planning again"));
}

}  // namespace
}  // namespace clsort::test
