#include "run/contest.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "runtime/memory.hpp"
#include "stopwatch.hpp"

namespace clsort::run {
namespace {

constexpr std::size_t fewest_rounds = 7;
constexpr double least_seconds = 0.05;

}  // namespace

Contest::Contest(runtime::Context& context, std::uint64_t most_items)
    : context_(context), queue_(context.opencl(), context.device()), status_(context) {
  const std::uint64_t bytes = most_items * largest_item;
  std::vector<std::uint64_t> words(most_items);
  std::ranges::generate(words, std::mt19937_64());
  input_ = runtime::allocate(context, bytes);
  queue_.enqueueWriteBuffer(input_, CL_TRUE, 0, bytes, words.data());
  while (outputs_.size() < array_count) outputs_.push_back(runtime::allocate(context, bytes));
  scratch_ = runtime::allocate(context, 1);
}

std::optional<double> Contest::time_ratio(const planning::Request& request,
                                          const planning::Target& holder,
                                          const planning::Target& challenger) {
  runtime::Launcher held(context_, status_, request, holder);
  runtime::Launcher tried(context_, status_, request, challenger);
  if (held.plan().steps == tried.plan().steps) return std::nullopt;
  held.build();
  tried.build();
  const std::uint64_t needed = std::max(held.plan().scratch_size, tried.plan().scratch_size);
  if (needed > scratch_.getInfo<CL_MEM_SIZE>()) {
    scratch_ = runtime::allocate_now(context_, queue_, needed);
  }
  if (result_of(held) != result_of(tried)) {
    throw runtime::Error(CLSORT_DEVICE_ERROR, "the result differs, so one of the two is wrong");
  }

  // In turns, so that a change of clock speed or load falls on both.
  std::vector<double> ratios;
  for (const Stopwatch all; ratios.size() < fewest_rounds || all.seconds() < least_seconds;) {
    const double held_seconds = seconds_of(held);
    ratios.push_back(seconds_of(tried) / held_seconds);
  }
  std::ranges::sort(ratios);
  return ratios[ratios.size() / 2];
}

double Contest::seconds_of(runtime::Launcher& sort) {
  std::array<clsort_device_array, array_count> arrays{};
  for (std::size_t i = 0; i < array_count; ++i) arrays[i] = {{input_(), 0}, {outputs_[i](), 0}};
  clsort_device_data data{};
  data.count = sort.request().max_count;
  data.arrays = arrays.data();
  data.scratch = {scratch_(), 0};
  const Stopwatch stopwatch;
  sort.enqueue(data, {.queue = queue_()});
  queue_.finish();
  return stopwatch.seconds();
}

std::vector<char> Contest::result_of(runtime::Launcher& sort) {
  const planning::Request& request = sort.request();
  for (const cl::Buffer& output : outputs_) {
    queue_.enqueueFillBuffer(output, cl_ulong{0}, 0, request.max_count * largest_item);
  }
  seconds_of(sort);
  std::vector<char> result;
  for (std::size_t i = 0; i < request.item_sizes.size(); ++i) {
    const std::size_t bytes = request.max_count * request.item_sizes[i];
    result.resize(result.size() + bytes);
    queue_.enqueueReadBuffer(outputs_[i], CL_TRUE, 0, bytes, &result[result.size() - bytes]);
  }
  return result;
}

}  // namespace clsort::run
