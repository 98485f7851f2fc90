#include "measure.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <future>
#include <utility>

#include "check.hpp"
#include "device_arrays.hpp"
#include "ours.hpp"

namespace clsort::bench {
namespace {

double time_once(Contender& contender) {
  contender.restore();
  const auto start = std::chrono::steady_clock::now();
  contender.sort();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void check_result(const Trial& trial, Contender& contender) {
  contender.fetch();
  check(trial.cell, trial.input, trial.result, contender.is_stable());
}

// A failure is noted in the timing, so that the run goes on.
template <class Work>
Timing attempt(const std::string& name, Work work) {
  try {
    return work();
  } catch (const std::exception& error) {
    return {.name = name, .error = error.what()};
  }
}

Timing time_fastest(const Trial& trial, const Contenders& algorithms, std::size_t runs,
                    double best_of_others) {
  Timing best;
  for (const auto& algorithm : algorithms) {
    const double hopeless = 1.5 * std::min(best.seconds, best_of_others);
    const double seconds = median_seconds(*algorithm, runs, hopeless);
    if (seconds >= best.seconds) continue;
    check_result(trial, *algorithm);
    best = {algorithm->name, seconds};
  }
  return best;
}

}  // namespace

double median_seconds(Contender& contender, std::size_t runs, double hopeless) {
  constexpr double least_seconds = 0.02;
  constexpr std::size_t most_runs = 201;
  time_once(contender);
  std::vector<double> times;
  for (double total = 0;;) {
    total += times.emplace_back(time_once(contender));
    if (total < least_seconds && times.size() < most_runs) continue;
    if (times.size() >= runs || std::ranges::min(times) > hopeless) break;
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Bench::Bench(clsort::context context, Method method)
    : context_(std::move(context)),
      method_(std::move(method)),
      tuned_contexts_(method_.variants.size()) {}

Row Bench::measure(const Cell& cell) {
  input_.generate(cell, method_.seed);
  result_.make_room(cell);
  std::optional<DeviceArrays> device;
  if (!cell.on_host) device.emplace(context_.queue(), cell, input_);
  const Trial trial{cell, input_, result_, device ? &*device : nullptr, context_.get()};
  return {.cell = &cell, .ours = time_variants(trial), .peers = time_peers(trial)};
}

// All contexts wrap one queue, so that they share the buffers.
clsort::context_options Bench::options_for(std::size_t variant, const Cell& cell) const {
  return {.queue = context_.queue(),
          .tuning = method_.variants[variant].tuning,
          .memory_limit = cell.memory_limit};
}

clsort::context Bench::context_for(std::size_t variant, const Cell& cell) {
  if (cell.memory_limit != 0) return clsort::context(options_for(variant, cell));
  if (!method_.variants[variant].tuning) return context_;
  std::optional<clsort::context>& tuned = tuned_contexts_[variant];
  if (!tuned) tuned.emplace(options_for(variant, cell));
  return *tuned;
}

std::vector<Timing> Bench::time_variants(const Trial& trial) {
  const std::vector<Variant>& variants = method_.variants;
  std::vector<std::future<std::unique_ptr<Contender>>> planned;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    planned.push_back(std::async(std::launch::async, [&, i] {
      return enter_clsort(trial, context_for(i, trial.cell), variants[i].algorithm);
    }));
  }
  for (const auto& plan : planned) plan.wait();

  std::vector<Timing> timings;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    timings.push_back(attempt(variants[i].name, [&] {
      const auto contender = planned[i].get();
      Timing timing{variants[i].name, median_seconds(*contender, method_.runs)};
      check_result(trial, *contender);
      if (trial.cell.memory_limit == 0) {
        const auto scratch = clsort::scratch_size(context_for(i, trial.cell),
                                                  request_for(trial, variants[i].algorithm));
        timing.scratch =
            static_cast<double>(scratch) / static_cast<double>(trial.cell.total_bytes());
      }
      if (method_.trace) timing.trace = trace(trial, i);
      return timing;
    }));
  }
  return timings;
}

std::vector<Timing> Bench::time_peers(const Trial& trial) const {
  std::vector<Timing> timings;
  double best = std::numeric_limits<double>::infinity();
  if (trial.cell.memory_limit != 0) {  // its peer is clsort with all the memory it wants
    Contenders unlimited;
    unlimited.push_back(enter_clsort(trial, context_, clsort::algorithm::automatic));
    return {attempt("clsort", [&] { return time_fastest(trial, unlimited, method_.runs, best); })};
  }
  for (const Peer& peer : method_.peers) {
    const Timing timing = attempt(
        peer.name, [&] { return time_fastest(trial, peer.enter(trial), method_.runs, best); });
    if (timing.name.empty()) continue;
    timings.push_back(timing);
    best = std::min(best, timing.seconds);
  }
  std::ranges::stable_sort(timings, {}, &Timing::seconds);
  return timings;
}

std::string Bench::trace(const Trial& trial, std::size_t variant) const {
  std::string launches;
  clsort::context_options options = options_for(variant, trial.cell);
  options.log_level = CLSORT_LOG_TRACE;
  options.log_data = &launches;
  options.log = [](void* text, clsort_log_level level, const char* message) {
    if (level != CLSORT_LOG_TRACE) return;
    auto& line = *static_cast<std::string*>(text);
    line.append(line.empty() ? "" : ", ").append(message);
  };
  const auto contender =
      enter_clsort(trial, clsort::context(options), method_.variants[variant].algorithm);
  time_once(*contender);
  launches.clear();
  time_once(*contender);
  return launches;
}

}  // namespace clsort::bench
